package plan

import (
	"cmp"
	"math"

	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/sim"
)

// A Method is a search algorithm.
type Method string

// The methods of [Solve].
const (
	Hybrid Method = "hybrid" // QLPSO with cuts and local search
	QLPSO  Method = "qlpso"  // the paper's algorithm
	PSO    Method = "pso"
	Greedy Method = "greedy"
	Exact  Method = "exact" // branch and bound
)

// Methods lists all methods, the default first.
var Methods = []Method{Hybrid, QLPSO, PSO, Greedy, Exact}

// The default evaluation limit is proportional to the number of measures, and capped
// by a total work in the unit of [risk.Model].
const (
	evaluationsPerMeasure = 3000
	minEvaluations        = 200
	searchWork            = 2e9
	proofWork             = 30e9
)

// With the default evaluation limit and at most maxProofMeasures measures, Hybrid ends
// with a branch and bound that gets 1/proofWorkDivisor of the evaluations of Exact.
const (
	maxProofMeasures = 60
	proofWorkDivisor = 20
)

// MaxEvaluations is the maximum of Options.Evaluations.
const MaxEvaluations = 1_000_000_000

const (
	// searchSamples is the sample count of the crude Monte Carlo model.
	searchSamples = 2048
	// maxExactWorkRatio bounds the work of an exact model, relative to the sampled one.
	maxExactWorkRatio = 4
	// selectionError is the half-width with which the last best plans are compared again.
	selectionError = 0.006
)

// Options are the parameters of a search. The zero value selects the defaults.
type Options struct {
	Method      Method
	Steering    Steering // for Hybrid and QLPSO
	Seed        uint64
	Evaluations int     // maximum number of objective evaluations
	Effort      float64 // scales the default of Evaluations; 0 means 1
	// Progress, if not nil, is called periodically with the completed fraction of a search.
	Progress func(fraction float64)
}

// A Result is a plan with its assessment.
type Result struct {
	Plan []int // sorted indexes into the problem's measures
	Cost float64
	// After is the assessment under the plan. If it is sampled, its samples are
	// independent of those that selected the plan.
	After       risk.Assessment
	Objective   float64
	Proved      bool // no feasible plan has a lower objective
	Evaluations int
	Steps       []Step // with the objectives that the search's model gave
}

// A Solver is a problem with its compiled models, for one or more searches. It is not
// safe for concurrent use.
type Solver struct {
	problem Problem
	options Options
	reduced reduction
	model   risk.Model    // of the reduced problem
	diagram *risk.Diagram // of the reduced problem; nil beyond the step limit
}

// NewSolver selects the exact or the sampled model. The required measures of p must not
// exclude each other; see [Problem.CheckRequired].
func NewSolver(p Problem, o Options) *Solver {
	o.Method = cmp.Or(o.Method, Hybrid)
	o.Steering = cmp.Or(o.Steering, Learned)
	s := &Solver{problem: p, options: o, reduced: reduceProblem(p)}
	uncertain := s.reduced.markUncertain()
	steps := risk.DefaultStepLimit
	if o.Method == Exact {
		steps = risk.MaxStepLimit
	}
	s.model = risk.NewSample(s.reduced.Graph, uncertain, searchSamples, sim.NewStream(o.Seed, "plan samples", 0))
	s.diagram = risk.CompileDiagram(s.reduced.Graph, uncertain, steps)
	if s.diagram != nil && (o.Method == Exact || s.diagram.EstimateWork() <= maxExactWorkRatio*s.model.EstimateWork()) {
		s.model = s.diagram
	}
	return s
}

// IsSampled reports whether plans are compared on samples, which rules out a proof.
func (s *Solver) IsSampled() bool {
	_, sampled := s.model.(*risk.Sample)
	return sampled
}

// Solve returns the best plan that o.Method finds. It contains the required measures,
// and no others if the budget allows none.
func Solve(p Problem, o Options) Result { return NewSolver(p, o).Solve() }

// Solve searches within the problem's budget.
func (s *Solver) Solve() Result { return s.assessResult(s.runSearch(s.problem.Budget, s.options)) }

// Assess returns the assessment under plan, on samples that no search has used.
func (s *Solver) Assess(plan []int) risk.Assessment {
	g := s.problem.Graph
	local := s.problem.ApplyPlan(plan)
	if s.diagram != nil && s.reduced.Graph == g && len(s.reduced.Measures) == len(s.problem.Measures) {
		return s.diagram.Assess(g, local)
	}
	return risk.EstimateRisk(g, local, 0, s.options.Seed)
}

// ScorePlan returns the result for a given plan, without a search.
func (s *Solver) ScorePlan(plan []int) Result { return s.assessResult(Result{Plan: plan}) }

