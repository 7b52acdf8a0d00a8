package problem

import (
	"math"
	"slices"
)

// A Quantity is a dimension of a resource's cost.
type Quantity int

// Limits apply to Time through Energy, and device capacities to CPU through Slots.
const (
	Time Quantity = iota
	CPU
	Memory
	Energy
	Slots
	quantityCount
)

// String returns the quantity's key in a problem file.
func (q Quantity) String() string {
	return [quantityCount]string{"time", "cpu", "memory", "energy", "slots"}[q]
}

// Amounts holds one value for each [Quantity].
type Amounts [quantityCount]float64

// NewUnlimitedAmounts returns +Inf for each quantity.
func NewUnlimitedAmounts() (amounts Amounts) {
	for q := range amounts {
		amounts[q] = math.Inf(1)
	}
	return amounts
}

// MaxSecurity is the maximum security level, in bits.
const MaxSecurity = 256

// A Problem is one instance. It must not be modified once it is in use, and is
// then safe for concurrent use.
type Problem struct {
	Name           string
	Weights        Amounts // with SecurityWeight they sum to 1
	SecurityWeight float64
	Limits         Amounts // +Inf for Slots
	MinSecurity    float64
	Devices        []Device
	Steps          []Step // in topological order
	Choices        []Choice
	// Each tie lists steps that must use one algorithm. Skipped steps are exempt.
	Ties      [][]int
	Resources []Resource
}

// A Device hosts resources.
type Device struct {
	ID       string
	Capacity Amounts // +Inf where unlimited
}

// A Step is one operation of a protocol.
type Step struct {
	ID, Function string
	After        []int   // indexes of its predecessors, each below its own
	MinSecurity  float64 // the maximum of its own and the problem's
}

// A Choice is a set of alternatives, of which a flow contains exactly one. Each
// option lists the indexes of its steps.
type Choice struct {
	ID      string
	Options [][]int
}

// NoDevice is the device index of a resource to which no capacity applies.
const NoDevice = -1

// A Resource is one implementation of a function.
type Resource struct {
	ID, Function string
	Algorithm    string // required if it has the function of a tied step
	Device       int    // index in Problem.Devices, or NoDevice
	Security     float64
	Cost         Amounts // per use; Cost[Slots] is 1
}

// CanServe reports whether r has the step's function and minimum security.
func (r *Resource) CanServe(step *Step) bool {
	return r.Function == step.Function && r.Security >= step.MinSecurity
}

// ListRequiredSteps returns the indexes of the steps that are in every flow.
func (p *Problem) ListRequiredSteps() []int {
	isOptional := make([]bool, len(p.Steps))
	for _, choice := range p.Choices {
		for _, step := range slices.Concat(choice.Options...) {
			isOptional[step] = true
		}
	}
	var required []int
	for step := range p.Steps {
		if !isOptional[step] {
			required = append(required, step)
		}
	}
	return required
}
