package plan

import (
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

const (
	// hybridSwarmSize is small because each local search takes many evaluations.
	hybridSwarmSize = 8
	// A swarm restarts after maxStallIterations without improvement, plus one particle
	// move per measure.
	maxStallIterations = 12
	// invalidatedPerMove is the number of cached gains that each local search invalidates.
	invalidatedPerMove = 6
	// maxCuts bounds the cuts that one local search compares. Their number is random, so
	// that suboptimal cuts are also selected.
	maxCuts = 60
	// pruneEvaluationsPerMeasure is the approximate cost of pruneFullPlan.
	pruneEvaluationsPerMeasure = 30
	// initialEvaluationsPerMeasure is spent on improving the best plan before the first swarm.
	initialEvaluationsPerMeasure = 50
)

// positionMargin is the distance of an encoded coordinate from selectionThreshold. Only
// a velocity above it toggles a measure.
const positionMargin = 0.25

// A hybrid is QLPSO with a local search after each particle move: it adds a cut, prunes
// the plan to the budget, and adds measures greedily.
type hybrid struct {
	*localSearch
}

// runHybrid runs the constructive heuristics, and then improveBest. It returns the plan
// of the greedy method, or nil if the evaluation limit did not allow running it.
func (s *search) runHybrid(steering Steering) (greedy *candidate) {
	h := hybrid{newLocalSearch(s)}
	h.constructInitialPlans()
	if share := s.evaluationLimit / 3; (len(s.best.listMeasures())+3)*len(s.costs) < share {
		s.runWithLimit(share, func() { greedy = s.runGreedy() })
	}
	s.runWithLimit(s.evaluationLimit/8, h.pruneFullPlan)
	h.improveBest(steering)
	return greedy
}

// improveBest runs swarms in sequence with one shared Q-table, until the evaluation
// limit. The first starts from the best plan so far.
func (h hybrid) improveBest(steering Steering) {
	s := h.search
	// A swarm converges slowly, and the evaluation limit may be reached before it does.
	s.runWithLimit(initialEvaluationsPerMeasure*len(s.costs), func() {
		for !s.isExhausted() {
			h.runLocalSearch(encodePosition(s.best))
		}
	})

	w := newSwarm(s, steering, h.runLocalSearch)
	for start := s.best; !s.isExhausted(); start = s.newCandidate() {
		w.particles = nil
		w.globalBest = scoredPosition{}
		w.globalBest.replaceIfImproved(scoredPosition{encodePosition(start), s.evaluateCandidate(start)})
		w.addParticle(encodePosition(start))
		for len(w.particles) < hybridSwarmSize {
			w.addParticle(encodePosition(s.newCandidate()))
		}
		for stallCount := 0; stallCount < maxStallIterations+len(s.costs)/hybridSwarmSize && !s.isExhausted(); stallCount++ {
			before := w.globalBest.objective
			w.runIteration()
			if w.globalBest.objective < before {
				stallCount = -1
			}
		}
	}
}

// constructInitialPlans is a greedy construction that needs few evaluations. If it
// cannot evaluate every measure, it evaluates those closest to the attacker.
func (h hybrid) constructInitialPlans() {
	p := h.newCandidate()
	measures := h.listMeasuresByDepth()
	h.addGuaranteedGains(p.clone())
	objective := h.evaluateCandidate(p)
	estimateCount := min(len(measures), h.evaluationLimit/2)
	for _, m := range measures[:estimateCount] {
		h.updateEstimate(p, objective, m)
	}
	const reservedEvaluations = 6
	singlePass := h.newCandidate()
	h.runWithLimit(h.evaluationLimit-h.evaluationCount-reservedEvaluations, func() {
		// A measure close to the attacker reduces the gains of all others. addGreedily then
		// evaluates each again and may reach the limit, so the single pass runs first.
		h.addImproving(singlePass, objective, h.rankByEstimate())
		h.addGreedily(p)
	})
	for _, p := range []*candidate{singlePass, p} {
		h.addGuaranteedGains(p.clone())
		h.addUnevaluated(p, h.rankByEstimate())
		h.addUnevaluated(p, measures[estimateCount:])
	}
}

// listMeasuresByDepth returns the measures on non-leaf nodes and on the leaves of
// rules, in breadth-first order of the attack.
func (h hybrid) listMeasuresByDepth() (measures []int) {
	listed := make([]bool, len(h.costs))
	for _, node := range h.Graph.ReachableNodes() {
		adjacent, _ := h.cutSampler.listAdjacent(node)
		for _, m := range adjacent {
			if !listed[m] && h.Graph.Nodes[node].Kind != graph.Leaf {
				listed[m] = true
				measures = append(measures, m)
			}
		}
	}
	return measures
}

// pruneFullPlan prunes the plan of all measures, in which every cut is complete.
func (h hybrid) pruneFullPlan() {
	if pruneEvaluationsPerMeasure*len(h.costs) > h.evaluationLimit-h.evaluationCount {
		return
	}
	p := h.newCandidate()
	for m, cost := range h.costs {
		if cost <= h.maxCost && h.countConflicts(p, m) == 0 {
			h.toggleMeasure(p, m)
		}
	}
	h.pruneToBudget(p, nil)
	h.addGreedily(p)
}

// runLocalSearch improves the plan at coordinates, stores its position there, and returns
// its objective. The decoded plan may cost 1.5 times the budget before it is pruned.
func (h hybrid) runLocalSearch(coordinates []float64) float64 {
	p := h.decodePosition(coordinates, h.maxCost+h.maxCost/2)
	cut := h.sampleBestCut(p)
	h.addMeasures(p, cut)
	h.pruneToBudget(p, cut)
	for range invalidatedPerMove {
		h.invalidateEstimate(h.random.IntN(len(h.costs)))
	}
	h.addGreedily(p)
	before := p.hash
	h.pruneToBudget(p, nil)
	if p.hash != before {
		h.addGreedily(p)
	}
	copy(coordinates, encodePosition(p))
	return h.evaluateCandidate(p)
}

// sampleBestCut samples several cuts, and returns the one with the highest gain per cost in p.
func (h hybrid) sampleBestCut(p *candidate) (best []int) {
	objective := h.evaluateCandidate(p)
	maxGain := math.Inf(-1)
	for range 1 + h.random.IntN(min(maxCuts, len(h.costs))) {
		cut := h.cutSampler.sampleCut(p, h.random.IntN(len(h.costs)))
		with := p.clone()
		h.addMeasures(with, cut)
		if with.hash == p.hash {
			continue
		}
		if gain := (objective - h.evaluateCandidate(with)) / float64(max(with.cost-p.cost, 0)+1); gain > maxGain {
			best = slices.Clone(cut)
			maxGain = gain
		}
	}
	return best
}

// addMeasures adds measures to p regardless of the budget, and removes those that they exclude.
func (h hybrid) addMeasures(p *candidate, measures []int) {
	for _, m := range measures {
		for _, other := range h.conflicts[m] {
			if p.selected[other] {
				h.toggleMeasure(p, other)
			}
		}
		if !p.selected[m] {
			h.toggleMeasure(p, m)
		}
	}
}

// encodePosition returns particle coordinates that decode to p.
func encodePosition(p *candidate) []float64 {
	coordinates := make([]float64, len(p.selected))
	for m, selected := range p.selected {
		coordinates[m] = selectionThreshold - positionMargin
		if selected {
			coordinates[m] = selectionThreshold + positionMargin
		}
	}
	return coordinates
}
