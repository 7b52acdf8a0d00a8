package plan

import (
	"cmp"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/sim"
)

// maxRareError is the fraction of the objective above which the error of the rare nodes
// makes a search abandon the crude Monte Carlo model.
const maxRareError = 0.03

// A round is a part of a search with its own importance sample.
type round struct {
	sampleCount int
	workShare   float64 // of the default evaluation limit, or of an explicit one
}

var (
	// singleRound is for the methods that cannot continue from a plan.
	singleRound = round{4096, 1}
	// Hybrid explores on few samples, improves each of maxFinalists plans on samples
	// drawn near it, and then improves the best of them on many samples.
	explorationRound = round{1024, 0.3}
	finalistRound    = round{4096, 0.09}
	finalRound       = round{16384, 0.25}
)

const (
	maxFinalists = 5
	// maxFinalistRatio bounds the estimated objective of a finalist, relative to the best,
	// which is an underestimate after a long search on few samples.
	maxFinalistRatio = 4
	// finalistError is the half-width with which the finalists are compared.
	finalistError = 0.005
	// importanceEffort scales the default evaluation limit of all rounds together.
	importanceEffort = 3
)

// An importanceSearch continues a search whose risk is dominated by rare nodes.
type importanceSearch struct {
	solver  *Solver
	search  *search
	options Options

	evaluations    int // what remained of an explicit limit at the start
	roundCount     int
	completedShare float64
}

// runImportanceSearch continues search with importance sampling, and returns the best plan.
func (s *Solver) runImportanceSearch(search *search, o Options) *candidate {
	r := &importanceSearch{solver: s, search: search, options: o, evaluations: o.Evaluations - search.evaluationCount}
	crudeSteps := search.steps
	search.steps = nil // the crude model may have missed most of the risk
	best := search.best
	if o.Method == Hybrid {
		best = r.runHybridRounds()
	} else if r.startRound(singleRound, best) {
		s.runMethod(search, o)
		best = search.best
	}
	if search.steps == nil {
		search.steps = crudeSteps
	}
	return best
}

func (r *importanceSearch) runHybridRounds() *candidate {
	s := r.search
	if !r.startRound(explorationRound, s.best) {
		return s.best
	}
	var finalists []scoredPlan
	s.runWithLimit((s.evaluationLimit-s.evaluationCount)/2, func() { finalists = s.searchLevelCuts() })
	s.runHybrid(r.options.Steering)
	finalists = append(finalists, scoredPlan{s.best, s.bestObjective})
	explorationSteps := slices.Clone(s.steps)
	var improved []*candidate
	for _, p := range selectFinalists(finalists) {
		improved = append(improved, r.improvePlan(finalistRound, p))
	}
	s.steps = explorationSteps
	return r.improvePlan(finalRound, r.solver.selectOnFreshSamples(improved, finalistError))
}

// selectFinalists returns the distinct plans with the lowest objectives.
func selectFinalists(plans []scoredPlan) (finalists []*candidate) {
	slices.SortStableFunc(plans, func(a, b scoredPlan) int { return cmp.Compare(a.objective, b.objective) })
	for _, p := range plans {
		isDuplicate := slices.ContainsFunc(finalists, func(other *candidate) bool { return other.hash == p.hash })
		if !isDuplicate && len(finalists) < maxFinalists && p.objective <= maxFinalistRatio*plans[0].objective {
			finalists = append(finalists, p.candidate)
		}
	}
	return finalists
}

// improvePlan runs a local search from p on a new sample, which corrects a plan that
// exploited the noise of an earlier one.
func (r *importanceSearch) improvePlan(current round, p *candidate) *candidate {
	if !r.startRound(current, p) {
		return p
	}
	hybrid{newLocalSearch(r.search)}.improveByExchanges(p.clone())
	return r.search.best
}

// startRound gives the search a model that is sampled near start, and start as its best
// plan. It returns false, and changes nothing, if the round has no evaluations.
func (r *importanceSearch) startRound(current round, start *candidate) bool {
	s := r.search
	o := r.options
	limit := int(current.workShare * float64(r.evaluations))
	if o.Evaluations > 0 && limit == 0 {
		return false
	}
	// The empty plan keeps the derivations that start blocks in the sample.
	references := [][]float64{s.base}
	if plan := start.listMeasures(); len(plan) > 0 {
		references = append(references, s.ApplyPlan(plan))
	}
	model := risk.NewImportanceSample(s.Graph, s.markUncertain(), references, current.sampleCount, sim.NewStream(o.Seed, "plan derivations", r.roundCount))
	if o.Evaluations == 0 {
		o.Effort = cmp.Or(o.Effort, 1) * importanceEffort * current.workShare
		limit = r.solver.computeEvaluationLimit(model, o)
	}
	if o.Progress != nil {
		firstCount := s.evaluationCount
		completedShare := r.completedShare
		s.progress = func(count int) {
			o.Progress(completedShare + current.workShare*float64(count-firstCount)/float64(limit))
		}
	}
	r.roundCount++
	r.completedShare += current.workShare
	s.restartFrom(start, model, limit)
	return true
}
