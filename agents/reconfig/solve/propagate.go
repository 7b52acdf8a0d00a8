package solve

import (
	"math"
	"slices"
)

// A domain is a subproblem of a relaxation.
type domain struct {
	live                     []int // the literals that are not excluded, in ascending order
	minMakespan, maxMakespan float64
}

func (d *domain) copyFrom(source *domain) {
	d.live = append(d.live[:0], source.live...)
	d.minMakespan = source.minMakespan
	d.maxMakespan = source.maxMakespan
}

// A propagator removes from a domain the literals that no feasible plan in it contains.
type propagator struct {
	*relaxation
	work int // operations not yet counted as evaluations

	// These describe the domain after a successful call of propagateDomain.
	sizes              []int     // for each variable, its number of live literals
	isLive             [][]bool  // for each choice and option
	minDurations       []float64 // 0 for a step that may be skipped
	finishTimes, tails []float64 // under minDurations
	// A step that is in the flow, and whose live resources are all on one device, commits
	// its minimum usage to that device.
	commitments  []commitment
	deviceUsages []usage
}

type commitment struct {
	device int // noCommitment if there is none
	usage  usage
}

const noCommitment = -1

func newPropagator(x *relaxation) *propagator {
	stepCount := len(x.Steps)
	p := &propagator{
		relaxation:   x,
		sizes:        make([]int, len(x.firstLiteral)-1),
		minDurations: make([]float64, stepCount),
		tails:        make([]float64, stepCount),
		commitments:  make([]commitment, stepCount),
		deviceUsages: make([]usage, len(x.Devices)+1),
		finishTimes:  make([]float64, stepCount),
	}
	for _, options := range x.options {
		p.isLive = append(p.isLive, make([]bool, len(options)))
	}
	return p
}

// propagateDomain reduces d to a fixed point, and returns false if it has no feasible plan.
func (p *propagator) propagateDomain(d *domain) bool {
	for {
		previousSize := len(d.live)
		p.work += 8*previousSize + 16*len(p.Steps) + len(p.deviceUsages)
		p.summarizeDomain(d)
		if !p.commitSteps() {
			return false
		}
		p.computeFinishTimes(p.finishTimes, p.minDurations)
		p.computeTails(p.tails, p.minDurations)
		d.live = slices.DeleteFunc(d.live, func(j int) bool { return !p.isConsistent(&p.literals[j], d) })
		if len(d.live) == previousSize {
			return true
		}
	}
}

// summarizeDomain sets sizes and isLive, and each step's minimum duration and usage.
func (p *propagator) summarizeDomain(d *domain) {
	clear(p.sizes)
	for _, isLive := range p.isLive {
		clear(isLive)
	}
	for _, j := range d.live {
		l := &p.literals[j]
		p.sizes[l.variable]++
		r := l.resource
		if r == nil {
			if choice := l.variable - len(p.Steps); choice < len(p.isLive) {
				p.isLive[choice][l.value] = true
			}
			continue
		}
		c := &p.commitments[l.variable]
		if p.sizes[l.variable] == 1 {
			p.minDurations[l.variable] = r.time
			*c = commitment{r.device, r.deviceUsage}
			continue
		}
		if r.time < p.minDurations[l.variable] {
			p.minDurations[l.variable] = r.time
		}
		if r.device != c.device {
			c.device = noCommitment
			continue
		}
		for q := range c.usage {
			c.usage[q] = math.Min(c.usage[q], r.deviceUsage[q])
		}
	}
}

// commitSteps sums the commitments of the steps that must be in the flow. It returns
// false if such a step, a choice or a tie has no live literal.
func (p *propagator) commitSteps() bool {
	clear(p.deviceUsages)
	for step, member := range p.memberships {
		c := &p.commitments[step]
		isInFlow := member == inEveryFlow ||
			member.choice >= 0 && p.sizes[len(p.Steps)+member.choice] == 1 && p.isLive[member.choice][member.option]
		switch {
		case !isInFlow:
			p.minDurations[step] = 0
			c.device = noCommitment
		case p.sizes[step] == 0:
			return false
		case c.device != noCommitment:
			p.deviceUsages[c.device].add(&c.usage)
		}
	}
	return !slices.Contains(p.sizes[len(p.Steps):], 0)
}

// computeMinMakespan returns a lower bound on the makespan of plans that contain l,
// which must be a literal of a step.
func (p *propagator) computeMinMakespan(l *literal) float64 {
	return p.finishTimes[l.variable] - p.minDurations[l.variable] + l.resource.time + p.tails[l.variable]
}

// isConsistent returns false if no feasible plan in d contains l. Ties and limits are
// left to the linear program.
func (p *propagator) isConsistent(l *literal, d *domain) bool {
	r := l.resource
	if r == nil {
		choice := l.variable - len(p.Steps)
		return choice >= len(p.options) ||
			!slices.ContainsFunc(p.options[choice][l.value].steps, func(step int) bool { return p.sizes[step] == 0 })
	}
	if member := p.memberships[l.variable]; member == inNoFlow || member.choice >= 0 && !p.isLive[member.choice][member.option] {
		return false
	}
	others := p.deviceUsages[r.device]
	if c := &p.commitments[l.variable]; c.device != noCommitment {
		others.sub(&c.usage)
	}
	return others.hasCapacityFor(&r.deviceUsage) && p.computeMinMakespan(l) <= d.maxMakespan
}
