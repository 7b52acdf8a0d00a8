package solve

import (
	"math"
	"slices"
)

// These constants were tuned on the protocol instances and perturbed copies of them.
const (
	movesPerStep       = 100 // in a level's first round; round n has n times as many,
	maxRoundMultiplier = 4   // up to this factor

	// The temperature, as a fraction of the mean cost of a step.
	initialTemperature = 0.12
	finalTemperature   = 0.015

	// The penalty per unit of excess grows while the solution is infeasible and
	// decays while it is feasible, which keeps the search near the feasibility
	// boundary. Above maxPenalty it resets to minPenalty.
	minPenalty     = 0.01
	initialPenalty = 0.3
	maxPenalty     = 10
	penaltyGrowth  = 1.01

	switchProbability   = 0.25 // that a move switches an option
	unassignProbability = 0.3  // that it unassigns one more step, repeatedly
	ejectProbability    = 0.3  // that reassigning a step ejects others from a device,
	maxEjectionDepth    = 6    // for the first steps of a move
	ranksPerUnit        = 4    // candidate ranks per unit length of a Lévy flight
	bestFitCandidates   = 4    // candidates with free capacity that findBestFit compares
)

// An annealer is the refinement of the priced method: simulated annealing over
// ejection chains, with penalized constraint violations. A move switches an option
// or unassigns a step, assigns it a candidate whose rank is a Lévy flight, ejects
// steps from that device until it has capacity, and reassigns those steps.
type annealer struct {
	*search
	heuristic *lagrangianHeuristic
	levyRanks [1024]int // precomputed, since one sample costs nearly as much as a move
	penalty   float64

	// State of the last accepted solution.
	flow       []int
	isCritical []bool // one longest path
	accepted   struct{ makespan, cost, excess float64 }

	// State of the move in progress.
	undoLog    []undoEntry
	unassigned []int
	pathLength float64 // the current length of the path in isCritical
}

type undoEntry struct {
	step     int
	previous *resource
}

func newAnnealer(s *search) *annealer {
	a := &annealer{search: s, isCritical: make([]bool, len(s.Steps))}
	sampler := newStepSampler(s)
	for i := range a.levyRanks {
		a.levyRanks[i] = int(min(math.Abs(sampler.sampleStep())*ranksPerUnit, math.MaxInt32))
	}
	return a
}

// refineSolution anneals the working solution, and leaves in it the best solution
// visited. round counts the rounds of this security level, from 1.
func (a *annealer) refineSolution(h *lagrangianHeuristic, round int) {
	a.heuristic = h
	a.penalty = initialPenalty
	a.acceptSolution(a.updateLoss())
	var best solution
	best.copyFrom(&a.solution)
	moveCount := movesPerStep * len(a.flow) * min(round, maxRoundMultiplier)
	temperature := initialTemperature * min(a.accepted.cost, 1) / float64(len(a.flow))
	cooling := roundMantissa(math.Pow(finalTemperature/initialTemperature, 1/float64(moveCount)))
	for i := 0; i < moveCount && !a.done; i++ {
		if a.tryMove(temperature) && a.loss < best.loss {
			best.copyFrom(&a.solution)
		}
		temperature *= cooling
		if a.accepted.excess == 0 {
			a.penalty = max(a.penalty/penaltyGrowth, minPenalty)
		} else if a.penalty *= penaltyGrowth; a.penalty > maxPenalty {
			a.penalty = minPenalty
		}
	}
	a.loadSolution(&best)
}

// acceptSolution makes the working solution the origin of later moves. Its loss
// must be up to date.
func (a *annealer) acceptSolution(makespan float64) {
	a.flow = a.appendFlow(a.flow[:0], a.selected)
	a.markCriticalPath(a.isCritical, a.finishTimes, a.lastStep)
	a.accepted.makespan = makespan
	a.accepted.cost = a.computeTotalCost(makespan)
	a.accepted.excess = a.computeTotalExcess(makespan)
}

// computeDelta returns the penalized cost of the working solution, for a critical
// path of length makespan, minus that of the accepted solution.
func (a *annealer) computeDelta(makespan float64) float64 {
	return a.computeTotalCost(makespan) - a.accepted.cost + float64(a.penalty*(a.computeTotalExcess(makespan)-a.accepted.excess))
}

// tryMove applies a random move, and undoes it unless the Metropolis criterion accepts it.
func (a *annealer) tryMove(temperature float64) (accepted bool) {
	a.undoLog = a.undoLog[:0]
	a.unassigned = a.unassigned[:0]
	a.pathLength = a.accepted.makespan
	choice := -1
	previousOption := 0
	if len(a.selected) > 0 && a.sampleBernoulli(switchProbability) {
		choice = a.random.IntN(len(a.selected))
		previousOption = a.selected[choice]
		a.switchOption(choice)
	} else {
		a.unassignRandomStep()
	}
	for a.sampleBernoulli(unassignProbability) {
		a.unassignRandomStep()
	}
	a.reassignSteps()

	// pathLength is a lower bound on the makespan, which rejects most moves in constant time.
	if threshold := temperature * roundMantissa(a.random.Exp()); a.computeDelta(a.pathLength) > threshold {
		a.countEvaluation()
	} else if makespan := a.evaluateSolution(); a.computeDelta(makespan) <= threshold {
		a.acceptSolution(makespan)
		return true
	}
	for _, entry := range slices.Backward(a.undoLog) {
		a.assignResource(entry.step, entry.previous)
	}
	if choice >= 0 {
		a.selected[choice] = previousOption
	}
	return false
}

