package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// A program is a problem as a mixed-integer program. xS_R is 1 if step S uses
// resource R, yC_O if choice C selects option O, and zL if the plan has at least
// the Lth security level. fS is the finish time of step S, and T the makespan.
// aK_A is 1 if tie K uses algorithm A.
type program struct {
	*problem.Problem
	rows     strings.Builder
	binaries []string
}

func formatTerm(factor float64, variable string) string {
	return fmt.Sprintf(" %+.17g %s", factor, variable)
}

// formatSum returns a term for each resource that can serve one of steps, with the coefficient factor(r).
func (p *program) formatSum(factor func(*problem.Resource) float64, steps ...int) string {
	var terms strings.Builder
	for _, s := range steps {
		for i := range p.Resources {
			if r := &p.Resources[i]; r.CanServe(&p.Steps[s]) && factor(r) != 0 {
				terms.WriteString(formatTerm(factor(r), fmt.Sprintf("x%d_%d", s, i)))
			}
		}
	}
	return terms.String()
}

func (p *program) addConstraint(terms, relation string, bound float64) {
	if terms != "" && !math.IsInf(bound, 1) {
		fmt.Fprintf(&p.rows, "%s %s %.17g\n", terms, relation, bound)
	}
}

// formatProgram formats a problem in the LP format. Its objective is the efficiency.
func formatProgram(source *problem.Problem) string {
	p := &program{Problem: source}
	var steps []int
	for s := range p.Steps {
		steps = append(steps, s)
	}
	p.addAssignmentRows()
	p.addPrecedenceRows()
	p.addTieRows()
	for q := problem.CPU; q <= problem.Slots; q++ {
		p.addConstraint(p.formatSum(func(r *problem.Resource) float64 { return r.Cost[q] }, steps...), "<=", p.Limits[q])
		for d, device := range p.Devices {
			p.addConstraint(p.formatSum(func(r *problem.Resource) float64 { return r.Cost[q] * toIndicator(r.Device == d) }, steps...), "<=", device.Capacity[q])
		}
	}
	objective := p.addSecurityRows() + formatTerm(-p.Weights[problem.Time]/p.Limits[problem.Time], "T") +
		p.formatSum(func(r *problem.Resource) (gain float64) {
			for q := problem.CPU; q <= problem.Energy; q++ {
				gain -= p.Weights[q] * r.Cost[q] / p.Limits[q]
			}
			return gain
		}, steps...) + formatTerm(1-p.SecurityWeight, "")
	return "max\n" + objective + "\nst\n" + p.rows.String() + "binary\n" + strings.Join(p.binaries, "\n") + "\nend\n"
}

func toIndicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// addAssignmentRows selects one flow, and one resource for each of its steps.
func (p *program) addAssignmentRows() {
	one := func(*problem.Resource) float64 { return 1 }
	for s := range p.Steps {
		for i := range p.Resources {
			if p.Resources[i].CanServe(&p.Steps[s]) {
				p.binaries = append(p.binaries, fmt.Sprintf("x%d_%d", s, i))
			}
		}
	}
	for _, s := range p.ListRequiredSteps() {
		p.addConstraint(p.formatSum(one, s), "=", 1)
	}
	for c, choice := range p.Choices {
		options := ""
		for o, steps := range choice.Options {
			y := fmt.Sprintf("y%d_%d", c, o)
			p.binaries = append(p.binaries, y)
			options += formatTerm(1, y)
			for _, s := range steps {
				p.addConstraint(p.formatSum(one, s)+formatTerm(-1, y), "=", 0)
			}
		}
		p.addConstraint(options, "=", 1)
	}
}

func (p *program) addPrecedenceRows() {
	for s, step := range p.Steps {
		finish := fmt.Sprint("f", s)
		start := formatTerm(1, finish) + p.formatSum(func(r *problem.Resource) float64 { return -r.Cost[problem.Time] }, s)
		p.addConstraint(start, ">=", 0)
		for _, predecessor := range step.After {
			p.addConstraint(start+formatTerm(-1, fmt.Sprint("f", predecessor)), ">=", 0)
		}
		p.addConstraint(formatTerm(1, "T")+formatTerm(-1, finish), ">=", 0)
	}
	p.addConstraint(formatTerm(1, "T"), "<=", p.Limits[problem.Time])
}

// addSecurityRows returns the objective's terms for security.
func (p *program) addSecurityRows() (terms string) {
	levels := []float64{0}
	for _, r := range p.Resources {
		levels = append(levels, r.Security)
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	for l := 1; l < len(levels); l++ {
		z := fmt.Sprint("z", l)
		p.binaries = append(p.binaries, z)
		terms += formatTerm(p.SecurityWeight*(levels[l]-levels[l-1])/problem.MaxSecurity, z)
		for s := range p.Steps {
			p.addConstraint(p.formatSum(func(r *problem.Resource) float64 { return toIndicator(r.Security < levels[l]) }, s)+formatTerm(1, z), "<=", 1)
		}
	}
	return terms
}

// addTieRows lets the steps of each tie use at most one algorithm.
func (p *program) addTieRows() {
	var algorithms []string
	for _, r := range p.Resources {
		algorithms = append(algorithms, r.Algorithm)
	}
	slices.Sort(algorithms)
	algorithms = slices.Compact(algorithms)
	for k, tie := range p.Ties {
		terms := ""
		for i, algorithm := range algorithms {
			variable := fmt.Sprintf("a%d_%d", k, i)
			p.binaries = append(p.binaries, variable)
			terms += formatTerm(1, variable)
			for _, s := range tie {
				uses := p.formatSum(func(r *problem.Resource) float64 { return toIndicator(r.Algorithm == algorithm) }, s)
				p.addConstraint(uses+formatTerm(-1, variable), "<=", 0)
			}
		}
		p.addConstraint(terms, "=", 1)
	}
}
