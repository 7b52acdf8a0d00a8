// Package simplex solves a sequence of related linear programs, as branch and bound
// produces them, with the bounded dual simplex method.
//
// Every variable has finite bounds, so any basis can be made dual feasible and each
// solve starts from the basis of the previous one. The bound that a solve returns
// is recomputed from the original coefficients by weak duality, so rounding errors
// in the basis inverse can weaken it but not invalidate it.
//
// Products are wrapped in float64() to prevent fused multiply-add, so results are
// identical on every CPU.
package simplex

import (
	"math"
	"slices"
)

// A Row is the constraint RHS - Range <= sum of its entries <= RHS.
type Row struct{ RHS, Range float64 }

// An Entry is a nonzero coefficient of a column.
type Entry struct {
	Row   int
	Value float64
}

// A Column is a variable in [Min, Max]. The objective is minimized.
type Column struct {
	Cost, Min, Max float64
	Entries        []Entry
	// Optional marks a column that is fixed at 0 unless it is passed to
	// [Solver.Solve]. Its Min must be 0.
	Optional bool
}

// A Status is the reason why a solve ended.
type Status int

// The statuses.
const (
	Optimal   Status = iota // the values are feasible and optimal, up to rounding errors
	Cutoff                  // the program is infeasible, or its optimum is at least the cutoff
	WorkLimit               // another solve continues from the current basis
)

const (
	feasibilityTolerance = 1e-9
	pivotTolerance       = 1e-8
	dualTolerance        = 1e-14
	zeroTolerance        = 1e-13
	nonbasic             = -1
)

type variable struct {
	Column
	upper       float64 // Max, or 0 while the column is inactive
	value       float64 // while it is nonbasic
	reducedCost float64
	position    int // its index in Solver.basis, or nonbasic
	generation  int // of the last solve in which it was active
}

// A Solver holds a linear program and its current basis.
type Solver struct {
	// Work counts arithmetic operations, as a deterministic measure of time.
	Work int

	rows      []Row
	variables []variable // the columns, and then one slack for each row
	permanent []int      // the variables that are active in every solve

	active, previouslyActive []int
	generation               int

	basis       []int
	basicValues []float64
	duals       []float64
	inverse     basisInverse
	pivotCount  int // since the last factorization

	rhsChange []float64    // from moved nonbasic variables; not yet applied to basicValues
	pivotRow  []pivotEntry // the nonzeros among the active nonbasic variables
}

type pivotEntry struct {
	index int
	value float64
}

// New returns a solver with the slack basis. It takes memory quadratic in len(rows).
func New(rows []Row, columns []Column) *Solver {
	s := &Solver{
		rows:        rows,
		basis:       make([]int, len(rows)),
		basicValues: make([]float64, len(rows)),
		duals:       make([]float64, len(rows)),
		inverse:     newBasisInverse(len(rows)),
		rhsChange:   make([]float64, len(rows)),
		variables:   make([]variable, 0, len(columns)+len(rows)),
		generation:  1,
	}
	for _, column := range columns {
		s.variables = append(s.variables, variable{Column: column, position: nonbasic})
	}
	for i, row := range rows {
		s.basis[i] = len(s.variables)
		s.basicValues[i] = row.RHS
		s.variables = append(s.variables, variable{Max: row.Range, Entries: []Entry{{i, 1}}, position: i})
	}
	for j := range s.variables {
		if v := &s.variables[j]; !v.Optional && v.Max > 0 {
			s.permanent = append(s.permanent, j)
		}
	}
	return s
}

// SetBounds changes the bounds of a column that is not optional, for later solves.
func (s *Solver) SetBounds(column int, low, high float64) {
	s.variables[column].Min = low
	s.variables[column].Max = high
}

// GetValue returns the value of column after a solve.
func (s *Solver) GetValue(column int) float64 {
	v := &s.variables[column]
	if v.position == nonbasic {
		return v.value
	}
	return s.basicValues[v.position]
}

// GetReducedCost returns, after a solve that was not cut off, the reduced cost of
// an active column. If it is positive, then the returned bound plus the reduced
// cost is a bound for the solutions in which the column is Min + 1.
func (s *Solver) GetReducedCost(column int) float64 { return s.variables[column].reducedCost }

