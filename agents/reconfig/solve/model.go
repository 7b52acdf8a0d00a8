package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// A search represents each amount as a fraction of its limit or capacity, rounded
// to a multiple of 2^-40. Sums of such fractions are exact below 2^13, so an
// incrementally updated total equals the recomputed one on every CPU.
const (
	gridScale   = 1 << 40
	maxFraction = 8 // problem.MaxSteps * maxFraction < 2^13
	// capacity is the largest feasible total. It is rounded down and fractions are
	// rounded up, so a plan that is feasible here passes [problem.Problem.Evaluate].
	capacity = 1 + 1099.0/gridScale
	// minDivisor replaces a zero cost or loss in a denominator.
	minDivisor = 1e-9
)

func roundUpToGrid(x float64) float64 { return math.Ceil(x*gridScale) / gridScale }

func computeFraction(used, allowed float64) float64 {
	if used == 0 {
		return 0
	}
	return roundUpToGrid(min(used/allowed, maxFraction))
}

// A usage holds fractions of the cpu, memory, energy and slots that are allowed.
type usage [4]float64

func newUsage(cost, allowed problem.Amounts) (u usage) {
	for q := problem.CPU; q <= problem.Slots; q++ {
		u[q-problem.CPU] = computeFraction(cost[q], allowed[q])
	}
	return u
}

func (u *usage) add(v *usage) {
	u[0] += v[0]
	u[1] += v[1]
	u[2] += v[2]
	u[3] += v[3]
}

func (u *usage) sub(v *usage) {
	u[0] -= v[0]
	u[1] -= v[1]
	u[2] -= v[2]
	u[3] -= v[3]
}

// dot returns the inner product. Here and throughout the package, float64(a*b)
// prevents fused multiply-add, whose rounding differs between CPUs.
func (u *usage) dot(v *usage) float64 {
	return float64(u[0]*v[0]) + float64(u[1]*v[1]) + float64(u[2]*v[2]) + float64(u[3]*v[3])
}

func (u *usage) hasCapacityFor(v *usage) bool {
	// The sign bits are combined to take one branch instead of four.
	return int64(math.Float64bits(capacity-u[0]-v[0])|math.Float64bits(capacity-u[1]-v[1])|math.Float64bits(capacity-u[2]-v[2])|math.Float64bits(capacity-u[3]-v[3])) >= 0
}

// sumExcess sums the amounts by which the components exceed capacity.
func (u *usage) sumExcess() float64 {
	return computeExcess(u[0]) + computeExcess(u[1]) + computeExcess(u[2]) + computeExcess(u[3])
}

// sumExcessWith returns the excess of u + v.
func (u *usage) sumExcessWith(v *usage) float64 {
	return computeExcess(u[0]+v[0]) + computeExcess(u[1]+v[1]) + computeExcess(u[2]+v[2]) + computeExcess(u[3]+v[3])
}

// computeExcess returns max(total - capacity, 0) without a branch, which would be
// unpredictable near the feasibility boundary.
func computeExcess(total float64) float64 {
	return (total - capacity + math.Abs(total-capacity)) / 2
}

// A resource is a [problem.Resource] in normalized units.
type resource struct {
	index        int
	device       int     // len(Devices) for none; that device has no capacities
	algorithm    int     // 0 if the problem has no ties
	deviceUsage  usage   // relative to its device's capacities
	limitUsage   usage   // relative to the problem's limits
	time         float64 // relative to the time limit
	cost         float64 // the loss from its cpu, memory and energy
	securityLoss float64 // the loss from security if it has a plan's minimum security
	loss         float64 // of a sequential plan that uses it for every step
}

func compareByLoss(a, b *resource) int { return cmp.Or(cmp.Compare(a.loss, b.loss), a.index-b.index) }

// A model is a problem in the representation that searches use.
type model struct {
	*problem.Problem
	timeWeight    float64
	resources     []resource
	requiredSteps []int
	// options holds, for each choice, the options whose steps can all be served.
	options     [][]option
	memberships []membership // for each step
	tiedSteps   [][]int      // for each step, the steps of its tie, or nil
	// eligible holds the resources that can serve each step, by ascending loss.
	// Steps with equal requirements share one slice, and representative is the
	// lowest index among those steps.
	eligible       [][]*resource
	representative []int
}

type option struct {
	steps []int
	key   string // in [Pheromone.Options]
}

// A membership is the choice and option that contain a step.
type membership struct{ choice, option int }

var (
	inEveryFlow = membership{-1, 0}
	inNoFlow    = membership{-1, -1}
)

func (m *model) listMemberships() []membership {
	memberships := slices.Repeat([]membership{inNoFlow}, len(m.Steps))
	for _, step := range m.requiredSteps {
		memberships[step] = inEveryFlow
	}
	for choice, options := range m.options {
		for o := range options {
			for _, step := range options[o].steps {
				memberships[step] = membership{choice, o}
			}
		}
	}
	return memberships
}

