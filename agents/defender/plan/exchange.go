package plan

// improveByExchanges is a local search from the feasible plan p. A move forces one measure
// in or out, and repairs the plan. It ends at a local optimum or the evaluation limit.
func (h hybrid) improveByExchanges(p *candidate) {
	h.invalidateEstimates()
	h.pruneToBudget(p, nil)
	h.addGreedily(p)
	objective := h.evaluateCandidate(p)
	for improved := true; improved; {
		improved = false
		for _, m := range h.rankExchanges(p, objective) {
			if h.isExhausted() {
				return
			}
			next := p.clone()
			if p.selected[m] {
				h.toggleMeasure(next, m)
				h.gainEstimates[m] = 0
			} else {
				h.addMeasures(next, []int{m})
				h.pruneToBudget(next, []int{m})
			}
			h.addGreedily(next)
			if nextObjective := h.evaluateCandidate(next); h.isFeasible(next) && isImprovement(nextObjective, objective) {
				p = next
				objective = nextObjective
				improved = true
			}
		}
	}
}

// rankExchanges returns the affordable measures by descending gain per cost of toggling
// them in p, which has the given objective.
func (h hybrid) rankExchanges(p *candidate, objective float64) []int {
	var scored []scoredMeasure
	for m, cost := range h.costs {
		if cost > h.maxCost || h.isExhausted() {
			continue
		}
		toggled := h.evaluateToggled(p, m)
		if !p.selected[m] {
			h.gainEstimates[m] = h.computeGainPerCost(m, objective, toggled)
		}
		scored = append(scored, scoredMeasure{m, h.divideByCost(objective-toggled, m)})
	}
	return rankMeasures(scored)
}
