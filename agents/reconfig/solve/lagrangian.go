package solve

import "math"

// multipliers are the Lagrange multipliers of the limits and capacities. With those
// constraints relaxed, each step is minimized independently, and the minimum is a
// lower bound on the loss of every feasible plan.
type multipliers struct {
	devices []usage
	limits  usage
	time    float64 // in addition to the weight of time
	// pathWeights distributes the cost of time over the steps. It is a convex
	// combination of paths, none of which is longer than the critical path.
	pathWeights []float64
}

func newMultipliers(m *model) *multipliers {
	return &multipliers{devices: make([]usage, len(m.Devices)+1), pathWeights: make([]float64, len(m.Steps))}
}

func (u *multipliers) copyMultipliers(source *multipliers) {
	copy(u.devices, source.devices)
	copy(u.pathWeights, source.pathWeights)
	u.limits = source.limits
	u.time = source.time
}

// computeBaseCost returns the Lagrangian cost of r without its time.
func (u *multipliers) computeBaseCost(r *resource) float64 {
	return r.cost + u.limits.dot(&r.limitUsage) + u.devices[r.device].dot(&r.deviceUsage)
}

// computeTimeCost returns the Lagrangian cost per unit of time in step.
func (u *multipliers) computeTimeCost(m *model, step int) float64 {
	return float64((m.timeWeight + u.time) * u.pathWeights[step])
}

// computeConstantTerm returns the product of the multipliers and the capacities.
func (u *multipliers) computeConstantTerm() float64 {
	capacities := usage{capacity, capacity, capacity, capacity}
	sum := float64(u.time*capacity) + u.limits.dot(&capacities)
	for d := range u.devices {
		sum += u.devices[d].dot(&capacities)
	}
	return sum
}

// A lagrangianSolver maximizes the Lagrangian bound by subgradient ascent.
type lagrangianSolver struct {
	*workingSolution
	*multipliers
	candidates [][]*resource // for each step

	baseCosts     []float64   // for each resource
	minimizers    []*resource // for each step, the candidate of minimum Lagrangian cost
	minCosts      []float64   // their costs
	meanDurations []float64
	isCritical    []bool
}

func newLagrangianSolver(m *model) *lagrangianSolver {
	stepCount := len(m.Steps)
	return &lagrangianSolver{
		workingSolution: newWorkingSolution(m),
		multipliers:     newMultipliers(m),
		baseCosts:       make([]float64, len(m.resources)),
		minimizers:      make([]*resource, stepCount),
		minCosts:        make([]float64, stepCount),
		meanDurations:   make([]float64, stepCount),
		isCritical:      make([]bool, stepCount),
	}
}

// solveRelaxation stores the minimizer of the Lagrangian in the working solution,
// and returns the resulting lower bound on the loss without its security term. The
// bound is +Inf if every flow has a step without candidates.
func (l *lagrangianSolver) solveRelaxation() (bound float64) {
	for step, candidates := range l.candidates {
		if l.representative[step] == step {
			for _, r := range candidates {
				l.baseCosts[r.index] = l.computeBaseCost(r)
			}
		}
		timeCost := l.computeTimeCost(l.model, step)
		minCost := math.Inf(1)
		for _, r := range candidates {
			if cost := l.baseCosts[r.index] + float64(timeCost*r.time); cost < minCost {
				l.minimizers[step] = r
				minCost = cost
			}
		}
		l.minCosts[step] = minCost
	}
	l.clearAssignment()
	bound = l.assignMinimizers(l.requiredSteps) - l.computeConstantTerm()
	for _, options := range l.options {
		best := options[0].steps
		for _, o := range options[1:] {
			if l.sumMinCosts(o.steps) < l.sumMinCosts(best) {
				best = o.steps
			}
		}
		bound += l.assignMinimizers(best)
	}
	return bound
}

func (l *lagrangianSolver) sumMinCosts(steps []int) (sum float64) {
	for _, step := range steps {
		sum += l.minCosts[step]
	}
	return sum
}

func (l *lagrangianSolver) assignMinimizers(steps []int) (cost float64) {
	for _, step := range steps {
		l.assignResource(step, l.minimizers[step])
	}
	return l.sumMinCosts(steps)
}

// updateMultipliers takes a projected subgradient step whose length would raise the
// bound by targetIncrease if the minimizer did not change (Polyak's step size).
func (l *lagrangianSolver) updateMultipliers(targetIncrease float64, iteration int) {
	pathLength := 0.0
	for step, duration := range l.durations {
		pathLength += float64(l.pathWeights[step] * duration)
	}
	squaredNorm := 0.0
	l.visitMultipliers(pathLength, func(multiplier *float64, subgradient float64) {
		if *multiplier > 0 || subgradient > 0 {
			squaredNorm += float64(subgradient * subgradient)
		}
	})
	stepSize := targetIncrease / max(squaredNorm, 0.01)
	l.visitMultipliers(pathLength, func(multiplier *float64, subgradient float64) {
		*multiplier = max(*multiplier+float64(stepSize*subgradient), 0)
	})

	// pathWeights moves towards the critical path of a moving average of the minimizers.
	const minSmoothing = 0.2
	smoothing := 2 / float64(iteration+2)
	for step, duration := range l.durations {
		l.meanDurations[step] += float64(max(smoothing, minSmoothing) * (duration - l.meanDurations[step]))
	}
	l.markCriticalPath(l.isCritical, l.finishTimes, l.computeFinishTimes(l.finishTimes, l.meanDurations))
	for step, isCritical := range l.isCritical {
		l.pathWeights[step] = float64(l.pathWeights[step] * (1 - smoothing))
		if isCritical {
			l.pathWeights[step] += smoothing
		}
	}
}

// visitMultipliers calls visit with each multiplier and its component of the subgradient.
func (l *lagrangianSolver) visitMultipliers(pathLength float64, visit func(multiplier *float64, subgradient float64)) {
	visit(&l.time, pathLength-1)
	for q := range l.limits {
		visit(&l.limits[q], l.limitUsage[q]-1)
		for d := range l.devices {
			visit(&l.devices[d][q], l.deviceUsages[d][q]-1)
		}
	}
}
