package plan

// traceIterations is the maximum length of the result of [Solver.TraceSwarm].
const traceIterations = 100

// TraceSwarm runs the method PSO or QLPSO, and returns its best objective after each
// iteration: one curve of the paper's Fig. 10. On large graphs it runs fewer iterations.
func (s *Solver) TraceSwarm(method Method) []float64 {
	iterations := min(traceIterations, s.computeEvaluationLimit(s.model, Options{Effort: frontEffort})/swarmSize)
	steps := s.runSearch(s.problem.Budget, Options{Method: method, Steering: Learned, Seed: s.options.Seed, Evaluations: iterations * swarmSize}).Steps
	objectives := make([]float64, iterations)
	for i := range objectives {
		for len(steps) > 1 && steps[1].Evaluations <= (i+1)*swarmSize {
			steps = steps[1:]
		}
		objectives[i] = steps[0].Objective
	}
	return objectives
}
