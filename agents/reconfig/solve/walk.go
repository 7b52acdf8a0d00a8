package solve

// runWalk is Algorithm 1 of the paper: one pass through the protocol in topological
// order, which selects each option and resource by the stored pheromone. It takes the
// maximum weight at each decision, and neither searches nor deposits pheromone.
func (s *search) runWalk() {
	s.Explorer.GreedyProbability = 1
	s.Worker.GreedyProbability = 1
	c := newColonies(s)
	h := s.newLossHeuristic()
	s.buildInOrder(func(choice int) int { return c.selectOption(h, choice, true) }, func(step int) {
		if s.isInFlow(step) {
			s.assignResource(step, c.selectResource(h, step, true))
		}
	})
	s.evaluateSolution()
}
