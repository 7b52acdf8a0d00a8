package solve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/sim"
)

// Options configure a search. Equal options give equal results.
type Options struct {
	Parameters
	Seed uint64
	// MaxEvaluations limits the total number of evaluations, and MaxStallEvaluations the
	// number since the last improvement. Zero means no limit, but if both are zero, default
	// limits apply. [Priced] can prove infeasibility, so it ignores MaxStallEvaluations
	// until it has a feasible plan.
	MaxEvaluations, MaxStallEvaluations int
	// Pheromone is the result of earlier searches. It is not modified.
	Pheromone Pheromone
}

// The default limits.
const (
	pricedEvaluationLimit = 2_200_000 // after the first feasible plan
	convergedStallLimit   = 100_000   // for Priced, once annealing reaches the best plan repeatedly
	baseStallLimit        = 20_000    // enough for HiCoACR and the baselines to converge
)

// The errors of a search that returns no plan.
var (
	ErrInfeasible = errors.New("proved infeasible")
	ErrNotFound   = errors.New("no feasible plan found")
)

// A Result is the best plan that a search found.
type Result struct {
	Plan problem.Plan // feasible, or nil
	problem.Score
	// Bound is an upper bound on the efficiency of every feasible plan. Only [Priced]
	// computes one below 1; see [SearchWithBound] for the other methods.
	Bound        float64
	Evaluations  int
	Improvements []Improvement // one for each new best feasible plan
	Pheromone    Pheromone     // Options.Pheromone, updated with this search
}

// IsProved reports whether no plan exceeds the efficiency of r.Plan by more than 1e-8.
func (r *Result) IsProved() bool { return r.Plan != nil && r.Bound <= r.Efficiency }

// ComputeGap returns (Bound - Efficiency) / Bound, which is 0 for a proved plan.
func (r *Result) ComputeGap() float64 {
	if r.IsProved() {
		return 0
	}
	return (r.Bound - r.Efficiency) / r.Bound
}

// setBound sets r.Bound to bound, or to r.Efficiency if bound is within the optimality
// tolerance of it.
func (r *Result) setBound(bound float64) {
	r.Bound = bound
	if math.Abs(bound-r.Efficiency) <= optimalityTolerance {
		r.Bound = r.Efficiency
	}
}

// An Improvement is a point of the convergence curve.
type Improvement struct {
	Evaluation int
	Efficiency float64
}

// Solve searches for the most efficient plan. If it finds no feasible plan, the error
// wraps [ErrInfeasible] or [ErrNotFound] and names violated constraints, and the result
// has only Bound, Evaluations and the unchanged Pheromone. If ctx is cancelled, it
// returns the best plan so far.
func Solve(ctx context.Context, p *problem.Problem, options Options) (Result, error) {
	result := Result{Pheromone: options.Pheromone}
	if err := p.CheckFeasibility(); err != nil {
		return result, fmt.Errorf("%w: %w", ErrInfeasible, err)
	}
	s := newSearch(ctx, p, options)
	switch options.Method {
	case Priced:
		s.runPriced()
	case HiCoACR, ACO:
		s.runColonies()
	case Cuckoo:
		s.runCuckooSearch()
	case QLearning:
		s.runQLearning()
	case Walk:
		s.runWalk()
	default:
		return result, fmt.Errorf("unknown method %q", options.Method)
	}
	result.Evaluations = s.evaluationCount
	result.Bound = max(1-s.lossBound, 0)
	plan := s.best.toPlan()
	score := p.Evaluate(plan)
	if violations := formatViolations(score.Violations); violations != "" && s.isProvedInfeasible() {
		return result, fmt.Errorf("%w: the nearest plan found exceeds %s", ErrInfeasible, violations)
	} else if violations != "" {
		return result, fmt.Errorf("%w by evaluation %d, but one may exist: the nearest exceeds %s", ErrNotFound, s.evaluationCount, violations)
	}
	result.Plan = plan
	result.Score = score
	result.Improvements = s.improvements
	if !s.best.isFeasible() { // only by rounding to the grid, so the bound does not cover the plan
		result.Improvements = []Improvement{{s.bestEvaluation, score.Efficiency}}
		result.Bound = 1
	}
	result.setBound(result.Bound)
	if options.Method != Walk {
		result.Pheromone = s.transfer.updatePheromone(options.Pheromone, &s.best)
	}
	return result, nil
}

// SearchWithBound is [Solve], but gives the methods other than [Priced] the bound, or
// the proof of infeasibility, of a short additional search with Priced.
func SearchWithBound(ctx context.Context, p *problem.Problem, options Options) (Result, error) {
	result, err := Solve(ctx, p, options)
	if options.Method == Priced || err != nil && !errors.Is(err, ErrNotFound) {
		return result, err
	}
	reference, referenceErr := Solve(ctx, p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: convergedStallLimit})
	if err == nil {
		result.setBound(reference.Bound)
	} else if errors.Is(referenceErr, ErrInfeasible) {
		err = referenceErr
	}
	return result, err
}