// assignWithUndo is assignResource, and also updates undoLog and pathLength.
func (a *annealer) assignWithUndo(step int, r *resource) {
	a.undoLog = append(a.undoLog, undoEntry{step, a.assignment[step]})
	previousDuration := a.durations[step]
	a.assignResource(step, r)
	if a.isCritical[step] {
		a.pathLength += a.durations[step] - previousDuration
	}
}

func (a *annealer) unassignStep(step int) {
	a.assignWithUndo(step, nil)
	a.unassigned = append(a.unassigned, step)
}

func (a *annealer) unassignRandomStep() {
	if step := a.flow[a.random.IntN(len(a.flow))]; a.assignment[step] != nil {
		a.unassignStep(step)
	}
}

// switchOption selects a random option of choice, and queues its steps for assignment.
func (a *annealer) switchOption(choice int) {
	options := a.options[choice]
	for _, step := range options[a.selected[choice]].steps {
		a.assignWithUndo(step, nil)
	}
	if o := a.random.IntN(len(options)); a.heuristic.optionWeights[choice][o] > 0 {
		a.selected[choice] = o
	}
	a.unassigned = append(a.unassigned, options[a.selected[choice]].steps...)
	a.shuffleSteps(a.unassigned)
}

func (a *annealer) reassignSteps() {
	multiplierWeight := a.random.Float64()
	for i := 0; i < len(a.unassigned); i++ { // assignWithEjection appends to it
		step := a.unassigned[i]
		if i == 0 || i < maxEjectionDepth && a.sampleBernoulli(ejectProbability) {
			candidates := a.heuristic.candidates[step].resources
			a.assignWithEjection(step, candidates[a.levyRanks[a.random.IntN(len(a.levyRanks))]%len(candidates)])
		} else {
			a.assignWithUndo(step, a.findBestFit(step, multiplierWeight))
		}
	}
}

// assignWithEjection assigns r to step, after unassigning other steps from r's
// device until it has capacity, and the tied steps that use another algorithm.
func (a *annealer) assignWithEjection(step int, r *resource) {
	for _, tied := range a.tiedSteps[step] {
		if other := a.assignment[tied]; other != nil && other.algorithm != r.algorithm {
			a.unassignStep(tied)
		}
	}
	if offset := a.random.IntN(len(a.flow)); !a.hasCapacityFor(r) && !a.ejectSteps(r, a.flow[offset:]) {
		a.ejectSteps(r, a.flow[:offset])
	}
	a.assignWithUndo(step, r)
}

// ejectSteps unassigns those of steps that use r's device, until it has capacity for r.
func (a *annealer) ejectSteps(r *resource, steps []int) (hasCapacity bool) {
	for _, step := range steps {
		if other := a.assignment[step]; other != nil && other.device == r.device {
			a.unassignStep(step)
			if a.hasCapacityFor(r) {
				return true
			}
		}
	}
	return false
}

// findBestFit returns the lowest-cost resource among the first candidates of step
// that pass canAssign. Multipliers overstate the cost of capacity that no other step
// uses, so multiplierWeight, in [0, 1), interpolates from plain to Lagrangian cost.
func (a *annealer) findBestFit(step int, multiplierWeight float64) *resource {
	var best *resource
	minCost := math.Inf(1)
	comparedCount := 0
	for i, r := range a.heuristic.candidates[step].resources {
		if !a.deviceUsages[r.device].hasCapacityFor(&r.deviceUsage) || a.countConflicts(step, r) > 0 { // canAssign, which is too large to inline
			continue
		}
		cost := r.cost
		if a.isCritical[step] {
			cost = a.computeCriticalCost(r)
		}
		cost += float64(multiplierWeight*(a.heuristic.costs[step][i]-cost)) + float64(a.penalty*a.limitUsage.sumExcessWith(&r.limitUsage))
		if cost < minCost {
			best = r
			minCost = cost
		}
		comparedCount++
		if comparedCount == bestFitCandidates {
			break
		}
	}
	if best == nil {
		return a.findMinViolation(step)
	}
	return best
}

// findMinViolation returns the candidate of step that adds the least violation of capacities and ties.
func (a *annealer) findMinViolation(step int) (best *resource) {
	minIncrease := math.Inf(1)
	for _, r := range a.heuristic.candidates[step].resources {
		increase := a.deviceUsages[r.device].sumExcessWith(&r.deviceUsage) - a.deviceExcesses[r.device] + float64(a.countConflicts(step, r))
		if increase < minIncrease {
			best = r
			minIncrease = increase
		}
	}
	return best
}
