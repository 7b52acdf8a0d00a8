package solve

import (
	"fmt"
	"slices"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve/internal/simplex"
	"github.com/dhtsim/dhtsim/sim"
)

// A literal is one value of one decision variable, and a column in [0, 1] of the
// linear relaxation. The variables are numbered: first the steps, whose values are
// resources; then the choices, whose values are options; then the ties, whose values
// are algorithms.
type literal struct {
	variable int
	resource *resource // for a step
	value    int       // for a choice or a tie
}

// A relaxation is the linear program of one security level. Its objective is the
// loss without the security term.
type relaxation struct {
	*model
	literals []literal // by ascending variable; parallel to the first columns
	rows     []simplex.Row
	columns  []simplex.Column
	// firstLiteral[v] is the index of the first literal of variable v. Its last
	// element is len(literals).
	firstLiteral     []int
	makespanColumn   int
	hasParallelSteps bool
}

// newRelaxation builds the program in which each step may use its candidates.
func newRelaxation(m *model, candidates []candidateList) *relaxation {
	x := &relaxation{model: m, firstLiteral: []int{0}}
	for step := range m.Steps {
		literals := make([]literal, len(candidates[step].resources))
		for i, r := range candidates[step].resources {
			literals[i].resource = r
		}
		x.addVariable(literals)
	}
	for choice, options := range m.options {
		x.addVariable(listValues(len(options)))
		for o := range options {
			for _, step := range options[o].steps {
				x.addEntry(step, x.firstLiteral[len(m.Steps)+choice]+o, -1)
			}
		}
	}
	for step, member := range m.memberships {
		if member != inEveryFlow {
			x.rows[step].RHS = 0
		}
	}
	x.addTieRows()
	x.addCapacityRows()
	x.addPrecedenceRows()
	return x
}

func listValues(count int) []literal {
	literals := make([]literal, count)
	for i := range literals {
		literals[i].value = i
	}
	return literals
}

// addVariable adds a variable, with a row that makes its literals sum to 1.
func (x *relaxation) addVariable(literals []literal) {
	// Lowering the costs by tiny random amounts prevents cycling, and keeps bounds valid.
	maxPerturbation := optimalityTolerance / 10 / float64(len(x.Steps))
	variable := len(x.firstLiteral) - 1
	random := sim.NewStream(0, "reconfigure perturbation", variable)
	for _, l := range literals {
		l.variable = variable
		cost := -float64(maxPerturbation * random.Float64())
		if l.resource != nil {
			cost += l.resource.cost
		}
		x.literals = append(x.literals, l)
		x.columns = append(x.columns, simplex.Column{Cost: cost, Max: 1, Optional: true, Entries: []simplex.Entry{{Row: len(x.rows), Value: 1}}})
	}
	x.rows = append(x.rows, simplex.Row{RHS: 1})
	x.firstLiteral = append(x.firstLiteral, len(x.literals))
}

// addInequality adds a row whose sum is at most rhs, and returns its index.
func (x *relaxation) addInequality(rhs float64) int {
	x.rows = append(x.rows, simplex.Row{RHS: rhs, Range: 2 * capacity}) // no row has more slack
	return len(x.rows) - 1
}

func (x *relaxation) addEntry(row, column int, value float64) {
	if value != 0 {
		x.columns[column].Entries = append(x.columns[column].Entries, simplex.Entry{Row: row, Value: value})
	}
}

// iterateCandidates yields the column and the resource of each literal of step.
func (x *relaxation) iterateCandidates(step int) func(yield func(int, *resource) bool) {
	return func(yield func(int, *resource) bool) {
		for j := x.firstLiteral[step]; j < x.firstLiteral[step+1] && yield(j, x.literals[j].resource); {
			j++
		}
	}
}

// addTieRows adds a variable for each tie, and lets a tied step use an algorithm
// only to the extent that its tie does.
func (x *relaxation) addTieRows() {
	for _, tie := range x.Ties {
		values := map[int]int{} // by algorithm
		for _, step := range tie {
			for _, r := range x.iterateCandidates(step) {
				if _, exists := values[r.algorithm]; !exists {
					values[r.algorithm] = len(values)
				}
			}
		}
		firstColumn := len(x.columns)
		x.addVariable(listValues(max(len(values), 1)))
		for _, step := range tie {
			rows := map[int]int{} // by algorithm
			for j, r := range x.iterateCandidates(step) {
				if _, exists := rows[r.algorithm]; !exists {
					rows[r.algorithm] = x.addInequality(0)
					x.addEntry(rows[r.algorithm], firstColumn+values[r.algorithm], -1)
				}
				x.addEntry(rows[r.algorithm], j, 1)
			}
		}
	}
}

