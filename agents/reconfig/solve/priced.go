package solve

import (
	"cmp"
	"math"
	"slices"
)

// The subgradient step size decays to 1% over the iterations.
const (
	subgradientIterations = 100
	subgradientDecay      = 0.955
)

// A securityLevel is the subproblem that excludes all resources below one security
// value. A plan's security is a minimum over its steps, so a move that changes one
// step rarely raises it; the priced method searches each level separately instead.
type securityLevel struct {
	securityLoss float64
	bound        float64      // on the loss without its security term, for plans of this level
	multipliers  *multipliers // nil until the level is first searched
	tree         *tree        // nil until then, or if the level is too large
	roundCount   int
}

// A pricedSearch is HiCoACR with Lagrangian costs as its heuristic and simulated
// annealing as its refinement. Each round also continues a branch-and-bound search,
// which finds plans under tight constraints, and proves optimality or infeasibility.
type pricedSearch struct {
	*colonies
	lagrangian *lagrangianSolver
	annealer   *annealer
	levels     []securityLevel // by ascending security

	scheduleRatings  [len(tabuSchedules)]int // the log2 of each schedule's sampling weight
	meanTabuLoss     float64                 // an exponential moving average
	neighborhoodLoss float64                 // the best loss before the last neighborhood search

	// confirmationCount is the number of rounds whose annealing ended at confirmedLoss.
	confirmedLoss     float64
	confirmationCount int

	tabuShare, treeShare, neighborhoodShare share
}

func newPricedSearch(s *search) *pricedSearch {
	return &pricedSearch{
		colonies:          newColonies(s),
		lagrangian:        newLagrangianSolver(s.model),
		annealer:          newAnnealer(s),
		levels:            s.listSecurityLevels(),
		tabuShare:         2,
		treeShare:         2,
		neighborhoodShare: 1,
	}
}

func (s *search) runPriced() {
	p := newPricedSearch(s)
	// The subgradient step size needs an upper bound, so the first ants use no multipliers.
	p.constructSolutions(s.newLossHeuristic())
	for round := 0; !s.done; round++ {
		level := p.selectLevel(round)
		if level == nil {
			break
		}
		if h := p.prepareLevel(level); h != nil && !s.done {
			p.runRound(level, h)
		}
		p.updateTermination()
	}
	if s.isProvedInfeasible() && s.hasDefaultLimits {
		// Minimize the violation, so that the error names few constraints.
		s.infeasibleStallLimit = baseStallLimit
		s.runColonies()
	}
}

// buildTree returns nil if the relaxation of level is too large. A later round may
// have fewer candidates.
func (p *pricedSearch) buildTree(level *securityLevel, h *lagrangianHeuristic) *tree {
	const maxColumns = 200_000
	const maxInverseEntries = 10_000_000 // over all levels
	columnCount := 0
	for _, candidates := range h.candidates {
		columnCount += len(candidates.resources)
	}
	if columnCount > maxColumns {
		return nil
	}
	x := newRelaxation(p.model, h.candidates)
	entryCount := len(x.rows) * len(x.rows)
	for _, other := range p.levels {
		if other.tree != nil {
			entryCount += len(other.tree.rows) * len(other.tree.rows)
		}
	}
	if entryCount > maxInverseEntries {
		return nil
	}
	return newTree(p.search, x, level)
}

// raiseBound applies bound to level and to all higher levels, whose plans it contains.
func (p *pricedSearch) raiseBound(level *securityLevel, bound float64) {
	for i := range p.levels {
		if other := &p.levels[i]; other.securityLoss <= level.securityLoss {
			other.bound = max(other.bound, bound)
		}
	}
}

func (m *model) listSecurityLevels() (levels []securityLevel) {
	var losses []float64
	for step, eligible := range m.eligible {
		if m.representative[step] == step {
			for _, r := range eligible {
				losses = append(losses, r.securityLoss)
			}
		}
	}
	slices.Sort(losses)
	for _, loss := range slices.Backward(slices.Compact(losses)) {
		levels = append(levels, securityLevel{securityLoss: loss})
	}
	return levels
}

// computeGap returns the maximum by which a plan of level can improve on the best loss.
func (p *pricedSearch) computeGap(level *securityLevel) float64 {
	return min(p.best.loss, infeasibleLoss) - level.securityLoss - level.bound - 0.75*optimalityTolerance
}

