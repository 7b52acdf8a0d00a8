package plan

import (
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/sim"
)

// A candidate is a plan under construction. It may be infeasible.
type candidate struct {
	selected      []bool
	cost          fixedCost
	hash          uint64 // Zobrist hash of selected
	conflictCount int    // pairs of selected measures that exclude each other
}

func (p *candidate) clone() *candidate {
	return &candidate{slices.Clone(p.selected), p.cost, p.hash, p.conflictCount}
}

func (p *candidate) listMeasures() []int {
	plan := []int{}
	for m, selected := range p.selected {
		if selected {
			plan = append(plan, m)
		}
	}
	return plan
}

// A Step records an improvement of the best objective.
type Step struct {
	Evaluations int
	Objective   float64
}

// A search is the state that all methods share. It evaluates candidates, counts the
// evaluations, and stores the best feasible candidate.
type search struct {
	Problem
	model         risk.Model
	random        sim.Stream
	costs         []fixedCost
	measureHashes []uint64
	conflicts     [][]int   // by measure
	maxCost       fixedCost // inclusive
	progress      func(evaluations int)

	evaluationCount, evaluationLimit int
	best                             *candidate
	bestObjective                    float64
	recentBest                       []*candidate // the last values of best, oldest first
	steps                            []Step
	// needsImportanceSampling ends the search: the crude model cannot resolve the risk of best.
	needsImportanceSampling bool

	memo                       []memoEntry // a hit still counts as an evaluation
	base, local, probabilities []float64
}

type memoEntry struct {
	hash      uint64
	objective float64
}

const (
	memoSize      = 1 << 16
	maxRecentBest = 6
	// tolerance is the relative gain below which two objectives count as equal.
	tolerance = 1e-12
)

func newSearch(p Problem, model risk.Model, evaluations int, seed uint64) *search {
	s := &search{
		Problem: p, model: model, conflicts: p.ListConflicts(), random: sim.NewStream(seed, "plan", 0), maxCost: max(toFixedCost(p.Budget)-1, 0),
		evaluationLimit: evaluations, bestObjective: math.Inf(1), memo: make([]memoEntry, min(memoSize, 2*evaluations)),
		base: p.Graph.LocalProbabilities(), local: p.Graph.LocalProbabilities(), probabilities: make([]float64, len(p.Graph.Nodes)),
	}
	for _, m := range p.Measures {
		s.costs = append(s.costs, toFixedCost(m.Cost))
		s.measureHashes = append(s.measureHashes, s.random.Uint64())
	}
	s.evaluateCandidate(s.newCandidate())
	return s
}

// restartFrom continues the search with model and a positive number of further
// evaluations. The feasible plan start replaces the best plan.
func (s *search) restartFrom(start *candidate, model risk.Model, evaluations int) {
	s.model = model
	s.needsImportanceSampling = false
	s.evaluationLimit = s.evaluationCount + evaluations
	s.memo = make([]memoEntry, min(memoSize, 2*evaluations))
	s.bestObjective = math.Inf(1)
	s.evaluateCandidate(start)
}

func (s *search) newCandidate() *candidate {
	return &candidate{selected: make([]bool, len(s.costs)), hash: 1}
}

func (s *search) toggleMeasure(p *candidate, m int) {
	p.selected[m] = !p.selected[m]
	p.hash ^= s.measureHashes[m]
	if p.selected[m] {
		p.cost += s.costs[m]
		p.conflictCount += s.countConflicts(p, m)
	} else {
		p.cost -= s.costs[m]
		p.conflictCount -= s.countConflicts(p, m)
	}
}

// countConflicts returns the number of measures of p that exclude measure m.
func (s *search) countConflicts(p *candidate, m int) (count int) {
	for _, other := range s.conflicts[m] {
		if p.selected[other] {
			count++
		}
	}
	return count
}

func (s *search) isFeasible(p *candidate) bool { return p.cost <= s.maxCost && p.conflictCount == 0 }

// canAdd reports whether measure m is absent from p and can be added without a conflict and
// within the budget.
func (s *search) canAdd(p *candidate, m int) bool {
	return !p.selected[m] && p.cost+s.costs[m] <= s.maxCost && s.countConflicts(p, m) == 0
}

func (s *search) isExhausted() bool {
	return s.evaluationCount >= s.evaluationLimit || s.needsImportanceSampling
}

// runWithLimit runs phase with at most the given number of further evaluations.
func (s *search) runWithLimit(evaluations int, phase func()) {
	evaluationLimit := s.evaluationLimit
	s.evaluationLimit = min(evaluationLimit, s.evaluationCount+evaluations)
	phase()
	s.evaluationLimit = evaluationLimit
}

// evaluateCandidate returns the objective of p, or +Inf if the evaluation limit is reached.
func (s *search) evaluateCandidate(p *candidate) float64 {
	if s.isExhausted() {
		return math.Inf(1)
	}
	s.evaluationCount++
	if s.progress != nil && s.evaluationCount%64 == 0 {
		s.progress(s.evaluationCount)
	}
	slot := &s.memo[p.hash%uint64(len(s.memo))]
	if slot.hash != p.hash {
		s.model.ComputeProbabilities(s.applyCandidate(p), s.probabilities)
		*slot = memoEntry{p.hash, s.ComputeObjective(risk.SumRisk(s.Graph, s.probabilities), p.cost.toFloat())}
		if crude, ok := s.model.(*risk.Sample); ok && s.isFeasible(p) && slot.objective < s.bestObjective {
			s.needsImportanceSampling = s.Delta*crude.EstimateRareError(s.Graph) > maxRareError*slot.objective
		}
	}
	if s.isFeasible(p) && (isImprovement(slot.objective, s.bestObjective) || slot.objective <= s.bestObjective && p.cost < s.best.cost) {
		s.best = p.clone()
		s.bestObjective = slot.objective
		s.recentBest = append(s.recentBest[max(len(s.recentBest)-maxRecentBest+1, 0):], s.best)
		s.steps = append(s.steps, Step{s.evaluationCount, s.bestObjective})
	}
	return slot.objective
}

func isImprovement(objective, reference float64) bool { return objective < reference*(1-tolerance) }

// evaluateToggled returns the objective of p with measure m added or removed.
func (s *search) evaluateToggled(p *candidate, m int) float64 {
	s.toggleMeasure(p, m)
	defer s.toggleMeasure(p, m)
	return s.evaluateCandidate(p)
}

// applyCandidate returns the local probabilities under p, valid until the next call.
func (s *search) applyCandidate(p *candidate) []float64 {
	copy(s.local, s.base)
	for m, selected := range p.selected {
		if selected {
			s.Measures[m].Apply(s.local)
		}
	}
	return s.local
}

// divideByCost divides a change of the objective by the cost of measure m.
func (s *search) divideByCost(change float64, m int) float64 { return change / float64(s.costs[m]+1) }

// computeMinGain returns a lower bound on the decrease of the objective from adding
// measure m. It counts only the leaves, so it needs no evaluation.
func (s *search) computeMinGain(local []float64, m int) float64 {
	measure := &s.Measures[m]
	leafRisk := 0.0
	for _, node := range measure.Nodes {
		if n := &s.Graph.Nodes[node]; n.Kind == graph.Leaf {
			leafRisk += float64(n.Value * local[node])
		}
	}
	return s.ComputeObjective(leafRisk*(1-measure.Factor), -s.costs[m].toFloat())
}