func newModel(p *problem.Problem) *model {
	m := &model{Problem: p, timeWeight: p.Weights[problem.Time], requiredSteps: p.ListRequiredSteps()}
	flowLength := len(m.requiredSteps)
	for _, choice := range p.Choices {
		flowLength += len(choice.Options[0])
	}
	m.resources = make([]resource, len(p.Resources))
	for i := range p.Resources {
		m.resources[i] = m.newResource(i, flowLength)
	}
	m.findEligibleResources()
	for _, choice := range p.Choices {
		var usable []option
		for _, steps := range choice.Options {
			if !slices.ContainsFunc(steps, func(step int) bool { return len(m.eligible[step]) == 0 }) {
				usable = append(usable, option{steps, choice.ID + "/" + p.Steps[steps[0]].ID})
			}
		}
		m.options = append(m.options, usable)
	}
	m.memberships = m.listMemberships()
	m.indexTies()
	return m
}

// indexTies sets m.tiedSteps and, if there are ties, numbers the algorithms.
func (m *model) indexTies() {
	m.tiedSteps = make([][]int, len(m.Steps))
	if len(m.Ties) == 0 {
		return
	}
	for _, tie := range m.Ties {
		for _, step := range tie {
			m.tiedSteps[step] = tie
		}
	}
	numbers := map[string]int{}
	for i := range m.Resources {
		name := m.Resources[i].Algorithm
		numbers[name] = cmp.Or(numbers[name], len(numbers)+1)
		m.resources[i].algorithm = numbers[name]
	}
}

func (m *model) newResource(index, flowLength int) resource {
	source := &m.Resources[index]
	r := resource{
		index:        index,
		device:       len(m.Devices),
		limitUsage:   newUsage(source.Cost, m.Limits),
		time:         computeFraction(source.Cost[problem.Time], m.Limits[problem.Time]),
		securityLoss: roundUpToGrid(m.SecurityWeight * (problem.MaxSecurity - source.Security) / problem.MaxSecurity),
	}
	if source.Device != problem.NoDevice {
		r.device = source.Device
		r.deviceUsage = newUsage(source.Cost, m.Devices[source.Device].Capacity)
	}
	r.cost = roundUpToGrid(r.limitUsage.dot((*usage)(m.Weights[problem.CPU:])))
	r.loss = max(float64(float64(flowLength)*m.computeCriticalCost(&r))+r.securityLoss, minDivisor)
	return r
}

// computeCriticalCost returns the loss from using r on the critical path.
func (m *model) computeCriticalCost(r *resource) float64 {
	return r.cost + float64(m.timeWeight*r.time)
}

// findEligibleResources sets m.eligible and m.representative.
func (m *model) findEligibleResources() {
	byFunction := map[string][]*resource{}
	for i := range m.Resources {
		function := m.Resources[i].Function
		byFunction[function] = append(byFunction[function], &m.resources[i])
	}
	for _, resources := range byFunction {
		slices.SortFunc(resources, compareByLoss)
	}
	m.eligible = make([][]*resource, len(m.Steps))
	m.representative = make([]int, len(m.Steps))
	for s := range m.Steps {
		step := &m.Steps[s]
		m.representative[s] = slices.IndexFunc(m.Steps, func(other problem.Step) bool {
			return other.MinSecurity == step.MinSecurity && other.Function == step.Function
		})
		if m.representative[s] < s {
			m.eligible[s] = m.eligible[m.representative[s]]
			continue
		}
		for _, r := range byFunction[step.Function] {
			if m.Resources[r.index].CanServe(step) {
				m.eligible[s] = append(m.eligible[s], r)
			}
		}
	}
}

// appendFlow appends the required steps, and those of option selected[c] of each choice c.
func (m *model) appendFlow(steps, selected []int) []int {
	steps = append(steps, m.requiredSteps...)
	for choice, o := range selected {
		steps = append(steps, m.options[choice][o].steps...)
	}
	return steps
}

// computeFinishTimes fills finishTimes, and returns the step with the latest one.
func (m *model) computeFinishTimes(finishTimes, durations []float64) (lastStep int) {
	for s := range m.Steps {
		finishTimes[s] = m.Steps[s].ComputeStartTime(finishTimes) + durations[s]
		if finishTimes[s] > finishTimes[lastStep] {
			lastStep = s
		}
	}
	return lastStep
}

// computeTails fills tails with the length of the longest path that follows each step.
func (m *model) computeTails(tails, durations []float64) {
	clear(tails)
	for step, duration := range slices.Backward(durations) {
		for _, predecessor := range m.Steps[step].After {
			if tail := duration + tails[step]; tail > tails[predecessor] {
				tails[predecessor] = tail
			}
		}
	}
}

// markCriticalPath sets isCritical to the steps of one longest path that ends at step.
func (m *model) markCriticalPath(isCritical []bool, finishTimes []float64, step int) {
	clear(isCritical)
	isCritical[step] = true
	for len(m.Steps[step].After) > 0 {
		predecessors := m.Steps[step].After
		step = predecessors[0]
		for _, other := range predecessors[1:] {
			if finishTimes[other] > finishTimes[step] {
				step = other
			}
		}
		isCritical[step] = true
	}
}
