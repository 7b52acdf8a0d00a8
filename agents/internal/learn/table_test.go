package learn

import (
	"math"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

// The environment is a chain of five states with a reward of 1 for leaving the last
// one. The optimal Q(s, right) is gamma^(4-s), for any exploration policy.
func TestUpdateValue_QLearningConvergesOnChain(t *testing.T) {
	const (
		stateCount = 5
		left       = 0
		right      = 1
		gamma      = 0.9
	)
	q := NewTable(stateCount+1, 2)
	random := sim.NewStream(1, "corridor", 0)
	for range 500 {
		for state := 0; state < stateCount; {
			action := q.ChooseAction(state, 0.3, &random)
			next := state + 1
			reward := 0.0
			if action == left {
				next = max(state-1, 0)
			} else if next == stateCount {
				reward = 1
			}
			q.UpdateValue(state, action, ComputeTarget(reward, gamma, q.MaxValue(next)), 0.5)
			state = next
		}
	}
	for state := range stateCount {
		expected := math.Pow(gamma, float64(stateCount-1-state))
		if actual := q.Value(state, right); !(math.Abs(actual-expected) <= 1e-9) || q.MaxValue(state) != actual {
			t.Errorf("state %d: Q(right) = %v and max Q = %v, expected both to be %v", state, actual, q.MaxValue(state), expected)
		}
	}
}

func TestUpdateMean_AveragesTargets(t *testing.T) {
	q := NewTable(2, 3)
	q.SetValue(1, 2, 100)
	for _, target := range []float64{1, 2, 6} {
		q.UpdateMean(1, 2, target)
	}
	if q.Value(1, 2) != 3 || q.VisitCount(1, 2) != 3 || q.VisitCount(0, 2) != 0 {
		t.Errorf("Q = %v after %d updates, expected 3 after 3", q.Value(1, 2), q.VisitCount(1, 2))
	}
}

func TestChooseAction_ExploresAndBreaksTiesUniformly(t *testing.T) {
	const sampleCount = 100_000
	q := NewTable(1, 4)
	random := sim.NewStream(1, "ties", 0)
	q.SetValue(0, 1, 1)
	q.SetValue(0, 3, 1)
	var frequencies [4]float64
	for range sampleCount {
		frequencies[q.ChooseAction(0, 0.2, &random)] += 1.0 / sampleCount
	}
	for action, expected := range []float64{0.05, 0.45, 0.05, 0.45} {
		if math.Abs(frequencies[action]-expected) > 0.006 {
			t.Errorf("action %d has frequency %.3f, expected %v", action, frequencies[action], expected)
		}
	}
}
