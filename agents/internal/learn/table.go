// Package learn implements the tabular reinforcement learning that the agents share.
//
// A [Table] estimates the value of each action in each state. The methods differ
// only in the target that they pass to [Table.UpdateValue]:
//
//	SARSA:      ComputeTarget(reward, gamma, t.Value(next, nextAction))
//	Q-learning: ComputeTarget(reward, gamma, t.MaxValue(next))
//
// Every product is rounded before it is added. That prevents fused multiply-add,
// so equal targets give equal tables on every architecture.
package learn

import (
	"slices"

	"github.com/dhtsim/dhtsim/sim"
)

// A Table stores Q(state, action). States and actions are indexed from 0.
type Table struct {
	actionCount int
	values      []float64
	visitCounts []int
}

// NewTable returns a table of zeros. actionCount must be at least 1.
func NewTable(stateCount, actionCount int) *Table {
	return &Table{
		actionCount: actionCount,
		values:      make([]float64, stateCount*actionCount),
		visitCounts: make([]int, stateCount*actionCount),
	}
}

// SetValue assigns the initial Q(state, action). It does not increment the visit count.
func (t *Table) SetValue(state, action int, value float64) { t.getStateValues(state)[action] = value }

// Value returns Q(state, action).
func (t *Table) Value(state, action int) float64 { return t.getStateValues(state)[action] }

// VisitCount returns the number of updates of Q(state, action).
func (t *Table) VisitCount(state, action int) int { return t.visitCounts[state*t.actionCount+action] }

// MaxValue returns the maximum of Q(state, action) over all actions.
func (t *Table) MaxValue(state int) float64 { return slices.Max(t.getStateValues(state)) }

// ChooseAction implements the ε-greedy policy: it returns a uniformly random action with
// probability epsilon, and otherwise [Table.ChooseGreedyAction].
func (t *Table) ChooseAction(state int, epsilon float64, random *sim.Stream) int {
	if random.Float64() < epsilon {
		return random.IntN(t.actionCount)
	}
	return t.ChooseGreedyAction(state, random)
}

// ChooseGreedyAction returns the action with the maximum value. Ties are broken uniformly
// at random, so that a table of zeros is unbiased.
func (t *Table) ChooseGreedyAction(state int, random *sim.Stream) int {
	maxValue := t.MaxValue(state)
	var selected, tieCount int
	for action, value := range t.getStateValues(state) {
		if value != maxValue {
			continue
		}
		tieCount++
		if random.IntN(tieCount) == 0 {
			selected = action
		}
	}
	return selected
}

// UpdateValue adds learningRate × (target − Q) to Q(state, action).
func (t *Table) UpdateValue(state, action int, target, learningRate float64) {
	t.visitCounts[state*t.actionCount+action]++
	q := &t.getStateValues(state)[action]
	*q += float64(learningRate * (target - *q))
}

// UpdateMean updates with a learning rate of 1/visit count, which makes Q(state, action)
// the mean of its targets. The first target replaces the initial value.
func (t *Table) UpdateMean(state, action int, target float64) {
	t.UpdateValue(state, action, target, 1/float64(t.VisitCount(state, action)+1))
}

// ComputeTarget returns the temporal-difference target, reward + gamma × nextValue.
func ComputeTarget(reward, gamma, nextValue float64) float64 {
	return reward + float64(gamma*nextValue)
}

// getStateValues returns the row of the table for state, indexed by action.
func (t *Table) getStateValues(state int) []float64 {
	return t.values[state*t.actionCount:][:t.actionCount]
}
