package solve

import (
	"cmp"
	"math"
)

// A share is the number of evaluations of a component in one round, relative to that
// of annealing. Which component is best depends on the problem, so the shares adapt.
type share float64

// adaptShare raises s after a success, and lowers it after a failure.
func (s *share) adaptShare(isSuccess bool, minShare, maxShare share) {
	if isSuccess {
		*s = min(*s*2, maxShare)
	} else {
		*s = max(*s/1.25, minShare)
	}
}

// computeBudget limits the result so that large problems still have many rounds.
func (s share) computeBudget(annealingEvaluations int) int {
	return int(float64(s) * float64(min(annealingEvaluations, max(20_000, annealingEvaluations/4))))
}

// minStallLimitForTree is the stall limit below which a search would end before branch
// and bound can improve on a feasible plan.
const minStallLimitForTree = 5000

// runRound applies each component to level: ants, annealing, tabu search, branch and
// bound, and large neighborhood search.
func (p *pricedSearch) runRound(level *securityLevel, h *lagrangianHeuristic) {
	level.roundCount++
	// Annealing takes time quadratic in the number of steps, and the relaxation of a
	// large problem is often nearly integral. A small budget is better spent on annealing.
	if level.roundCount == 1 && len(p.Steps) > 100 && (p.hasDefaultLimits || !p.best.isFeasible()) {
		p.startTree(level, h)
		if p.done || p.computeGap(level) <= 0 {
			return
		}
	}
	start := p.evaluationCount
	p.constructSolutions(h.heuristic)
	p.annealer.refineSolution(h, level.roundCount)
	p.depositPheromone()
	annealingEvaluations := p.evaluationCount - start
	p.countConfirmations()
	if len(p.Devices) > 0 && level.roundCount > 1 && !p.done && !p.hasConverged() {
		p.runTabuSearch(level, h, annealingEvaluations)
	}

	if p.best.isFeasible() && p.MaxStallEvaluations > 0 && p.MaxStallEvaluations < minStallLimitForTree {
		return
	}
	// A level that was too large is retried whenever its round count has doubled.
	if level.tree == nil && level.roundCount&(level.roundCount-1) == 0 && !p.done {
		level.tree = p.buildTree(level, h)
	}
	t := level.tree
	if t == nil {
		return
	}
	if !p.best.isFeasible() {
		p.treeShare = max(p.treeShare, 5) // only the tree can prove infeasibility
	}
	previousGap := p.computeGap(level)
	t.searchTree(p.treeShare.computeBudget(annealingEvaluations))
	p.raiseBound(level, t.getBound())
	isClosing := p.computeGap(level) < float64(1-min(0.05*p.treeShare, 0.15))*previousGap
	p.treeShare.adaptShare(isClosing || p.hasConverged(), 0.5, 16)
	p.updateTermination()
	if p.best.isFeasible() && !p.hasConverged() {
		// A new best plan, from any component, has unexplored neighborhoods.
		p.neighborhoodShare.adaptShare(p.best.loss < p.neighborhoodLoss, 0.7, 8)
		p.neighborhoodLoss = p.best.loss
		t.searchNeighborhoods(p.neighborhoodShare.computeBudget(annealingEvaluations))
	}
}

// startTree builds the tree of level and, if that takes a small part of the default
// budget, solves its root and searches near that solution.
func (p *pricedSearch) startTree(level *securityLevel, h *lagrangianHeuristic) {
	level.tree = p.buildTree(level, h)
	t := level.tree
	// The root takes about one pivot per row, each of which reads all columns.
	if t == nil || p.evaluationCount+len(t.rows)*(len(t.columns)/25) > pricedEvaluationLimit/4 {
		return
	}
	for !t.isRootSolved && len(t.frontier.queue) > 0 && !p.done {
		t.searchTree(1)
	}
	for range 3 {
		t.searchNeighborhood(coreSteps)
	}
	t.searchTree(100 * len(p.Steps))
	p.raiseBound(level, t.getBound())
	p.updateTermination()
}

// runTabuSearch continues from the annealed solution. It counts as a success if it
// closes a fifth of that solution's gap, or reduces its violation.
func (p *pricedSearch) runTabuSearch(level *securityLevel, h *lagrangianHeuristic, annealingEvaluations int) {
	target := p.loss
	if p.isFeasible() {
		target -= (p.loss - level.securityLoss - level.bound) / 5
	}
	var weights [len(tabuSchedules)]float64
	for i, rating := range p.scheduleRatings {
		weights[i] = math.Ldexp(1, rating)
	}
	schedule := p.sampleWeighted(weights[:])
	loss := newTabuSearch(p.search, h.heuristic, level, tabuSchedules[schedule]).refineSolution(p.tabuShare.computeBudget(annealingEvaluations))
	if rating := &p.scheduleRatings[schedule]; loss < p.meanTabuLoss {
		*rating = min(*rating+1, 2)
	} else {
		*rating = max(*rating-1, -3)
	}
	p.meanTabuLoss = (loss + min(cmp.Or(p.meanTabuLoss, loss), infeasibleLoss)) / 2
	p.tabuShare.adaptShare(loss < target, 0.2, 12)
}

// countConfirmations records whether annealing has just reached the best loss.
func (p *pricedSearch) countConfirmations() {
	if p.best.loss < p.confirmedLoss-optimalityTolerance || p.confirmationCount == 0 {
		p.confirmedLoss = p.best.loss
		p.confirmationCount = 0
	}
	if p.isFeasible() && p.loss <= p.confirmedLoss+optimalityTolerance {
		p.confirmationCount++
	}
}

// hasConverged reports whether annealing reaches the best plan repeatedly. That plan is
// then probably optimal, and the remaining evaluations go to the proof.
func (p *pricedSearch) hasConverged() bool {
	return p.confirmationCount >= 3 && p.best.loss >= p.confirmedLoss-optimalityTolerance
}

// updateTermination sets p.lossBound, and frees the trees of pruned levels. Under the
// default limits, it shortens a search that has converged or has a negligible gap.
func (p *pricedSearch) updateTermination() {
	const negligibleGap = 1e-4
	p.lossBound = min(p.best.loss, infeasibleLoss)
	for i := range p.levels {
		level := &p.levels[i]
		p.lossBound = min(p.lossBound, level.securityLoss+level.bound)
		if p.computeGap(level) <= 0 {
			level.tree = nil
		}
	}
	if !p.hasDefaultLimits {
		return
	}
	p.MaxStallEvaluations = pricedEvaluationLimit
	if p.hasConverged() {
		p.MaxStallEvaluations = convergedStallLimit
	}
	if p.best.isFeasible() && p.MaxEvaluations == 0 {
		p.MaxEvaluations = p.evaluationCount + pricedEvaluationLimit
	}
	// The minimum lets small problems finish their proof.
	if p.evaluationCount >= convergedStallLimit/2 && p.best.loss-p.lossBound < negligibleGap*(1-p.best.loss) {
		p.done = true
	}
}
