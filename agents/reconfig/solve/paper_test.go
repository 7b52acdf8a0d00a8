package solve

import (
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// The tables and figures of the paper are checked in ../internal/study.

// twoChoices has two choices in a row, and two resources for every step. With cpu as
// the only weight, and two steps in the first flow, their losses are 0.2 and 0.4.
const twoChoices = `
weights: {cpu: 1}
limits: {time: 10, cpu: 10, memory: 10, energy: 10}
steps: [{id: a, function: f}, {id: b, function: f}, {id: c, function: f}, {id: d, function: f}, {id: e, function: f}]
choices: [{id: x, options: [[a], [b, c]]}, {id: y, options: [[d], [e]]}]
resources:
- {id: cheap, function: f, security: 0, time: 0, cpu: 1, memory: 0, energy: 0}
- {id: expensive, function: f, security: 0, time: 0, cpu: 2, memory: 0, energy: 0}`

const (
	cheap     = 0
	expensive = 1
)

func newTestColonies(t *testing.T) *colonies {
	return newColonies(newSearch(t.Context(), mustParse(t, twoChoices), Options{Parameters: DefaultParameters(HiCoACR)}))
}

// assignFirstFlow sets the working solution to the first flow, with the resources first and second.
func assignFirstFlow(c *colonies, first, second int) solution {
	c.clearAssignment()
	clear(c.selected)
	c.assignResource(0, &c.resources[first])
	c.assignResource(3, &c.resources[second])
	c.updateLoss()
	var s solution
	s.copyFrom(&c.solution)
	return s
}

func assertNear(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s is %v, expected %v", label, actual, expected)
	}
}

func TestEquations7To10_SelectByPheromoneAndHeuristic(t *testing.T) {
	const ants = 40_000
	c := newTestColonies(t)
	c.setOptionTrail(0, 1, 3)
	c.setResourceTrail(expensive, 4)
	h := c.newLossHeuristic()
	var long, expensiveFraction float64
	for range ants {
		for choice := range c.selected {
			c.selected[choice] = c.selectOption(h, choice, true)
		}
		c.assignFlow(h, true)
		long += float64(c.selected[0]) / ants
		expensiveFraction += float64(c.assignment[3+c.selected[1]].index) / ants
	}
	// The long option weighs 3^2 * (1/2)^2 against 1, and is the greedy choice.
	assertNear(t, "the frequency of the long option", long, 0.2+0.8*2.25/3.25, 0.01)
	// The expensive resource weighs 4 * (1/2)^4 against 1.
	assertNear(t, "the frequency of the expensive resource", expensiveFraction, 0.7*0.25/1.25, 0.01)
}

func TestAlgorithm1_FollowsStoredPheromoneInOneEvaluation(t *testing.T) {
	p := mustParse(t, twoChoices)
	trained := Pheromone{Searches: 1, Options: map[string]float64{"y/e": 1}, Resources: map[string]float64{"expensive": 1}}
	const skipped = problem.Skipped
	for _, c := range []struct {
		pheromone Pheromone
		expected  problem.Plan
	}{
		{Pheromone{}, problem.Plan{cheap, skipped, skipped, cheap, skipped}},
		// The expensive resource weighs 51 * (1/2)^4 against 1, and option e 2^2 against 1.
		{trained, problem.Plan{expensive, skipped, skipped, skipped, expensive}},
	} {
		result, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(Walk), Pheromone: c.pheromone})
		if !slices.Equal(result.Plan, c.expected) || result.Evaluations != 1 || result.Pheromone.Searches != c.pheromone.Searches {
			t.Errorf("got %+v, %v; expected plan %v", result, err, c.expected)
		}
	}
}

func TestEquation11_MergesBestComponents(t *testing.T) {
	c := newTestColonies(t)
	c.ants = []solution{assignFirstFlow(c, cheap, expensive), assignFirstFlow(c, expensive, cheap), assignFirstFlow(c, expensive, cheap)}
	c.loadSolution(&c.ants[0])
	c.mergeSolutions()
	// Both steps have a vote for a change, and only the second gains by it.
	assertNear(t, "the merged loss", c.loss, 0.2, 1e-9)
	if c.evaluationCount != 2 {
		t.Errorf("the merge took %d evaluations, expected 2", c.evaluationCount)
	}
}

func TestEquations13To15_GiveLevyTail(t *testing.T) {
	assertNear(t, "phi at 1.5", computeLevyScale(1.5), 0.6966, 1e-4)
	assertNear(t, "phi at 1", computeLevyScale(1), 1, 1e-6)
	f := newStepSampler(newTestColonies(t).search)
	var countAbove4, countAbove16 float64
	for range 400_000 {
		if length := math.Abs(f.sampleStep()); length > 4 {
			if countAbove4++; length > 16 {
				countAbove16++
			}
		}
	}
	assertNear(t, "the index of the tail", math.Log(countAbove4/countAbove16)/math.Log(4), 1.5, 0.06)
}

func TestReflectIndex_ReflectsAtBothEnds(t *testing.T) {
	var actual []int
	for move := -4.0; move <= 6; move++ {
		actual = append(actual, reflectIndex(1, move, 4))
	}
	if expected := []int{3, 2, 1, 0, 1, 2, 3, 2, 1, 0, 1}; !slices.Equal(actual, expected) || reflectIndex(0, 7, 1) != 0 {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestEquations19To21_DepositPheromone(t *testing.T) {
	c := newTestColonies(t)
	c.setOptionTrail(1, 1, 2)
	c.setResourceTrail(expensive, 20)
	assignFirstFlow(c, cheap, cheap)
	c.previousLoss = 0.3
	c.depositPheromone()
	const gain = (0.3 - 0.2) / 0.2
	assertNear(t, "the first option taken", c.trails.options[0][0], 0.6+0.4*(gain+0.5*2), 1e-9)
	assertNear(t, "the last option taken", c.trails.options[1][0], 0.6+0.4*gain, 1e-9)
	assertNear(t, "an option not taken", c.trails.options[1][1], 2, 0)
	assertNear(t, "the resource used", c.trails.resources[cheap], 0.65+10/0.2, 1e-6)
	assertNear(t, "the other", c.trails.resources[expensive], 0.65*20, 1e-9)
}
