package solve

import (
	"math"

	"github.com/dhtsim/dhtsim/agents/internal/learn"
)

// A qLearner is tabular Q-learning. An episode visits the steps in topological
// order. A state is a step, whose actions are its eligible resources, or a choice,
// which is decided at its first step. The reward is the negated increase in the loss
// of the partial plan.
type qLearner struct {
	*search
	// States differ in their number of actions, so each has its own table.
	choiceTables, stepTables []*learn.Table

	lastTable  *learn.Table // of the state in which lastAction was taken
	lastAction int
	reward     float64
	weights    []float64
}

func (s *search) runQLearning() {
	l := &qLearner{search: s}
	for _, eligible := range s.eligible {
		l.stepTables = append(l.stepTables, learn.NewTable(1, len(eligible)))
	}
	for _, options := range s.options {
		l.choiceTables = append(l.choiceTables, learn.NewTable(1, len(options)))
	}
	for !s.done {
		l.runEpisode()
		s.evaluateSolution()
		s.transfer.recordSolution(&s.solution, 1)
	}
}

func (l *qLearner) runEpisode() {
	l.lastTable = nil
	var previousLoss, makespan, securityLoss float64
	selectOption := func(choice int) int {
		l.weights = l.appendOptionPriors(l.weights[:0], choice)
		return l.selectAction(l.choiceTables[choice])
	}
	l.buildInOrder(selectOption, func(step int) {
		if l.isInFlow(step) {
			l.weights = l.appendResourcePriors(l.weights[:0], step)
			l.assignResource(step, l.eligible[step][l.selectAction(l.stepTables[step])])
			securityLoss = max(securityLoss, l.assignment[step].securityLoss)
		}
		l.finishTimes[step] = l.Steps[step].ComputeStartTime(l.finishTimes) + l.durations[step]
		makespan = max(makespan, l.finishTimes[step])
		loss := l.computeTotalCost(makespan) + securityLoss + l.computeTotalExcess(makespan)
		l.reward = l.reward + previousLoss - loss
		previousLoss = loss
	})
	l.lastTable.UpdateValue(0, l.lastAction, l.reward, l.LearningRate)
}

// selectAction updates the value of the previous action, and returns an ε-greedy
// action among those with a positive weight.
func (l *qLearner) selectAction(table *learn.Table) int {
	maxValue := math.Inf(-1)
	for action, weight := range l.weights {
		if weight > 0 {
			maxValue = max(maxValue, table.Value(0, action))
		}
	}
	if l.lastTable != nil {
		l.lastTable.UpdateValue(0, l.lastAction, learn.ComputeTarget(l.reward, 1, maxValue), l.LearningRate)
	}
	if !l.sampleBernoulli(l.Epsilon) {
		for action := range l.weights {
			if table.Value(0, action) < maxValue {
				l.weights[action] = 0
			}
		}
	}
	l.lastTable = table
	l.lastAction = l.sampleWeighted(l.weights)
	l.reward = 0
	return l.lastAction
}