// addCapacityRows adds a row for each limit and each device capacity that some plan exceeds.
func (x *relaxation) addCapacityRows() {
	// A group is the literals that share capacities: those of one device, or all of them.
	byDevice := make([][]int, len(x.Devices)+1)
	var all []int
	for j, l := range x.literals[:x.firstLiteral[len(x.Steps)]] {
		byDevice[l.resource.device] = append(byDevice[l.resource.device], j)
		all = append(all, j)
	}
	for q := range len(usage{}) {
		x.addKnapsackRow(all, func(r *resource) float64 { return r.limitUsage[q] })
		for _, columns := range byDevice {
			x.addKnapsackRow(columns, func(r *resource) float64 { return r.deviceUsage[q] })
		}
	}
}

// addKnapsackRow limits the total weight of columns, which must be in ascending
// order, unless the largest possible total is within capacity.
func (x *relaxation) addKnapsackRow(columns []int, getWeight func(*resource) float64) {
	var maxTotal, stepMax float64
	for i, j := range columns {
		stepMax = max(stepMax, getWeight(x.literals[j].resource))
		if i+1 == len(columns) || x.literals[columns[i+1]].variable != x.literals[j].variable {
			maxTotal += stepMax
			stepMax = 0
		}
	}
	if maxTotal > capacity {
		row := x.addInequality(capacity)
		for _, j := range columns {
			x.addEntry(row, j, getWeight(x.literals[j].resource))
		}
	}
}

// An event is the time at which a set of steps has finished.
type event struct {
	steps    []int
	useCount int // of rows that start at it
	column   int
}

// listEvents returns the distinct predecessor sets, and the one at which each step
// starts. The last event is the end of the protocol.
func (m *model) listEvents() (events, starts []*event) {
	bySteps := map[string]*event{}
	hasSuccessor := make([]bool, len(m.Steps))
	for _, step := range m.Steps {
		predecessors := slices.Compact(slices.Sorted(slices.Values(step.After)))
		key := fmt.Sprint(predecessors)
		if bySteps[key] == nil {
			bySteps[key] = &event{steps: predecessors}
			events = append(events, bySteps[key])
		}
		starts = append(starts, bySteps[key])
		for _, predecessor := range predecessors {
			hasSuccessor[predecessor] = true
		}
	}
	end := new(event)
	for step := range m.Steps {
		if !hasSuccessor[step] {
			end.steps = append(end.steps, step)
		}
	}
	events = append(events, end)
	for _, e := range events {
		for _, step := range e.steps {
			starts[step].useCount++
		}
	}
	return events, starts
}

// isInChain reports whether e only links two consecutive steps, and so needs no column.
func (e *event) isInChain() bool { return len(e.steps) == 1 && e.useCount == 1 }

// addPrecedenceRows adds a column for each event, and a row for each chain of steps
// between two events. A sequential protocol therefore has one row.
func (x *relaxation) addPrecedenceRows() {
	events, starts := x.listEvents()
	for _, e := range events {
		if len(e.steps) == 0 || e.isInChain() {
			continue
		}
		x.hasParallelSteps = x.hasParallelSteps || len(e.steps) > 1
		e.column = len(x.columns)
		x.columns = append(x.columns, simplex.Column{Max: capacity})
		for _, step := range e.steps {
			row := x.addInequality(0)
			x.addEntry(row, e.column, -1)
			for {
				for j, r := range x.iterateCandidates(step) {
					x.addEntry(row, j, r.time)
				}
				if !starts[step].isInChain() {
					break
				}
				step = starts[step].steps[0]
			}
			if len(starts[step].steps) > 0 {
				x.addEntry(row, starts[step].column, 1)
			}
		}
	}
	x.makespanColumn = len(x.columns) - 1
	x.columns[x.makespanColumn].Cost = x.timeWeight
}