// Solve minimizes the objective with the optional columns that are not in columns
// fixed at 0. It stops when the objective reaches cutoff or s.Work reaches maxWork,
// and returns a lower bound on the optimum, which is +Inf if there is no solution.
func (s *Solver) Solve(columns []int, cutoff float64, maxWork int) (bound float64, status Status) {
	s.activateColumns(columns)
	objective := s.computeObjective()
	status = Optimal
	for objective < cutoff {
		row, violation := s.selectLeavingRow()
		if row < 0 {
			break
		}
		entering := s.selectEnteringVariable(row, violation)
		if entering < 0 {
			if s.provesInfeasibility(row) {
				return math.Inf(1), Cutoff
			}
			break
		}
		objective += s.applyPivot(row, entering, violation)
		if s.pivotCount > 500+2*len(s.rows) {
			s.refactorBasis()
			objective = s.computeObjective()
		}
		if s.Work >= maxWork {
			status = WorkLimit
			break
		}
	}
	if bound = s.computeBound(); bound >= cutoff {
		status = Cutoff
	}
	return bound, status
}

// activateColumns updates the bounds, and restores dual feasibility by moving each
// nonbasic variable to the bound that matches the sign of its reduced cost.
func (s *Solver) activateColumns(columns []int) {
	s.generation++
	s.active, s.previouslyActive = s.previouslyActive, s.active
	s.active = append(append(s.active[:0], columns...), s.permanent...)
	for _, j := range s.active {
		v := &s.variables[j]
		if v.generation != s.generation-1 {
			v.reducedCost = v.Cost - multiplyColumn(s.duals, v.Entries)
			s.Work += len(v.Entries)
		}
		v.generation = s.generation
		v.upper = v.Max
		s.moveToOptimalBound(v)
	}
	for _, j := range s.previouslyActive {
		if v := &s.variables[j]; v.generation != s.generation {
			v.upper = 0
			s.moveToOptimalBound(v)
		}
	}
	s.Work += 2*len(s.active) + len(s.previouslyActive)
	s.applyRHSChange()
}

func (s *Solver) moveToOptimalBound(v *variable) {
	if v.position != nonbasic {
		return
	}
	value := v.Min
	if v.reducedCost < -dualTolerance || v.reducedCost <= dualTolerance && v.value == v.upper {
		value = v.upper
	}
	if value != v.value {
		for _, e := range v.Entries {
			s.rhsChange[e.Row] -= float64(e.Value * (value - v.value))
		}
		v.value = value
	}
}

func (s *Solver) applyRHSChange() {
	for row, change := range s.rhsChange {
		if change != 0 {
			s.inverse.addColumn(s.basicValues, row, change)
			s.rhsChange[row] = 0
			s.Work += len(s.rows)
		}
	}
}

func multiplyColumn(vector []float64, entries []Entry) (sum float64) {
	for _, e := range entries {
		sum += float64(vector[e.Row] * e.Value)
	}
	return sum
}

func (s *Solver) multiplyRHS(vector []float64) (sum float64) {
	for i, row := range s.rows {
		sum += float64(vector[i] * row.RHS)
	}
	return sum
}

// computeObjective returns the dual objective for s.duals and the stored reduced costs.
func (s *Solver) computeObjective() float64 {
	objective := s.multiplyRHS(s.duals)
	for _, j := range s.active {
		if v := &s.variables[j]; v.reducedCost < 0 {
			objective += float64(v.reducedCost * v.upper)
		} else if v.Min != 0 {
			objective += float64(v.reducedCost * v.Min)
		}
	}
	s.Work += len(s.rows) + len(s.active)
	return objective
}

// computeBound recomputes the reduced costs from the coefficients, and returns the
// dual objective. That is a lower bound for any value of s.duals.
func (s *Solver) computeBound() float64 {
	for _, j := range s.active {
		v := &s.variables[j]
		v.reducedCost = v.Cost - multiplyColumn(s.duals, v.Entries)
		s.Work += len(v.Entries)
	}
	return s.computeObjective()
}

// selectLeavingRow applies dual steepest edge pricing. violation is the value of the
// row's basic variable minus the bound that it violates. row is -1 if there is none.
func (s *Solver) selectLeavingRow() (row int, violation float64) {
	row = -1
	maxScore := 0.0
	for i, value := range s.basicValues {
		v := &s.variables[s.basis[i]]
		excess := value - v.upper
		if value < v.Min-feasibilityTolerance {
			excess = value - v.Min
		} else if excess <= feasibilityTolerance {
			continue
		}
		if score := excess * excess / max(s.inverse.squaredNorms[i], zeroTolerance); score > maxScore {
			row = i
			violation = excess
			maxScore = score
		}
	}
	s.Work += 2 * len(s.rows)
	return row, violation
}

