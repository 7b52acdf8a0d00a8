package tuner

import (
	"math"

	"github.com/dhtsim/dhtsim/agents/internal/learn"
	"github.com/dhtsim/dhtsim/sim"
)

// The paper's state is the current (N, T), and its action is the next. Neither the
// reward nor the next state depends on the state, so all rows of the Q-table would
// estimate the same values. The table therefore has a single state.
const singleState = 0

// A tabularLearner implements SARSA if onPolicy is true, and otherwise Q-learning.
type tabularLearner struct {
	problem    Problem
	candidates []ShareParams // by action
	gamma      float64
	onPolicy   bool
	random     sim.Stream
	q          *learn.Table
	actions    []int // by batch index; LearnOutcome may append one before SelectNext needs it
	batchCount int   // calls of SelectNext
}

// NewSARSA returns the paper's Algorithm 1, with a learning rate of 1/visit count
// and the discount factor gamma, which must be less than 1.
func NewSARSA(p Problem, gamma float64, random sim.Stream) Learner {
	return newTabularLearner(p, gamma, true, random)
}

// NewQLearning differs from [NewSARSA] in its target, which uses the maximum Q and
// not the Q of the next action. The two are identical if gamma is 0.
func NewQLearning(p Problem, gamma float64, random sim.Stream) Learner {
	return newTabularLearner(p, gamma, false, random)
}

func newTabularLearner(p Problem, gamma float64, onPolicy bool, random sim.Stream) *tabularLearner {
	t := &tabularLearner{problem: p, candidates: p.ListCandidates(), gamma: gamma, onPolicy: onPolicy, random: random}
	t.q = learn.NewTable(1, len(t.candidates))
	for action, candidate := range t.candidates {
		t.q.SetValue(singleState, action, p.computePrior(candidate))
	}
	return t
}

func (t *tabularLearner) SelectNext() ShareParams {
	t.batchCount++
	return t.candidates[t.getOrChooseAction(t.batchCount-1)]
}

// getOrChooseAction returns the action of a batch, and chooses it on the first call.
func (t *tabularLearner) getOrChooseAction(batchIndex int) int {
	if batchIndex == len(t.actions) {
		action, explores := t.problem.sampleExploration(batchIndex, t.candidates, &t.random)
		if !explores {
			action = t.q.ChooseGreedyAction(singleState, &t.random)
		}
		t.actions = append(t.actions, action)
	}
	return t.actions[batchIndex]
}

// LearnOutcome implements the paper's Equation 2.
func (t *tabularLearner) LearnOutcome(o Outcome) {
	nextValue := t.q.Value(singleState, t.getOrChooseAction(o.BatchIndex+1))
	if !t.onPolicy {
		nextValue = t.q.MaxValue(singleState)
	}
	t.q.UpdateMean(singleState, t.actions[o.BatchIndex], learn.ComputeTarget(o.Reward, t.gamma, nextValue))
}

// Recommendation ignores the actions whose Q still has its initial value.
func (t *tabularLearner) Recommendation() ShareParams {
	values := make([]float64, len(t.candidates))
	for action := range values {
		values[action] = math.Inf(-1)
		if t.q.VisitCount(singleState, action) > 0 {
			values[action] = t.q.Value(singleState, action)
		}
	}
	return t.problem.selectBest(t.candidates, values)
}
