package plan

import (
	"math"
	"slices"
)

// A localSearch improves plans one measure at a time. It caches the gain of each
// measure from its last evaluation, in any plan, and evaluates the highest first
// (lazy greedy).
type localSearch struct {
	*search
	cutSampler    *cutSampler
	gainEstimates []float64 // gain per cost by measure; +Inf if invalidated
	estimatedFor  []uint64  // hash of the plan in which each estimate was computed
}

func newLocalSearch(s *search) *localSearch {
	c := &localSearch{search: s, cutSampler: newCutSampler(s), gainEstimates: make([]float64, len(s.costs)), estimatedFor: make([]uint64, len(s.costs))}
	for m := range c.gainEstimates {
		c.gainEstimates[m] = s.divideByCost(s.computeMinGain(s.base, m), m)
	}
	return c
}

// invalidateEstimate makes the next addGreedily call evaluate measure m again.
func (c *localSearch) invalidateEstimate(m int) {
	c.gainEstimates[m] = math.Inf(1)
	c.estimatedFor[m] = 0
}

func (c *localSearch) invalidateEstimates() {
	for m := range c.gainEstimates {
		c.invalidateEstimate(m)
	}
}

// minEstimateRatio is the fraction of its cached gain that a measure must achieve to be
// added without evaluating the next candidates. With identical hosts, thousands of
// measures have nearly equal gains.
const minEstimateRatio = 0.99

// addGreedily adds feasible measures to p, by descending gain per cost, while they
// improve the objective.
func (c *localSearch) addGreedily(p *candidate) {
	for objective := c.evaluateCandidate(p); !c.isExhausted(); {
		top := -1
		for m, estimate := range c.gainEstimates {
			if estimate > 0 && (top < 0 || estimate > c.gainEstimates[top]) && c.canAdd(p, m) {
				top = m
			}
		}
		switch {
		case top < 0:
			return
		case c.estimatedFor[top] == p.hash:
			c.toggleMeasure(p, top)
			objective = c.evaluateCandidate(p)
		default:
			estimate := c.gainEstimates[top]
			if objectiveWith := c.updateEstimate(p, objective, top); c.gainEstimates[top] >= minEstimateRatio*estimate {
				c.toggleMeasure(p, top)
				objective = objectiveWith
			}
		}
	}
}

// updateEstimate returns the objective of p with measure m added, and caches the gain of m.
func (c *localSearch) updateEstimate(p *candidate, objective float64, m int) (objectiveWith float64) {
	objectiveWith = c.evaluateToggled(p, m)
	c.gainEstimates[m] = c.computeGainPerCost(m, objective, objectiveWith)
	c.estimatedFor[m] = p.hash
	return objectiveWith
}

// computeGainPerCost returns the gain per cost of measure m, given the objectives
// without and with it.
func (c *localSearch) computeGainPerCost(m int, objectiveWithout, objectiveWith float64) float64 {
	if !isImprovement(objectiveWith, objectiveWithout) {
		return min(c.divideByCost(objectiveWithout-objectiveWith, m), 0)
	}
	return c.divideByCost(objectiveWithout-objectiveWith, m)
}

// pruneToBudget removes the measures without gain from p, and then those with the lowest
// gain per cost until p is within the budget. It does not remove protected measures.
func (c *localSearch) pruneToBudget(p *candidate, protected []int) {
	for !c.isExhausted() {
		before := p.hash
		retained := c.removeUnprofitable(p, protected)
		if p.cost <= c.maxCost && p.hash == before || len(retained) == 0 {
			return
		}
		if p.cost > c.maxCost && (p.hash == before || p.cost > 2*c.maxCost) {
			c.removeLeastProfitable(p, retained)
		}
	}
}

// removeUnprofitable removes the unprotected measures without gain from p, and returns
// the other unprotected measures with their gains.
func (c *localSearch) removeUnprofitable(p *candidate, protected []int) (retained []scoredMeasure) {
	objective := c.evaluateCandidate(p)
	start := c.random.IntN(len(p.selected))
	for i := range p.selected {
		m := (start + i) % len(p.selected)
		if !p.selected[m] || slices.Contains(protected, m) || c.isExhausted() {
			continue
		}
		objectiveWithout := c.evaluateToggled(p, m)
		c.gainEstimates[m] = c.computeGainPerCost(m, objectiveWithout, objective)
		if c.gainEstimates[m] > 0 {
			retained = append(retained, scoredMeasure{m, objectiveWithout - objective})
		} else {
			c.toggleMeasure(p, m)
			objective = objectiveWithout
		}
		c.estimatedFor[m] = 0
	}
	return retained
}

// removeLeastProfitable removes the measure with the lowest gain per cost, perturbed by
// ±50%. It removes several if p is far over budget.
func (c *localSearch) removeLeastProfitable(p *candidate, retained []scoredMeasure) {
	for i, entry := range retained {
		// Each member of a cut has the marginal gain of the entire cut.
		cost := c.cutSampler.computeCutCost(p, entry.measure)
		retained[i].score = entry.score * (0.5 + c.random.Float64()) / float64(cost+1)
	}
	sortByScore(retained)
	for targetCost := p.cost - (p.cost-c.maxCost)/8; ; retained = retained[:len(retained)-1] {
		c.toggleMeasure(p, retained[len(retained)-1].measure)
		if p.cost <= targetCost || len(retained) == 1 {
			return
		}
	}
}

// rankByEstimate returns the measures with a positive cached gain, in descending order.
func (c *localSearch) rankByEstimate() []int {
	var scored []scoredMeasure
	for m, estimate := range c.gainEstimates {
		if estimate > 0 {
			scored = append(scored, scoredMeasure{m, estimate})
		}
	}
	return rankMeasures(scored)
}

// addUnevaluated adds those of measures that are feasible, and evaluates p once.
func (c *localSearch) addUnevaluated(p *candidate, measures []int) {
	for _, m := range measures {
		if c.canAdd(p, m) {
			c.toggleMeasure(p, m)
		}
	}
	c.evaluateCandidate(p)
}

// addGuaranteedGains adds the measures with a positive computeMinGain, and evaluates p once.
func (c *localSearch) addGuaranteedGains(p *candidate) {
	local := c.applyCandidate(p)
	all := make([]int, len(c.costs))
	for m := range all {
		all[m] = m
	}
	for _, entry := range c.rankByMinGain(p, local, all) {
		if c.canAdd(p, entry.measure) && c.computeMinGain(local, entry.measure) > 0 {
			c.toggleMeasure(p, entry.measure)
			c.Measures[entry.measure].Apply(local)
		}
	}
	c.evaluateCandidate(p)
}
