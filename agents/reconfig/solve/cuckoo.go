package solve

// runCuckooSearch applies the paper's refinement to a population of random plans,
// without ants. Each round replaces the worst plan with a random one, which is the
// only way that the flow changes.
func (s *search) runCuckooSearch() {
	refiner := newRankSearch(s)
	nests := make([]solution, s.Nests)
	for i := 0; i < len(nests) && !s.done; i++ {
		s.sampleSolution(&nests[i])
	}
	for !s.done {
		var best, worst int
		for i := 0; i < len(nests) && !s.done; i++ {
			s.loadSolution(&nests[i])
			refiner.tryMove(&nests[i], nests)
			if nests[i].loss < nests[best].loss {
				best = i
			}
			if nests[i].loss > nests[worst].loss {
				worst = i
			}
		}
		s.transfer.recordSolution(&nests[best], 1)
		if worst != best && !s.done {
			s.sampleSolution(&nests[worst])
		}
	}
}

// sampleSolution evaluates a random plan, and stores it in nest.
func (s *search) sampleSolution(nest *solution) {
	var weights []float64
	for choice := range s.selected {
		weights = s.appendOptionPriors(weights[:0], choice)
		s.selected[choice] = s.sampleWeighted(weights)
	}
	s.clearAssignment()
	flow := s.appendFlow(nil, s.selected)
	s.shuffleSteps(flow)
	for _, step := range flow {
		weights = s.appendResourcePriors(weights[:0], step)
		s.assignResource(step, s.eligible[step][s.sampleWeighted(weights)])
	}
	s.evaluateSolution()
	nest.copyFrom(&s.solution)
}
