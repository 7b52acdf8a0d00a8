package solve

import "math"

const (
	maxTabuCandidates = 8 // per step
	minTabuTenure     = 2 // iterations for which the reverse of a move is tabu
	minPenaltyWeight  = 1e-6
	maxPenaltyWeight  = 1e6
	feasibleDecay     = 0.93 // of all weights, at a feasible local minimum
)

// A tabuSchedule holds the factors on a penalty weight at an infeasible local
// minimum, for a violated and for a satisfied constraint, and the maximum tabu tenure.
type tabuSchedule struct {
	growth, decay float64
	maxTenure     int
}

// tabuSchedules suit, in this order, exact packing and two kinds of generalized assignment.
var tabuSchedules = [...]tabuSchedule{{1.12, 0.95, 8}, {1.05, 0.93, 4}, {1.015, 0.988, 4}}

// A tabuMove assigns a candidate to its step.
type tabuMove struct {
	step      int
	resource  *resource
	tabuUntil int // the first iteration in which it is allowed
	// delta is its change of the penalized objective, without the penalties of devices.
	// It is +Inf for a move that is tabu or changes nothing.
	delta float64
	next  *tabuMove // of the same step, on the same device
}

// A tabuSearch packs the steps of one flow into devices with tight capacities. Each
// iteration applies the best shift of one step, or swap of the devices of two steps,
// even if that increases the objective. The penalty on a violated capacity is its
// Lagrange multiplier plus an adaptive weight, so the search oscillates across the
// feasibility boundary among plans of low reduced cost.
type tabuSearch struct {
	*search
	level     *securityLevel
	schedule  tabuSchedule
	flow      []int
	byStep    [][]tabuMove
	byDevice  [][]*tabuMove
	iteration int
	work      int // not yet counted as evaluations

	quantities    []int   // the components of usage that some device limits
	deviceWeights []usage // including the multipliers
	globalWeight  float64 // of the limits and ties

	// State of the current iteration.
	penalties     []float64 // for each device
	totalPenalty  float64
	tails         []float64
	firstOnDevice []*tabuMove // of the step that is being scanned; otherwise all nil
	recordDelta   float64     // a feasible move with a lower delta gives a new best plan
	bestMoves     [2]*tabuMove
	bestDelta     float64
}

// newTabuSearch prepares a search that starts from the working solution of s.
func newTabuSearch(s *search, h *heuristic, level *securityLevel, schedule tabuSchedule) *tabuSearch {
	deviceCount := len(s.deviceUsages)
	t := &tabuSearch{
		search:        s,
		level:         level,
		schedule:      schedule,
		flow:          s.appendFlow(nil, s.selected),
		byStep:        make([][]tabuMove, len(s.Steps)),
		byDevice:      make([][]*tabuMove, deviceCount),
		deviceWeights: make([]usage, deviceCount),
		globalWeight:  1,
		penalties:     make([]float64, deviceCount),
		tails:         make([]float64, len(s.Steps)),
		firstOnDevice: make([]*tabuMove, deviceCount),
	}
	var total usage
	for _, step := range t.flow {
		resources := h.candidates[step].resources
		t.byStep[step] = make([]tabuMove, min(len(resources), maxTabuCandidates))
		for i := range t.byStep[step] {
			r := resources[i]
			t.byStep[step][i] = tabuMove{step: step, resource: r}
			t.byDevice[r.device] = append(t.byDevice[r.device], &t.byStep[step][i])
			total.add(&r.deviceUsage)
		}
	}
	costPerDevice := max(s.computeTotalCost(s.updateLoss()), 0.01) / float64(min(deviceCount, len(t.flow)))
	for q, sum := range total {
		if sum > 0 {
			t.quantities = append(t.quantities, q)
		}
		for d := range t.deviceWeights {
			t.deviceWeights[d][q] = level.multipliers.devices[d][q] + costPerDevice
		}
	}
	return t
}

// refineSolution searches for about evaluationCount evaluations, and returns the
// lowest loss that it visited.
func (t *tabuSearch) refineSolution(evaluationCount int) (minLoss float64) {
	minLoss = math.Inf(1)
	for last := t.evaluationCount + evaluationCount; t.evaluationCount < last && !t.done && len(t.quantities) > 0; {
		t.iteration++
		makespan := t.evaluateSolution()
		minLoss = min(minLoss, t.loss)
		t.prepareIteration(makespan)
		for _, step := range t.flow {
			// If any device is overloaded, a move must start at an overloaded device.
			if t.totalPenalty == 0 || t.penalties[t.assignment[step].device] > 0 {
				t.scanMoves(step)
			}
		}
		if t.bestDelta >= 0 {
			t.updateWeights(makespan)
		}
		for _, move := range t.bestMoves {
			if move != nil {
				t.applyMove(move)
			}
		}
		t.work = t.countWork(t.work)
	}
	return minLoss
}

func (t *tabuSearch) applyMove(move *tabuMove) {
	for i := range t.byStep[move.step] {
		if reverse := &t.byStep[move.step][i]; reverse.resource == t.assignment[move.step] {
			reverse.tabuUntil = t.iteration + minTabuTenure + t.random.IntN(t.schedule.maxTenure-minTabuTenure+1)
		}
	}
	t.assignResource(move.step, move.resource)
}

