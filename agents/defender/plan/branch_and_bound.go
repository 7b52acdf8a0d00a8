package plan

import (
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// selectAllIfOptimal evaluates the plan of all measures and returns true if it is
// feasible and each measure has a positive minimum gain given all others. That plan
// is then optimal, regardless of the probabilities of the derived nodes.
func (s *search) selectAllIfOptimal() bool {
	all := s.newCandidate()
	for m := range s.costs {
		s.toggleMeasure(all, m)
	}
	if !s.isFeasible(all) {
		return false
	}
	local := s.applyCandidate(all)
	for m, measure := range s.Measures {
		// local includes this measure's factor, so the cost is scaled by the same factor.
		saving := s.ComputeObjective(0, s.costs[m].toFloat())
		if s.computeMinGain(local, m)+saving <= saving*measure.Factor {
			return false
		}
	}
	return !math.IsInf(s.evaluateCandidate(all), 1)
}

// runBranchAndBound explores every plan that may improve on s.best, and reports whether
// it finished within the evaluation limit. It branches on high-impact measures first.
func (s *search) runBranchAndBound() (proved bool) {
	p := s.newCandidate()
	objective := s.evaluateCandidate(p)
	var scored []scoredMeasure
	for m := range s.costs {
		if s.canAdd(p, m) {
			scored = append(scored, scoredMeasure{m, objective - s.evaluateToggled(p, m) + s.costs[m].toFloat()})
		}
	}
	s.exploreBranch(p, rankMeasures(scored))
	return !s.isExhausted()
}

// exploreBranch evaluates the plans that add a subset of undecided to p. Each undecided
// measure must be feasible in p.
func (s *search) exploreBranch(p *candidate, undecided []int) {
	for ; len(undecided) > 0 && isImprovement(s.computeLowerBound(p, undecided), s.bestObjective); undecided = undecided[1:] {
		s.toggleMeasure(p, undecided[0])
		s.evaluateCandidate(p)
		s.exploreBranch(p, slices.DeleteFunc(slices.Clone(undecided), func(m int) bool { return !s.canAdd(p, m) }))
		s.toggleMeasure(p, undecided[0])
	}
}

// computeLowerBound bounds the objective of p plus any subset of undecided. Risk is
// monotone, so the derived nodes are bounded by applying all undecided measures at no
// cost. The leaves and the cost are bounded by a fractional knapsack of the minimum
// gains, because gains on leaves are submodular.
func (s *search) computeLowerBound(p *candidate, undecided []int) float64 {
	local := s.applyCandidate(p)
	bound := s.ComputeObjective(s.sumLeafRisk(local), p.cost.toFloat())
	remainingBudget := s.maxCost - p.cost
	for _, entry := range s.rankByMinGain(p, local, undecided) {
		cost := s.costs[entry.measure]
		if cost > remainingBudget {
			bound -= float64(entry.score * float64(remainingBudget+1))
			break
		}
		bound -= s.computeMinGain(local, entry.measure)
		remainingBudget -= cost
	}
	all := p.clone()
	for _, m := range undecided {
		s.toggleMeasure(all, m)
	}
	return bound + s.evaluateCandidate(all) - s.ComputeObjective(s.sumLeafRisk(s.applyCandidate(all)), all.cost.toFloat())
}

func (s *search) sumLeafRisk(local []float64) float64 {
	total := 0.0
	for i := range s.Graph.Nodes {
		if n := &s.Graph.Nodes[i]; n.Kind == graph.Leaf {
			total += float64(n.Value * local[i])
		}
	}
	return total
}