// selectLevel allocates rounds to the levels in proportion to their gaps. It returns
// nil if no gap is positive, which proves the best plan optimal.
func (p *pricedSearch) selectLevel(round int) *securityLevel {
	if round == 0 {
		return &p.levels[0]
	}
	selected := -1
	maxPriority := 0.0
	for i := range p.levels {
		if priority := p.computeGap(&p.levels[i]) / float64(1+p.levels[i].roundCount); priority > maxPriority {
			selected = i
			maxPriority = priority
			if !p.best.isFeasible() {
				break // the lowest open level contains the plans of all others
			}
		}
	}
	if selected < 0 {
		return nil
	}
	// A level's bound is valid for all higher levels, so bisecting from the nearest
	// lower level with multipliers can prune many at once.
	lower := selected
	for p.levels[lower].multipliers == nil {
		lower--
	}
	return &p.levels[(lower+selected+1)/2]
}

// optimizeMultipliers sets the multipliers and the bound of level. Each subgradient
// iteration counts as one evaluation.
func (p *pricedSearch) optimizeMultipliers(level *securityLevel) {
	l := p.lagrangian
	level.multipliers = newMultipliers(p.model)
	l.copyMultipliers(level.multipliers)
	maxBound := math.Inf(-1)
	stepScale := 1.0
	for iteration := 0; iteration < subgradientIterations && !p.done; iteration++ {
		bound := l.solveRelaxation()
		p.countEvaluation()
		if bound > maxBound {
			maxBound = bound
			p.raiseBound(level, bound)
			level.multipliers.copyMultipliers(l.multipliers)
		}
		if p.computeGap(level) <= 0 {
			break
		}
		// With a target slightly above the best loss, the bound can reach that loss.
		target := float64(1.02 * (min(p.best.loss, 1) - level.securityLoss))
		l.updateMultipliers(stepScale*(target-bound), iteration)
		stepScale *= subgradientDecay
	}
}

// A lagrangianHeuristic is a heuristic whose candidates are sorted by Lagrangian cost.
type lagrangianHeuristic struct {
	*heuristic
	costs [][]float64 // for each step and each of its candidates
}

// prepareLevel optimizes the multipliers of level if it has none, and returns its
// heuristic, or nil if its bound prunes it.
func (p *pricedSearch) prepareLevel(level *securityLevel) *lagrangianHeuristic {
	p.lagrangian.candidates = p.listCandidates(level.securityLoss)
	if level.multipliers == nil {
		p.optimizeMultipliers(level)
	}
	if p.computeGap(level) <= 0 {
		return nil
	}
	return p.newLagrangianHeuristic(level)
}

// newLagrangianHeuristic sorts the candidates of level by Lagrangian cost. It omits
// those whose reduced cost exceeds the gap between the bound and the best loss.
func (p *pricedSearch) newLagrangianHeuristic(level *securityLevel) *lagrangianHeuristic {
	l := p.lagrangian
	l.copyMultipliers(level.multipliers)
	gap := p.best.loss - level.securityLoss - l.solveRelaxation()
	if !p.best.isFeasible() {
		gap = math.Inf(1)
	}
	h := &lagrangianHeuristic{heuristic: new(heuristic)}
	for step, candidates := range l.candidates {
		timeCost := l.computeTimeCost(p.model, step)
		computeCost := func(r *resource) float64 { return l.baseCosts[r.index] + float64(timeCost*r.time) }
		kept := slices.DeleteFunc(slices.Clone(candidates), func(r *resource) bool { return computeCost(r)-l.minCosts[step] > gap })
		slices.SortFunc(kept, func(a, b *resource) int {
			return cmp.Or(cmp.Compare(computeCost(a), computeCost(b)), compareByLoss(a, b))
		})
		costs := make([]float64, len(kept))
		for i, r := range kept {
			costs[i] = computeCost(r)
		}
		h.candidates = append(h.candidates, candidateList{kept, computeHeuristicWeights(costs, p.Worker.Beta)})
		h.costs = append(h.costs, costs)
	}
	for _, options := range p.options {
		costs := make([]float64, len(options))
		for o := range options {
			costs[o] = l.sumMinCosts(options[o].steps)
		}
		h.optionWeights = append(h.optionWeights, computeHeuristicWeights(costs, p.Explorer.Beta))
	}
	return h
}
