package problem

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// CheckFeasibility returns an error if a necessary condition for a feasible plan
// fails: a step has no resource that can serve it, or the minimum costs already
// exceed a limit. A nil result does not imply that a feasible plan exists.
func (p *Problem) CheckFeasibility() error {
	minCosts := p.computeMinCosts()
	required := p.ListRequiredSteps()
	isUnserved := func(step int) bool { return math.IsInf(minCosts[step][Slots], 1) }
	if i := slices.IndexFunc(required, isUnserved); i >= 0 {
		return fmt.Errorf("no resource can serve %s", p.Steps[required[i]].formatRequirements())
	}
	for _, choice := range p.Choices {
		var unserved []string
		for _, steps := range choice.Options {
			if i := slices.IndexFunc(steps, isUnserved); i >= 0 {
				unserved = append(unserved, p.Steps[steps[i]].formatRequirements())
			}
		}
		if len(unserved) == len(choice.Options) {
			return fmt.Errorf("choice %q has no feasible option: no resource can serve %s", choice.ID, strings.Join(unserved, ", or "))
		}
	}
	if violations := findViolations("", p.computeMinTotals(minCosts, required), p.Limits); violations != nil {
		first := violations[0]
		return fmt.Errorf("%s is %.10g, and every plan uses at least %.10g", first.Constraint, first.Allowed, first.Used)
	}
	return nil
}

func (s *Step) formatRequirements() string {
	if s.MinSecurity == 0 {
		return fmt.Sprintf("step %q (function %q)", s.ID, s.Function)
	}
	return fmt.Sprintf("step %q (function %q, security at least %g)", s.ID, s.Function, s.MinSecurity)
}

// computeMinCosts returns, for each step, the minimum of each quantity over the
// resources that can serve it, or +Inf if there are none.
func (p *Problem) computeMinCosts() []Amounts {
	byFunction := map[string][]*Resource{}
	for i, r := range p.Resources {
		byFunction[r.Function] = append(byFunction[r.Function], &p.Resources[i])
	}
	minCosts := make([]Amounts, len(p.Steps))
	for s := range p.Steps {
		minCosts[s] = NewUnlimitedAmounts()
		for _, r := range byFunction[p.Steps[s].Function] {
			if r.CanServe(&p.Steps[s]) {
				for q, cost := range r.Cost {
					minCosts[s][q] = min(minCosts[s][q], cost)
				}
			}
		}
	}
	return minCosts
}

// computeMinTotals returns a lower bound on each total of any plan.
func (p *Problem) computeMinTotals(minCosts []Amounts, required []int) Amounts {
	// sumMinCosts sums minCosts over steps. Its Time is the critical path through
	// those and the required steps, with all others at duration 0.
	sumMinCosts := func(steps []int) (sums Amounts) {
		for _, step := range steps {
			for q := CPU; q <= Energy; q++ {
				sums[q] += minCosts[step][q]
			}
		}
		durations := make([]float64, len(p.Steps))
		for _, step := range slices.Concat(required, steps) {
			durations[step] = minCosts[step][Time]
		}
		sums[Time] = slices.Max(p.computeFinishTimes(durations))
		return sums
	}
	totals := sumMinCosts(required)
	for _, choice := range p.Choices {
		minSums := NewUnlimitedAmounts()
		for _, steps := range choice.Options {
			for q, sum := range sumMinCosts(steps) {
				minSums[q] = min(minSums[q], sum)
			}
		}
		totals[Time] = max(totals[Time], minSums[Time])
		for q := CPU; q <= Energy; q++ {
			totals[q] += minSums[q]
		}
	}
	return totals
}
