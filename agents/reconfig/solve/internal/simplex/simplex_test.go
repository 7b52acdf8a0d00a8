package simplex

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
)

// solveWithGonum returns the optimum over the active columns, or +Inf if there is no
// solution. Rows are inequalities, and each column gets a row for its upper bound.
func solveWithGonum(t *testing.T, rows []Row, columns []Column, active []int) float64 {
	height := len(rows) + len(active)
	matrix := mat.NewDense(height, len(active)+height, nil)
	costs := make([]float64, len(active)+height)
	rhs := make([]float64, height)
	for i := range height {
		matrix.Set(i, len(active)+i, 1)
		if i < len(rows) {
			rhs[i] = rows[i].RHS
		}
	}
	for k, j := range active {
		costs[k] = columns[j].Cost
		for _, e := range columns[j].Entries {
			matrix.Set(e.Row, k, e.Value)
		}
		matrix.Set(len(rows)+k, k, 1)
		rhs[len(rows)+k] = columns[j].Max
	}
	optimum, _, err := lp.Simplex(costs, matrix, rhs, 1e-10, nil)
	if errors.Is(err, lp.ErrInfeasible) {
		return math.Inf(1)
	} else if err != nil {
		t.Fatal(err)
	}
	return optimum
}

// One solver handles a long sequence of column subsets, which covers warm starts,
// interruptions and refactorization.
func TestSolve_MatchesGonumOnRandomSubsets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]Row, 6)
	for i := range rows {
		rows[i] = Row{RHS: random.Float64() - 0.4, Range: 100}
	}
	columns := make([]Column, 16)
	for j := range columns {
		columns[j] = Column{Cost: random.NormFloat64(), Max: 0.5 + random.Float64(), Optional: true}
		for _, i := range random.Perm(len(rows))[:4] {
			columns[j].Entries = append(columns[j].Entries, Entry{i, random.NormFloat64()})
		}
	}
	s := New(rows, columns)
	const solveCount = 600
	infeasibleCount := 0
	for i := range solveCount {
		active := random.Perm(len(columns))[:2+random.IntN(10)]
		expected := solveWithGonum(t, rows, columns, active)
		if bound, _ := s.Solve(active, math.Inf(1), s.Work); !(bound <= expected+1e-9) {
			t.Fatalf("solve %d: the bound after one pivot is %v, above the optimum %v", i, bound, expected)
		}
		actual, _ := s.Solve(active, math.Inf(1), math.MaxInt)
		if actual != expected && !(math.Abs(actual-expected) < 1e-9) {
			t.Fatalf("solve %d: got %v, expected %v", i, actual, expected)
		}
		if math.IsInf(expected, 1) {
			infeasibleCount++
			continue
		}
		objective := 0.0
		for _, j := range active {
			objective += columns[j].Cost * s.GetValue(j)
		}
		if !(math.Abs(objective-expected) < 1e-9) {
			t.Fatalf("solve %d: the values have objective %v, expected %v", i, objective, expected)
		}
	}
	if infeasibleCount < solveCount/20 || infeasibleCount > solveCount*3/4 {
		t.Errorf("%d of %d programs are infeasible, expected both outcomes often", infeasibleCount, solveCount)
	}
}