func formatViolations(violations []problem.Violation) string {
	const maxListed = 5
	var parts []string
	for _, v := range violations[:min(len(violations), maxListed)] {
		parts = append(parts, v.String())
	}
	if len(violations) > maxListed {
		parts = append(parts, fmt.Sprint(len(violations)-maxListed, " more"))
	}
	return strings.Join(parts, " and ")
}

// A search is the state common to all methods: a working solution, the best
// solution and the evaluation count. Every method evaluates at least one plan.
type search struct {
	*workingSolution
	Options
	ctx      context.Context
	random   sim.Stream
	transfer transferState

	best            solution
	bestEvaluation  int // the value of evaluationCount when best was found
	improvements    []Improvement
	evaluationCount int
	lossBound       float64 // a lower bound on the loss of every feasible plan
	// infeasibleStallLimit replaces MaxStallEvaluations while best is infeasible.
	infeasibleStallLimit int
	hasDefaultLimits     bool
	done                 bool
}

func newSearch(ctx context.Context, p *problem.Problem, options Options) *search {
	m := newModel(p)
	s := &search{
		workingSolution:  newWorkingSolution(m),
		Options:          options,
		ctx:              ctx,
		random:           sim.NewStream(options.Seed, "reconfigure", 0),
		transfer:         newTransferState(m, options.Pheromone),
		best:             solution{loss: math.Inf(1)},
		hasDefaultLimits: options.MaxEvaluations == 0 && options.MaxStallEvaluations == 0,
	}
	stallLimit := baseStallLimit
	if options.Method == Priced {
		stallLimit = pricedEvaluationLimit
	}
	if s.hasDefaultLimits {
		s.MaxStallEvaluations = stallLimit
	}
	if options.Method != Priced && options.MaxStallEvaluations > 0 {
		s.infeasibleStallLimit = options.MaxStallEvaluations
	} else if options.MaxEvaluations == 0 {
		s.infeasibleStallLimit = 5 * stallLimit
	}
	return s
}

func (s *search) isProvedInfeasible() bool {
	return !s.best.isFeasible() && s.lossBound >= infeasibleLoss-optimalityTolerance
}

// evaluateSolution updates the loss of the working solution, stores it if it is the
// best so far (equation 17), and returns the length of its critical path.
func (s *search) evaluateSolution() (makespan float64) {
	makespan = s.updateLoss()
	if s.loss < s.best.loss {
		s.best.copyFrom(&s.solution)
		s.bestEvaluation = s.evaluationCount + 1
		if s.isFeasible() {
			s.improvements = append(s.improvements, Improvement{s.bestEvaluation, math.Round(max(1-s.loss, 0)*1e9) / 1e9})
		}
	}
	s.countEvaluation()
	return makespan
}

// countEvaluation increments evaluationCount and updates done.
func (s *search) countEvaluation() {
	const contextPollInterval = 32
	s.evaluationCount++
	stallLimit := s.MaxStallEvaluations
	if !s.best.isFeasible() {
		stallLimit = s.infeasibleStallLimit
	}
	s.done = s.evaluationCount == s.MaxEvaluations ||
		stallLimit > 0 && s.evaluationCount-s.bestEvaluation >= stallLimit ||
		s.evaluationCount%contextPollInterval == 0 && s.ctx.Err() != nil
}

// workPerEvaluation arithmetic operations of tabu search or of branch and bound count
// as one evaluation. They take about as long as one annealing move.
const workPerEvaluation = 450

// countWork counts work as evaluations, and returns the remainder.
func (s *search) countWork(work int) int {
	for ; work >= workPerEvaluation && !s.done; work -= workPerEvaluation {
		s.countEvaluation()
	}
	return work
}

func (s *search) sampleBernoulli(probability float64) bool { return s.random.Float64() < probability }

func (s *search) shuffleSteps(steps []int) {
	for i := 1; i < len(steps); i++ {
		j := s.random.IntN(i + 1)
		steps[i], steps[j] = steps[j], steps[i]
	}
}

// sampleWeighted returns an index with probability proportional to its weight. At
// least one weight must be positive.
func (s *search) sampleWeighted(weights []float64) (index int) {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	remaining := float64(sum * s.random.Float64())
	for i, weight := range weights {
		if weight > 0 {
			index = i
			remaining -= weight
			if remaining < 0 {
				break
			}
		}
	}
	return index
}

// roundMantissa rounds x to 24 mantissa bits. It is applied to results of functions
// such as math.Pow, whose low bits differ between CPUs.
func roundMantissa(x float64) float64 {
	const unit = 1 << 28
	return math.Float64frombits((math.Float64bits(x) + unit/2) &^ (unit - 1))
}
