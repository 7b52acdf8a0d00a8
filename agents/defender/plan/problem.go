package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
)

// DefaultDelta weights risk and cost equally, as in the paper's experiment.
const DefaultDelta = 0.5

// A Problem is a graph, the available measures, and the budget.
type Problem struct {
	Graph    *graph.Graph
	Measures []Measure
	Budget   float64 // a plan must cost less, strictly; +Inf for no limit
	Delta    float64 // the weight of risk, from 0 to 1; cost has the weight 1 − Delta
}

// A fixedCost is a cost in millionths, so that sums and budget comparisons are exact.
type fixedCost int64

const fixedCostScale = 1e6

func toFixedCost(cost float64) fixedCost {
	return fixedCost(math.Round(min(cost, 2*MaxCost) * fixedCostScale))
}
func (m fixedCost) toFloat() float64 { return float64(m) / fixedCostScale }

// CheckBudget returns an error if no measure costs less than Budget.
func (p Problem) CheckBudget() error {
	if len(p.Measures) == 0 {
		return errors.New("the list of measures is empty")
	}
	cheapest := slices.MinFunc(p.Measures, func(a, b Measure) int { return cmp.Compare(a.Cost, b.Cost) })
	if toFixedCost(cheapest.Cost) < toFixedCost(p.Budget) {
		return nil
	}
	err := fmt.Errorf("a budget of %s allows nothing: a plan must cost less, and the cheapest measure, %.60s, costs %s",
		strconv.FormatFloat(p.Budget, 'f', -1, 64), cheapest.ID, strconv.FormatFloat(cheapest.Cost, 'f', -1, 64))
	if cheapest.Position != "" {
		err = fmt.Errorf("%s: %w", cheapest.Position, err)
	}
	return err
}

// ApplyPlan returns the local probabilities under plan, a list of indexes into Measures.
func (p Problem) ApplyPlan(plan []int) []float64 {
	local := p.Graph.LocalProbabilities()
	for _, m := range plan {
		p.Measures[m].Apply(local)
	}
	return local
}

// SumCosts returns the cost of plan (Eq. 9).
func (p Problem) SumCosts(plan []int) float64 {
	var cost fixedCost
	for _, m := range plan {
		cost += toFixedCost(p.Measures[m].Cost)
	}
	return cost.toFloat()
}

// ComputeObjective returns the weighted sum of risk and cost (Eq. 13).
func (p Problem) ComputeObjective(risk, cost float64) float64 {
	return float64(p.Delta*risk) + float64((1-p.Delta)*cost)
}

// markUncertain marks the nodes whose local probability is below 1 under some plan.
func (p Problem) markUncertain() []bool {
	uncertain := risk.MarkUncertain(p.Graph.LocalProbabilities())
	for _, m := range p.Measures {
		for _, node := range m.Nodes {
			uncertain[node] = true
		}
	}
	return uncertain
}
