package solve

import (
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// A solution is an evaluated plan, feasible or not.
type solution struct {
	selected   []int       // for each choice, an index into model.options
	assignment []*resource // for each step; nil outside the flow
	// loss is 1 - efficiency for a feasible plan, and otherwise infeasibleLoss plus
	// the total constraint violation.
	loss float64
}

// infeasibleLoss is greater than the loss of every feasible plan.
const infeasibleLoss = 1 + 1e-6

func (s *solution) isFeasible() bool { return s.loss < infeasibleLoss }

func (s *solution) copyFrom(source *solution) {
	s.selected = append(s.selected[:0], source.selected...)
	s.assignment = append(s.assignment[:0], source.assignment...)
	s.loss = source.loss
}

func (s *solution) toPlan() problem.Plan {
	plan := slices.Repeat(problem.Plan{problem.Skipped}, len(s.assignment))
	for step, r := range s.assignment {
		if r != nil {
			plan[step] = r.index
		}
	}
	return plan
}

// A workingSolution is a mutable plan. Its sums are updated incrementally, so an
// assignment takes constant time.
type workingSolution struct {
	*model
	solution // loss is as of the last call of updateLoss

	cost           float64
	limitUsage     usage
	deviceUsages   []usage
	deviceExcesses []float64
	deviceExcess   float64 // their sum
	conflictCount  int     // pairs of tied steps with different algorithms
	durations      []float64
	finishTimes    []float64 // as of the last call of updateLoss
	lastStep       int       // the index of the maximum of finishTimes
}

func newWorkingSolution(m *model) *workingSolution {
	stepCount := len(m.Steps)
	return &workingSolution{
		model:          m,
		selected:       make([]int, len(m.options)),
		assignment:     make([]*resource, stepCount),
		loss:           math.Inf(1),
		deviceUsages:   make([]usage, len(m.Devices)+1),
		deviceExcesses: make([]float64, len(m.Devices)+1),
		durations:      make([]float64, stepCount),
		finishTimes:    make([]float64, stepCount),
	}
}

func (w *workingSolution) hasCapacityFor(r *resource) bool {
	return w.deviceUsages[r.device].hasCapacityFor(&r.deviceUsage)
}

// countConflicts returns the number of steps tied to step whose algorithm differs from r's.
func (w *workingSolution) countConflicts(step int, r *resource) (count int) {
	for _, other := range w.tiedSteps[step] {
		if other != step && w.assignment[other] != nil && w.assignment[other].algorithm != r.algorithm {
			count++
		}
	}
	return count
}

// canAssign reports whether assigning r to step, which must be unassigned, violates
// neither a device's capacity nor a tie.
func (w *workingSolution) canAssign(step int, r *resource) bool {
	return w.deviceUsages[r.device].hasCapacityFor(&r.deviceUsage) && w.countConflicts(step, r) == 0
}

// maskUnassignable zeroes the weight of each resource that fails canAssign for step,
// unless all of them do.
func (w *workingSolution) maskUnassignable(weights []float64, step int, resources []*resource) {
	first := slices.IndexFunc(resources, func(r *resource) bool { return w.canAssign(step, r) })
	if first < 0 {
		return
	}
	clear(weights[:first])
	for i := first + 1; i < len(resources); i++ {
		if !w.canAssign(step, resources[i]) {
			weights[i] = 0
		}
	}
}

// isInFlow reports whether step is in the flow that w.selected defines.
func (w *workingSolution) isInFlow(step int) bool {
	member := w.memberships[step]
	return member == inEveryFlow || member.choice >= 0 && w.selected[member.choice] == member.option
}

// buildInOrder clears w and visits the steps in topological order. It calls
// selectOption at the first step of each choice, and visitStep at every step.
func (w *workingSolution) buildInOrder(selectOption func(choice int) int, visitStep func(step int)) {
	const undecided = -1
	w.clearAssignment()
	for choice := range w.selected {
		w.selected[choice] = undecided
	}
	for step, member := range w.memberships {
		if member.choice >= 0 && w.selected[member.choice] == undecided {
			w.selected[member.choice] = selectOption(member.choice)
		}
		visitStep(step)
	}
}

// assignResource replaces the resource of step with r, which may be nil.
func (w *workingSolution) assignResource(step int, r *resource) {
	if old := w.assignment[step]; old != nil {
		w.deviceUsages[old.device].sub(&old.deviceUsage)
		if w.deviceExcesses[old.device] > 0 {
			w.updateDeviceExcess(old.device)
		}
		w.limitUsage.sub(&old.limitUsage)
		w.cost -= old.cost
		w.conflictCount -= w.countConflicts(step, old)
		w.durations[step] = 0
	}
	w.assignment[step] = r
	if r != nil {
		w.deviceUsages[r.device].add(&r.deviceUsage)
		w.updateDeviceExcess(r.device)
		w.limitUsage.add(&r.limitUsage)
		w.cost += r.cost
		w.conflictCount += w.countConflicts(step, r)
		w.durations[step] = r.time
	}
}

func (w *workingSolution) updateDeviceExcess(device int) {
	excess := w.deviceUsages[device].sumExcess()
	w.deviceExcess += excess - w.deviceExcesses[device]
	w.deviceExcesses[device] = excess
}

func (w *workingSolution) clearAssignment() {
	for _, r := range w.assignment {
		if r != nil {
			w.deviceUsages[r.device] = usage{}
			w.deviceExcesses[r.device] = 0
		}
	}
	clear(w.assignment)
	clear(w.durations)
	w.limitUsage = usage{}
	w.cost = 0
	w.deviceExcess = 0
	w.conflictCount = 0
}

// loadSolution makes w a copy of source.
func (w *workingSolution) loadSolution(source *solution) {
	for step, r := range source.assignment {
		if w.assignment[step] != r {
			w.assignResource(step, r)
		}
	}
	copy(w.selected, source.selected)
	w.loss = source.loss
}

// computeTotalCost returns the loss without its security term, for a critical
// path of length makespan.
func (w *workingSolution) computeTotalCost(makespan float64) float64 {
	return w.cost + float64(w.timeWeight*makespan)
}

// computeTotalExcess returns the total constraint violation, for a critical path
// of length makespan.
func (w *workingSolution) computeTotalExcess(makespan float64) float64 {
	return w.deviceExcess + w.limitUsage.sumExcess() + computeExcess(makespan) + float64(w.conflictCount)
}

// updateLoss recomputes w.loss, and returns the length of the critical path.
func (w *workingSolution) updateLoss() (makespan float64) {
	w.lastStep = w.computeFinishTimes(w.finishTimes, w.durations)
	makespan = w.finishTimes[w.lastStep]
	if excess := w.computeTotalExcess(makespan); excess > 0 {
		w.loss = infeasibleLoss + excess
		return makespan
	}
	securityLoss := 0.0
	for _, r := range w.assignment {
		if r != nil && r.securityLoss > securityLoss {
			securityLoss = r.securityLoss
		}
	}
	w.loss = w.computeTotalCost(makespan) + securityLoss
	return makespan
}