// selectEnteringVariable computes s.pivotRow and applies the ratio test, which
// prefers the larger pivot among nearly equal ratios. It returns an index into
// s.pivotRow, or -1 if no variable can reduce the violation.
func (s *Solver) selectEnteringVariable(row int, violation float64) int {
	inverseRow := s.inverse.getRow(row)
	s.pivotRow = s.pivotRow[:0]
	entering := -1
	minRatio := math.Inf(1)
	maxPivot := 0.0
	for _, j := range s.active {
		v := &s.variables[j]
		if v.position != nonbasic {
			continue
		}
		s.Work += 1 + len(v.Entries)
		value := multiplyColumn(inverseRow, v.Entries)
		if value == 0 {
			continue
		}
		s.pivotRow = append(s.pivotRow, pivotEntry{j, value})
		pivot := math.Abs(value)
		mustIncrease := value > 0 == (violation > 0)
		if pivot < pivotTolerance || mustIncrease && v.value == v.upper || !mustIncrease && v.value == v.Min {
			continue
		}
		ratio := math.Abs(v.reducedCost) / pivot
		if ratio < minRatio-dualTolerance || ratio < minRatio+dualTolerance && pivot > maxPivot {
			entering = len(s.pivotRow) - 1
			minRatio = ratio
			maxPivot = pivot
		}
	}
	return entering
}

// provesInfeasibility reports whether the combination of the constraints with the
// multipliers in one row of the inverse has no solution within the bounds (Farkas).
func (s *Solver) provesInfeasibility(row int) bool {
	inverseRow := s.inverse.getRow(row)
	var low, high float64
	for _, j := range s.active {
		v := &s.variables[j]
		value := multiplyColumn(inverseRow, v.Entries)
		low += min(value*v.Min, value*v.upper)
		high += max(value*v.Min, value*v.upper)
		s.Work += len(v.Entries)
	}
	rhs := s.multiplyRHS(inverseRow)
	return rhs < low-feasibilityTolerance/2 || rhs > high+feasibilityTolerance/2
}

// applyPivot exchanges the basic variable of row for s.pivotRow[entering], and
// returns the increase of the objective.
func (s *Solver) applyPivot(row, entering int, violation float64) float64 {
	pivot := s.pivotRow[entering]
	in := &s.variables[pivot.index]
	out := &s.variables[s.basis[row]]

	dualStep := in.reducedCost / pivot.value
	for _, e := range s.pivotRow {
		s.variables[e.index].reducedCost -= float64(dualStep * e.value)
	}
	for i, value := range s.inverse.getRow(row) {
		s.duals[i] += float64(dualStep * value)
	}
	in.reducedCost = 0
	out.reducedCost = -dualStep

	column := s.inverse.solveColumn(in.Entries)
	primalStep := violation / pivot.value
	for i, value := range column {
		s.basicValues[i] -= float64(primalStep * value)
	}
	s.basicValues[row] = in.value + primalStep
	out.value = out.Min
	if violation > 0 {
		out.value = out.upper
	}

	out.position = nonbasic
	in.position = row
	s.basis[row] = pivot.index
	s.pivotCount++
	s.Work += len(s.pivotRow) + (4+len(in.Entries))*len(s.rows) + s.inverse.replaceColumn(row, column)
	return float64(dualStep * violation)
}

// refactorBasis recomputes the inverse, the duals and the values, to discard
// accumulated rounding errors. A column that is linearly dependent on the others is
// replaced by a slack.
func (s *Solver) refactorBasis() {
	firstSlack := len(s.variables) - len(s.rows)
	structurals := slices.DeleteFunc(slices.Clone(s.basis), func(j int) bool { return j >= firstSlack })
	s.inverse.setIdentity()
	s.pivotCount = 0
	for i := range s.basis {
		s.basis[i] = firstSlack + i
	}
	for _, j := range structurals {
		v := &s.variables[j]
		v.position = nonbasic
		column := s.inverse.solveColumn(v.Entries)
		row := -1
		maxPivot := pivotTolerance
		for i, value := range column {
			if math.Abs(value) > maxPivot && s.basis[i] >= firstSlack && s.variables[s.basis[i]].position == nonbasic {
				row = i
				maxPivot = math.Abs(value)
			}
		}
		if row >= 0 {
			s.basis[row] = j
			s.Work += (2+len(v.Entries))*len(s.rows) + s.inverse.replaceColumn(row, column)
		}
	}

	clear(s.duals)
	for i, j := range s.basis {
		s.variables[j].position = i
		for k, value := range s.inverse.getRow(i) {
			s.duals[k] += float64(s.variables[j].Cost * value)
		}
		s.rhsChange[i] = s.rows[i].RHS
	}
	for j := range s.variables {
		s.variables[j].value = 0
	}
	s.computeBound()
	for _, j := range s.active {
		s.moveToOptimalBound(&s.variables[j])
	}
	clear(s.basicValues)
	s.applyRHSChange()
}