// prepareIteration resets the state of the iteration for the working solution.
func (t *tabuSearch) prepareIteration(makespan float64) {
	t.totalPenalty = 0
	for d := range t.penalties {
		t.penalties[d] = t.computePenalty(d, &usage{}, &usage{})
		t.totalPenalty += t.penalties[d]
	}
	t.work += 4 * len(t.penalties)
	t.bestMoves = [2]*tabuMove{}
	t.bestDelta = math.Inf(1)
	t.recordDelta = t.best.loss - t.level.securityLoss - t.computeTotalCost(makespan) - optimalityTolerance
	if t.computeTotalExcess(makespan) > t.deviceExcess {
		t.recordDelta = math.Inf(-1)
	}
	t.computeTails(t.tails, t.durations)
	for _, step := range t.flow {
		t.updateDeltas(step, makespan)
	}
}

// updateDeltas sets the delta of each move of step. It estimates the makespan after a
// move from the longest path through step.
func (t *tabuSearch) updateDeltas(step int, makespan float64) {
	current := t.assignment[step]
	others := t.limitUsage
	others.sub(&current.limitUsage)
	excess := t.limitUsage.sumExcess() + computeExcess(makespan) + float64(t.countConflicts(step, current))
	pathLength := t.finishTimes[step] + t.tails[step]
	for i := range t.byStep[step] {
		move := &t.byStep[step][i]
		r := move.resource
		if r == current || move.tabuUntil > t.iteration {
			move.delta = math.Inf(1)
			continue
		}
		newMakespan := pathLength + r.time - current.time
		if pathLength < makespan && newMakespan < makespan {
			newMakespan = makespan
		}
		newExcess := computeExcess(newMakespan) + float64(t.countConflicts(step, r))
		if !others.hasCapacityFor(&r.limitUsage) {
			newExcess += others.sumExcessWith(&r.limitUsage)
		}
		move.delta = r.cost - current.cost + float64(t.timeWeight*(newMakespan-makespan)) + float64(t.globalWeight*(newExcess-excess))
	}
	t.work += 10 + 4*len(t.byStep[step])
}

// computePenalty returns the weighted excess of device after one usage is added and
// another removed.
func (t *tabuSearch) computePenalty(device int, added, removed *usage) (penalty float64) {
	current := &t.deviceUsages[device]
	weights := &t.deviceWeights[device]
	for _, q := range t.quantities {
		penalty += float64(weights[q] * computeExcess(current[q]+added[q]-removed[q]))
	}
	return penalty
}

// scanMoves considers each shift of step, and each swap of its device with another step's.
func (t *tabuSearch) scanMoves(step int) {
	current := t.assignment[step]
	source := current.device
	moves := t.byStep[step]
	shiftPenalty := t.computePenalty(source, &usage{}, &current.deviceUsage)
	for i := range moves {
		move := &moves[i]
		if math.IsInf(move.delta, 1) {
			continue
		}
		added := &move.resource.deviceUsage
		target := move.resource.device
		if target == source {
			t.evaluateMoves(move, nil, move.delta, t.penalties[source], t.computePenalty(source, added, &current.deviceUsage))
			continue
		}
		t.evaluateMoves(move, nil, move.delta, t.penalties[source]+t.penalties[target], shiftPenalty+t.computePenalty(target, added, &usage{}))
		move.next = t.firstOnDevice[target]
		t.firstOnDevice[target] = move
	}
	for _, partner := range t.byDevice[source] {
		other := t.assignment[partner.step]
		move := t.firstOnDevice[other.device]
		if move == nil || math.IsInf(partner.delta, 1) {
			continue
		}
		oldPenalty := t.penalties[source] + t.penalties[other.device]
		sourcePenalty := t.computePenalty(source, &partner.resource.deviceUsage, &current.deviceUsage)
		for ; move != nil; move = move.next {
			delta := move.delta + partner.delta
			if delta+sourcePenalty-oldPenalty < t.bestDelta || sourcePenalty == 0 && delta < t.recordDelta {
				targetPenalty := t.computePenalty(other.device, &move.resource.deviceUsage, &other.deviceUsage)
				t.evaluateMoves(move, partner, delta, oldPenalty, sourcePenalty+targetPenalty)
				t.work += 5
			}
		}
	}
	for i := range moves {
		t.firstOnDevice[moves[i].resource.device] = nil
	}
	t.work += 8*len(moves) + 3*len(t.byDevice[source])
}

// evaluateMoves keeps move and partner, which is nil for a shift, if they are the best
// so far. The penalties are those of the devices involved. A new best plan takes
// precedence over any penalized objective.
func (t *tabuSearch) evaluateMoves(move, partner *tabuMove, delta, oldPenalty, newPenalty float64) {
	if newPenalty == 0 && delta < t.recordDelta && oldPenalty >= t.totalPenalty {
		delta -= maxPenaltyWeight
	}
	if delta += newPenalty - oldPenalty; delta < t.bestDelta {
		t.bestMoves = [2]*tabuMove{move, partner}
		t.bestDelta = delta
	}
}

// updateWeights adapts the penalty weights at a local minimum.
func (t *tabuSearch) updateWeights(makespan float64) {
	scaleWeight := func(weight float64, isViolated bool) float64 {
		factor := t.schedule.decay
		if isViolated {
			factor = t.schedule.growth
		} else if t.isFeasible() {
			factor = feasibleDecay
		}
		return min(max(float64(weight*factor), minPenaltyWeight), maxPenaltyWeight)
	}
	for d := range t.deviceWeights {
		for _, q := range t.quantities {
			multiplier := t.level.multipliers.devices[d][q]
			t.deviceWeights[d][q] = multiplier + scaleWeight(t.deviceWeights[d][q]-multiplier, t.deviceUsages[d][q] > capacity)
		}
	}
	t.globalWeight = scaleWeight(t.globalWeight, t.computeTotalExcess(makespan) > t.deviceExcess)
}
