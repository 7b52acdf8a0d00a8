package solve

import (
	"math"
	"slices"
)

// minOptionTrail gives every option a positive selection probability.
const minOptionTrail = 0.01

// colonies holds the paper's Explorer and Worker ants and their two-level pheromone.
type colonies struct {
	*search
	trails       componentValues // tau
	trailWeights componentValues // tau^alpha
	ants         []solution      // of the last round
	previousLoss float64         // the best loss before this round, for equation 20

	// Reused buffers.
	flow    []int
	weights []float64
	votes   []float64 // for each resource; all 0 between uses
}

func newColonies(s *search) *colonies {
	c := &colonies{
		search:       s,
		trails:       newComponentValues(s.model, Pheromone{}),
		trailWeights: newComponentValues(s.model, Pheromone{}),
		ants:         make([]solution, max(s.Explorers, s.Workers, 1)),
		votes:        make([]float64, len(s.resources)),
	}
	for choice, options := range s.options {
		for o := range options {
			c.setOptionTrail(choice, o, s.transfer.getInitialOptionTrail(choice, o))
		}
	}
	for r := range s.resources {
		c.setResourceTrail(r, s.transfer.getInitialResourceTrail(r))
	}
	return c
}

func (c *colonies) setOptionTrail(choice, o int, trail float64) {
	c.trails.options[choice][o] = max(trail, minOptionTrail)
	c.trailWeights.options[choice][o] = computePower(c.trails.options[choice][o], c.Explorer.Alpha)
}

func (c *colonies) setResourceTrail(r int, trail float64) {
	trail = max(trail, c.transfer.getMinResourceTrail(r))
	if trail != c.trails.resources[r] {
		c.trails.resources[r] = trail
		c.trailWeights.resources[r] = computePower(trail, c.Worker.Alpha)
	}
}

// runColonies runs HiCoACR as published.
func (s *search) runColonies() {
	c := newColonies(s)
	h := s.newLossHeuristic()
	refiner := newRankSearch(s)
	for !s.done {
		c.constructSolutions(h)
		refiner.refineSolution(c.ants)
		c.depositPheromone()
	}
}

// constructSolutions runs one round of ants, and leaves the round's candidate in
// the working solution.
func (c *colonies) constructSolutions(h *heuristic) {
	c.previousLoss = c.best.loss
	bestAnt := 0
	for i := range c.ants {
		for choice := range c.selected {
			c.selected[choice] = c.selectOption(h, choice, i < c.Explorers)
		}
		c.assignFlow(h, i < c.Workers)
		c.evaluateSolution()
		if c.done {
			return
		}
		c.ants[i].copyFrom(&c.solution)
		if c.loss < c.ants[bestAnt].loss {
			bestAnt = i
		}
	}
	c.loadSolution(&c.ants[bestAnt])
	if c.Merge {
		c.mergeSolutions()
	}
}

// selectOption applies equations 7 and 8 to choice, or samples uniformly unless hasExplorer.
func (c *colonies) selectOption(h *heuristic, choice int, hasExplorer bool) int {
	c.weights = c.weights[:0]
	for o, weight := range h.optionWeights[choice] {
		c.weights = append(c.weights, weight*c.trailWeights.options[choice][o])
	}
	return c.applyRule(c.Explorer, hasExplorer)
}

// assignFlow assigns a resource to each step of the selected flow, in random order.
func (c *colonies) assignFlow(h *heuristic, hasWorker bool) {
	c.clearAssignment()
	c.flow = c.appendFlow(c.flow[:0], c.selected)
	c.shuffleSteps(c.flow)
	for _, step := range c.flow {
		r := c.selectResource(h, step, hasWorker)
		c.assignResource(step, r)
		if c.PickDeposit && hasWorker {
			c.setResourceTrail(r.index, float64((1-c.RhoR)*c.trails.resources[r.index])+c.W/r.loss)
		}
	}
}

// selectResource applies equations 9 and 10 to step, or samples uniformly unless
// hasWorker. It excludes resources that fail canAssign, unless all do.
func (c *colonies) selectResource(h *heuristic, step int, hasWorker bool) *resource {
	candidates := h.candidates[step]
	c.weights = c.weights[:0]
	for i, r := range candidates.resources {
		c.weights = append(c.weights, candidates.weights[i]*c.trailWeights.resources[r.index])
	}
	c.maskUnassignable(c.weights, step, candidates.resources)
	return candidates.resources[c.applyRule(c.Worker, hasWorker)]
}

// applyRule selects an index of c.weights by rule if hasAnt, and otherwise
// uniformly among the positive weights.
func (c *colonies) applyRule(rule Rule, hasAnt bool) int {
	if !hasAnt {
		for i, weight := range c.weights {
			if weight > 0 {
				c.weights[i] = 1
			}
		}
	} else if c.sampleBernoulli(rule.GreedyProbability) {
		return slices.Index(c.weights, slices.Max(c.weights))
	}
	return c.sampleWeighted(c.weights)
}

// mergeSolutions is equation 11. For each step it tries the resource with the most
// votes, where an ant's vote is 1/loss, and keeps it if the loss decreases.
func (c *colonies) mergeSolutions() {
	for step, current := range c.assignment {
		if current == nil || c.done {
			continue
		}
		winner := current
		for i := range c.ants {
			if r := c.ants[i].assignment[step]; r != nil {
				c.votes[r.index] += 1 / max(c.ants[i].loss, minDivisor)
				if c.votes[r.index] > c.votes[winner.index] {
					winner = r
				}
			}
		}
		for i := range c.ants {
			if r := c.ants[i].assignment[step]; r != nil {
				c.votes[r.index] = 0
			}
		}
		if previousLoss := c.loss; winner != current {
			c.assignResource(step, winner)
			c.evaluateSolution()
			if c.loss >= previousLoss {
				c.assignResource(step, current)
				c.loss = previousLoss
			}
		}
	}
}

// depositPheromone updates the trails with the working solution. It divides by loss
// where the paper divides by efficiency, which would reward worse plans.
func (c *colonies) depositPheromone() {
	loss := max(c.loss, minDivisor)
	gain := 0.0
	if !math.IsInf(c.previousLoss, 1) {
		gain = max(c.previousLoss-loss, 0) / loss // equation 20
	}
	for choice, o := range c.selected {
		nextTrail := 0.0
		if choice+1 < len(c.selected) {
			nextTrail = slices.Max(c.trails.options[choice+1])
		}
		retained := float64((1 - c.RhoF) * c.trails.options[choice][o])
		c.setOptionTrail(choice, o, retained+float64(c.RhoF*(gain+float64(c.Gamma1*nextTrail)))) // equation 19
	}

	for _, r := range c.assignment {
		if r != nil {
			c.votes[r.index] = c.W / loss
		}
	}
	for r, trail := range c.trails.resources {
		c.setResourceTrail(r, float64((1-c.RhoR)*trail)+c.votes[r]) // equation 21
	}
	clear(c.votes)
	c.transfer.recordSolution(&c.solution, 1)
}
