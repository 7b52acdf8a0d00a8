package problem

import (
	"cmp"
	"fmt"
	"slices"
)

// Tolerance is the relative amount by which a total may exceed its limit, so that
// 0.1 + 0.2 is within a limit of 0.3 despite rounding.
const Tolerance = 1e-9

// Skipped is a plan's entry for a step outside its flow.
const Skipped = -1

// A Plan holds, for each step of a problem, the index of its resource or
// [Skipped]. It must cover exactly one flow, with resources that can serve their
// steps.
type Plan []int

// FindOption returns the index of the option of choice that the plan contains.
func (plan Plan) FindOption(choice Choice) int {
	return slices.IndexFunc(choice.Options, func(steps []int) bool { return plan[steps[0]] != Skipped })
}

// A Score is the objective value, totals and constraint violations of a plan.
type Score struct {
	Efficiency float64     // the paper's RE, in [0, 1]; 0 if the plan is infeasible
	Security   float64     // the minimum over the plan's resources
	Totals     Amounts     // Time is the length of the critical path
	Loads      []Amounts   // per device
	Violations []Violation // largest relative excess first; empty if the plan is feasible
}

// A Violation is a limit, a capacity or a tie that a plan exceeds.
type Violation struct {
	Constraint    string // such as "the time limit"
	Used, Allowed float64
}

func (v Violation) String() string {
	return fmt.Sprintf("%s (uses %.10g, allows %.10g)", v.Constraint, v.Used, v.Allowed)
}

// Evaluate computes the score of plan, with no incremental state.
func (p *Problem) Evaluate(plan Plan) Score {
	score := Score{Security: MaxSecurity, Loads: make([]Amounts, len(p.Devices))}
	for _, index := range plan {
		if index == Skipped {
			continue
		}
		r := &p.Resources[index]
		score.Security = min(score.Security, r.Security)
		for q := CPU; q <= Slots; q++ {
			score.Totals[q] += r.Cost[q]
			if r.Device != NoDevice {
				score.Loads[r.Device][q] += r.Cost[q]
			}
		}
	}
	score.Totals[Time] = slices.Max(p.computeFinishTimes(p.listDurations(plan)))

	score.Violations = findViolations("", score.Totals, p.Limits)
	for d, device := range p.Devices {
		score.Violations = append(score.Violations, findViolations(device.ID, score.Loads[d], device.Capacity)...)
	}
	score.Violations = append(score.Violations, p.findTieViolations(plan)...)
	slices.SortStableFunc(score.Violations, func(a, b Violation) int { return cmp.Compare(a.Allowed/a.Used, b.Allowed/b.Used) })
	if len(score.Violations) == 0 {
		score.Efficiency = p.computeEfficiency(score.Security, score.Totals)
	}
	return score
}

// findViolations compares used with the capacities of a device or, if deviceID is
// empty, with the problem's limits.
func findViolations(deviceID string, used, allowed Amounts) (violations []Violation) {
	for q := range quantityCount {
		if used[q] > allowed[q]*(1+Tolerance) {
			constraint := fmt.Sprintf("the %v limit", q)
			if deviceID != "" {
				constraint = fmt.Sprintf("the %v of device %q", q, deviceID)
			}
			violations = append(violations, Violation{constraint, used[q], allowed[q]})
		}
	}
	return violations
}

// computeEfficiency is equation 23 of the paper, with each total divided by its limit.
func (p *Problem) computeEfficiency(security float64, totals Amounts) float64 {
	// The conversions prevent fused multiply-add, whose rounding differs between CPUs.
	sum := float64(p.SecurityWeight * security / MaxSecurity)
	for q := Time; q <= Energy; q++ {
		sum += float64(p.Weights[q] * (1 - totals[q]/p.Limits[q]))
	}
	return max(sum, 0)
}

func (p *Problem) listDurations(plan Plan) []float64 {
	durations := make([]float64, len(plan))
	for step, index := range plan {
		if index != Skipped {
			durations[step] = p.Resources[index].Cost[Time]
		}
	}
	return durations
}

// computeFinishTimes returns the earliest finish time of each step. A skipped step
// has duration 0, but its successors still depend on its predecessors.
func (p *Problem) computeFinishTimes(durations []float64) []float64 {
	finishTimes := make([]float64, len(durations))
	for step, duration := range durations {
		finishTimes[step] = p.Steps[step].ComputeStartTime(finishTimes) + duration
	}
	return finishTimes
}

// ComputeStartTime returns the maximum of finishTimes over the step's
// predecessors, or 0 if it has none.
func (s *Step) ComputeStartTime(finishTimes []float64) (start float64) {
	for _, predecessor := range s.After {
		if finishTimes[predecessor] > start {
			start = finishTimes[predecessor]
		}
	}
	return start
}

// A Task is a step of a plan with its start and finish times.
type Task struct {
	Step          *Step
	Resource      *Resource
	Start, Finish float64
	Critical      bool // it lies on a critical path
}

// BuildSchedule returns the steps of plan at their earliest start times, in
// ascending order of those.
func (p *Problem) BuildSchedule(plan Plan) []Task {
	finishTimes := p.computeFinishTimes(p.listDurations(plan))
	makespan := slices.Max(finishTimes)
	isCritical := make([]bool, len(plan))
	var tasks []Task
	for s, index := range slices.Backward(plan) {
		step := &p.Steps[s]
		start := step.ComputeStartTime(finishTimes)
		isCritical[s] = isCritical[s] || finishTimes[s]*(1+Tolerance) >= makespan
		for _, predecessor := range step.After {
			if isCritical[s] && finishTimes[predecessor]*(1+Tolerance) >= start {
				isCritical[predecessor] = true
			}
		}
		if index != Skipped {
			tasks = append(tasks, Task{step, &p.Resources[index], start, finishTimes[s], isCritical[s]})
		}
	}
	slices.Reverse(tasks)
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Compare(a.Start, b.Start) })
	return tasks
}