// assessResult sets the Cost, After and Objective of r from r.Plan.
func (s *Solver) assessResult(r Result) Result {
	r.Cost = s.problem.SumCosts(r.Plan)
	r.After = s.Assess(r.Plan)
	r.Objective = s.problem.ComputeObjective(r.After.Risk, r.Cost)
	return r
}

// computeEvaluationLimit returns the limit for a search with model.
func (s *Solver) computeEvaluationLimit(model risk.Model, o Options) int {
	measureCount := len(s.reduced.Measures)
	work := float64(model.EstimateWork() + 2*len(s.problem.Graph.Nodes) + 4*measureCount)
	limit := min(searchWork/work, float64(evaluationsPerMeasure*measureCount))
	if o.Method == Exact {
		limit = proofWork / (work + 100*float64(measureCount))
	}
	return cmp.Or(o.Evaluations, max(int(limit*cmp.Or(o.Effort, 1)), minEvaluations))
}

// startSearch returns a search of the reduced problem. budget includes the required measures.
func (s *Solver) startSearch(budget float64, o Options) *search {
	p := s.reduced.Problem
	p.Budget = budget - s.problem.SumCosts(s.reduced.required)
	limit := s.computeEvaluationLimit(s.model, o)
	search := newSearch(p, s.model, limit, o.Seed)
	if o.Progress != nil {
		search.progress = func(count int) { o.Progress(min(float64(count)/float64(limit), 1)) }
	}
	return search
}

// runSearch returns a result that assessResult has not yet completed.
func (s *Solver) runSearch(budget float64, o Options) Result {
	search := s.startSearch(budget, o)
	proved, greedy := s.runMethod(search, o)
	best := search.best
	switch {
	case proved || !s.IsSampled():
	case search.needsImportanceSampling && search.evaluationCount < cmp.Or(o.Evaluations, math.MaxInt):
		best = s.runImportanceSearch(search, o)
	default:
		best = s.selectOnFreshSamples(append(search.recentBest, greedy), selectionError)
	}
	requiredTerm := s.problem.ComputeObjective(0, s.problem.SumCosts(s.reduced.required))
	for i := range search.steps {
		search.steps[i].Objective += requiredTerm
	}
	return Result{Plan: s.reduced.expandPlan(best.listMeasures()), Proved: proved, Evaluations: search.evaluationCount, Steps: search.steps}
}

// runMethod runs o.Method on search. greedy is the result of runHybrid, or nil.
func (s *Solver) runMethod(search *search, o Options) (proved bool, greedy *candidate) {
	switch {
	case search.CheckBudget() != nil:
		proved = true
	case (o.Method == Hybrid || o.Method == Exact) && search.selectAllIfOptimal():
		proved = true
	case o.Method == Hybrid:
		greedy = search.runHybrid(o.Steering)
		if o.Evaluations == 0 && len(search.Measures) <= maxProofMeasures && !s.IsSampled() {
			o.Method = Exact
			search.evaluationLimit += s.computeEvaluationLimit(s.model, o) / proofWorkDivisor
			proved = search.runBranchAndBound()
		}
	case o.Method == QLPSO:
		search.runSwarm(o.Steering)
	case o.Method == PSO:
		search.runSwarm(Fixed)
	case o.Method == Greedy:
		search.runGreedy()
	case o.Method == Exact:
		// A good incumbent prunes most of the tree.
		search.runWithLimit(min(search.evaluationLimit/10, evaluationsPerMeasure*len(search.Measures)), func() { search.runHybrid(Learned) })
		proved = search.runBranchAndBound() && !s.IsSampled()
	}
	return proved, greedy
}

// selectOnFreshSamples returns the best of the non-nil candidates on independent
// samples, because the minimum over a long search is biased by its sampling noise.
func (s *Solver) selectOnFreshSamples(candidates []*candidate, halfWidth float64) (best *candidate) {
	if len(candidates) == 1 {
		return candidates[0]
	}
	random := sim.NewStream(s.options.Seed, "plan run-off", 0)
	seed := random.Uint64()
	p := s.reduced.Problem
	bestObjective := math.Inf(1)
	seen := map[uint64]bool{}
	for _, c := range candidates {
		if c == nil || seen[c.hash] {
			continue
		}
		seen[c.hash] = true
		local := p.ApplyPlan(c.listMeasures())
		var a risk.Assessment
		if s.diagram != nil {
			a = s.diagram.Assess(p.Graph, local)
		} else {
			a = risk.SampleRisk(p.Graph, local, halfWidth, seed)
		}
		if objective := p.ComputeObjective(a.Risk, c.cost.toFloat()); objective <= bestObjective {
			best = c
			bestObjective = objective
		}
	}
	return best
}
