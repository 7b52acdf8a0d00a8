package solve

import (
	"cmp"
	"slices"
)

// A neighborhoodKind is a way to select the steps that may differ from the best plan.
type neighborhoodKind int

const (
	randomSteps      neighborhoodKind = iota
	deviceSteps                       // all steps of some devices, which can then exchange capacity
	pathSteps                         // consecutive steps, which can then exchange time
	criticalSteps                     // the steps on the longest paths, which determine the makespan
	coreSteps                         // the steps with the lowest reduced costs; the others follow the relaxation, not the best plan
	disagreeingSteps                  // the steps whose resource has a high reduced cost compared with its alternatives
	neighborhoodKindCount
)

// The number of free steps adapts for each kind, so that about half of the searches
// finish within their evaluations.
const (
	initialNeighborhoodSize = 10
	neighborhoodGrowth      = 1.1
	neighborhoodEvaluations = 3000
)

// searchNeighborhoods runs large neighborhood search around the best plan, which must
// be feasible, for about evaluationCount evaluations.
func (t *tree) searchNeighborhoods(evaluationCount int) {
	s := t.search
	for last := s.evaluationCount + evaluationCount; s.evaluationCount < last && !s.done && len(t.frontier.queue) > 0; {
		t.searchNeighborhood(t.selectNeighborhoodKind())
	}
}

// searchNeighborhood searches one random neighborhood with branch and bound, and adapts
// the size and the reward of its kind.
func (t *tree) searchNeighborhood(kind neighborhoodKind) {
	s := t.search
	if s.done {
		return
	}
	size := &t.neighborhoodSizes[kind]
	*size = cmp.Or(*size, initialNeighborhoodSize)
	steps := t.rankSteps(kind)
	f := frontier{queue: nodeQueue{new(node)}}
	t.restrictToNeighborhood(&f.root, steps[:min(int(*size), len(steps))], kind == coreSteps)
	previousLoss := s.best.loss
	s.countEvaluation()
	if t.searchFrontier(&f, s.evaluationCount+max(neighborhoodEvaluations, 10*len(t.rows))) {
		*size = min(*size*neighborhoodGrowth, float64(len(t.Steps)))
	} else {
		*size = max(*size/neighborhoodGrowth, 2)
	}
	t.neighborhoodRewards[kind] = float64(0.98 * t.neighborhoodRewards[kind])
	if s.best.loss < previousLoss {
		t.neighborhoodRewards[kind]++
	}
}

// selectNeighborhoodKind samples among the kinds that suit the problem, with a
// preference for those that recently improved the best plan.
func (t *tree) selectNeighborhoodKind() neighborhoodKind {
	weights := t.neighborhoodRewards
	weights[randomSteps] += 0.5
	weights[coreSteps] += 2
	weights[disagreeingSteps] += 2
	if len(t.Devices) > 0 {
		weights[deviceSteps] += 4
	}
	if t.hasParallelSteps {
		weights[pathSteps] += 2
		weights[criticalSteps]++
	}
	return neighborhoodKind(t.search.sampleWeighted(weights[:]))
}

// rankSteps returns the steps of the best plan in a random order in which each prefix
// is a neighborhood of the given kind.
func (t *tree) rankSteps(kind neighborhoodKind) []int {
	s := t.search
	s.loadSolution(&s.best)
	flow := s.appendFlow(nil, s.selected)
	s.shuffleSteps(flow)
	ranks := make([]float64, len(t.Steps))
	switch kind {
	case deviceSteps:
		deviceRanks := map[int]float64{}
		for i, step := range flow {
			device := s.assignment[step].device
			deviceRanks[device] = cmp.Or(deviceRanks[device], float64(i+1))
			ranks[step] = deviceRanks[device]
		}
	case pathSteps:
		const pathLength = 4
		for i, step := range flow {
			for range pathLength {
				ranks[step] = cmp.Or(ranks[step], float64(i+1))
				predecessors := t.Steps[step].After
				if len(predecessors) == 0 {
					break
				}
				step = predecessors[s.random.IntN(len(predecessors))]
			}
		}
	case coreSteps, disagreeingSteps:
		t.rankByReducedCost(ranks, kind == coreSteps)
	case criticalSteps:
		s.updateLoss()
		s.computeTails(ranks, s.durations)
		for step, finishTime := range s.finishTimes {
			ranks[step] = -(finishTime + ranks[step])
		}
	}
	slices.SortStableFunc(flow, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return flow
}

// rankByReducedCost sets the rank of each step to a random fraction of the reduced cost
// of its cheapest alternative, relative to its literal in the base solution.
func (t *tree) rankByReducedCost(ranks []float64, useRelaxation bool) {
	baseCosts := make([]float64, len(ranks))
	minCosts := slices.Repeat([]float64{1}, len(ranks))
	for _, j := range t.frontier.root.live {
		step := t.literals[j].variable
		switch {
		case step >= len(t.Steps):
		case t.isInBase(j, useRelaxation):
			baseCosts[step] = t.rootReducedCosts[j]
		default:
			minCosts[step] = min(minCosts[step], t.rootReducedCosts[j])
		}
	}
	for step := range ranks {
		ranks[step] = (minCosts[step] - baseCosts[step]) * t.search.random.Float64()
	}
}

// restrictToNeighborhood sets d to the root domain, with each step outside freeSteps
// fixed to its literal in the base solution if the root domain contains one. A choice
// is free if one of its steps is.
func (t *tree) restrictToNeighborhood(d *domain, freeSteps []int, useRelaxation bool) {
	isFree := make([]bool, len(t.sizes))
	for _, step := range freeSteps {
		isFree[step] = true
		if choice := t.memberships[step].choice; choice >= 0 {
			isFree[len(t.Steps)+choice] = true
		}
	}
	d.copyFrom(&t.frontier.root)
	for _, j := range t.frontier.root.live {
		if !isFree[t.literals[j].variable] && t.isInBase(j, useRelaxation) {
			t.applyBranch(d, branch{column: j, isUp: true})
		}
	}
	t.work += 4*len(t.frontier.root.live) + 100*len(t.Steps)
}

// isInBase reports whether literal j is 1 in the root's relaxation if useRelaxation,
// and otherwise in the best plan.
func (t *tree) isInBase(j int, useRelaxation bool) bool {
	if useRelaxation {
		return t.rootValues[j] > 1-integralityTolerance
	}
	l := &t.literals[j]
	if choice := l.variable - len(t.Steps); choice >= 0 {
		return choice < len(t.options) && t.search.best.selected[choice] == l.value
	}
	return t.search.best.assignment[l.variable] == l.resource
}
