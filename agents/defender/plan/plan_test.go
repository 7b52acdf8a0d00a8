package plan

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

func loadWaterProblem(t testing.TB, budget float64) Problem {
	t.Helper()
	g, err := graph.Load("../water")
	file, fileErr := graph.ReadFile("../water/measures.csv")
	if err := errors.Join(err, fileErr); err != nil {
		t.Fatal(err)
	}
	measures, err := ReadMeasures(g, file)
	if err != nil {
		t.Fatal(err)
	}
	return Problem{g, measures, budget, DefaultDelta}
}

func loadDerivedProblem(t testing.TB, name string, budget float64) Problem {
	t.Helper()
	g, err := graph.Load(testenv.RequireSharedData(t, "data/attack-graphs/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return Problem{g, DeriveMeasures(g, 0), budget, DefaultDelta}
}

func formatIDs(p Problem, plan []int) string {
	var names []string
	for _, m := range plan {
		names = append(names, p.Measures[m].ID)
	}
	return strings.Join(names, " ")
}

// selectSubset returns the elements of measures whose bit is set in mask.
func selectSubset(measures []int, mask int) (plan []int) {
	for i, m := range measures {
		if mask>>i&1 == 1 {
			plan = append(plan, m)
		}
	}
	return plan
}

// forEachPlan calls visit for every subset of measures that is within the budget.
func forEachPlan(p Problem, measures []int, visit func(cost, objective float64)) {
	solver := NewSolver(p, Options{Method: Exact})
	for subset := range 1 << len(measures) {
		plan := selectSubset(measures, subset)
		if cost := p.SumCosts(plan); cost < p.Budget || plan == nil {
			visit(cost, p.ComputeObjective(solver.Assess(plan).Risk, cost))
		}
	}
}

func TestSolve_MatchesEnumeration(t *testing.T) {
	for seed := range uint64(150) {
		p := generateRandomProblem(8, seed)
		best := math.Inf(1)
		p.Delta = []float64{0.5, 0.1, 0.9, 1}[seed%4]
		if seed%5 == 0 {
			p.Budget = math.Inf(1)
		}
		forEachPlan(p, []int{0, 1, 2, 3, 4, 5, 6, 7}, func(_, objective float64) { best = min(best, objective) })
		for _, method := range Methods {
			r := Solve(p, Options{Method: method, Seed: seed, Evaluations: 1500})
			optimal := method == Hybrid || method == Exact
			if r.Cost >= p.Budget && len(r.Plan) > 0 || r.Evaluations > 1500 || !(r.Objective >= best-1e-9) || optimal && r.Objective > best+1e-9 {
				t.Errorf("seed %d, %s: %+v, with a budget of %v and an optimum of %v", seed, method, r, p.Budget, best)
			}
		}
		// Without an initial incumbent, an invalid lower bound prunes the optimum.
		s := NewSolver(p, Options{}).startSearch(p.Budget, Options{})
		if !s.runBranchAndBound() || !(math.Abs(s.bestObjective-best) <= 1e-9) {
			t.Errorf("seed %d: branch and bound reached %v, expected %v", seed, s.bestObjective, best)
		}
	}
}

func TestSolve_RespectsConstraintsAndMatchesEnumeration(t *testing.T) {
	for seed := range uint64(60) {
		p := generateRandomProblem(8, seed)
		random := sim.NewStream(seed, "constraints", 0)
		for range 4 {
			m := &p.Measures[random.IntN(8)]
			m.Excludes = append(m.Excludes, p.Measures[random.IntN(8)].ID)
		}
		p.Measures[0].Required = seed%2 == 0
		p.Budget += p.Measures[0].Cost + 1
		best := math.Inf(1)
		for subset := range 1 << 8 {
			if plan := selectSubset([]int{0, 1, 2, 3, 4, 5, 6, 7}, subset); p.CheckPlan(plan) == nil {
				best = min(best, p.ComputeObjective(risk.EstimateRisk(p.Graph, p.ApplyPlan(plan), 0, 1).Risk, p.SumCosts(plan)))
			}
		}
		for _, method := range Methods {
			r := Solve(p, Options{Method: method, Seed: seed, Evaluations: 1000})
			if err := p.CheckPlan(r.Plan); err != nil || (method == Hybrid || method == Exact) && !(math.Abs(r.Objective-best) <= 1e-9) {
				t.Errorf("seed %d, %s: plan %v with objective %v, expected %v: %v", seed, method, r.Plan, r.Objective, best, err)
			}
		}
	}
}

func TestReadMeasures_ReadsConstraintColumns(t *testing.T) {
	p := loadWaterProblem(t, 10)
	const text = "id,cost,factor,nodes,Required,excludes\nA,1,0,21,yes,B C\nB,1,0,26,,long id; A\nC,1,0,32,FALSE\nlong id,1,0,5"
	var err error
	if p.Measures, err = ReadMeasures(p.Graph, graph.File{Name: "m", Data: []byte(text)}); err != nil {
		t.Fatal(err)
	}
	if conflicts := p.ListConflicts(); !reflect.DeepEqual(conflicts, [][]int{{1, 2}, {0, 3}, {0}, {1}}) || !slices.Equal(p.ListRequired(), []int{0}) {
		t.Errorf("conflicts %v, required %v", conflicts, p.ListRequired())
	}
	for expected, plan := range map[string][]int{"A is required": {1}, "A and C exclude each other": {0, 2}} {
		if err := p.CheckPlan(plan); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("plan %v: got the error %v, expected %q", plan, err, expected)
		}
	}
}

func TestSolve_IsDeterministicWithinEvaluationLimit(t *testing.T) {
	p := generateZones(30, 1)
	for _, method := range Methods {
		for _, evaluations := range []int{1, 2, 3, 10, 31, 100, 1000} {
			o := Options{Method: method, Evaluations: evaluations}
			r := Solve(p, o)
			if r.Evaluations > evaluations || r.Cost >= p.Budget || r.Proved || !reflect.DeepEqual(r, Solve(p, o)) {
				t.Errorf("%s in %d evaluations: %+v", method, evaluations, r)
			}
		}
	}
}

func TestComputeFront_IsOptimalAtEachBudget(t *testing.T) {
	for _, budget := range []float64{75, 1e9, math.Inf(1)} {
		p := loadWaterProblem(t, budget)
		solver := NewSolver(p, Options{Evaluations: 5000})
		solved := solver.Solve()
		front := solver.ComputeFront(solved)
		if last := front[len(front)-1]; len(front) < 6 || len(front[0].Plan) > 0 || last.Objective != solved.Objective {
			t.Errorf("budget %v: the front is %+v", budget, front)
		}
		for i := 0; i < len(front) && budget == 75; i++ {
			p.Budget = front[i].Budget
			if expected := Solve(p, Options{Method: Exact}); front[i].Objective != expected.Objective {
				t.Errorf("budget %v: %v, expected %v", p.Budget, front[i].Objective, expected.Objective)
			}
		}
	}
}

func TestSolve_ReportsRiskFromIndependentSamples(t *testing.T) {
	p := loadDerivedProblem(t, "public/cloud-170", 100)
	r := Solve(p, Options{Seed: 1, Evaluations: 1500})
	other := risk.SampleRisk(p.Graph, p.ApplyPlan(r.Plan), 0, 2)
	seen := r.Steps[len(r.Steps)-1].Objective
	if r.After.Samples < 100*searchSamples || r.Objective == seen || !(math.Abs(r.After.Risk-other.Risk) <= 3*other.RiskError) {
		t.Errorf("the search saw %v; risk %v on %d samples, and %v on others", seen, r.After.Risk, r.After.Samples, other.Risk)
	}
}

func TestDeriveMeasures_CoversWaterGraph(t *testing.T) {
	p := loadWaterProblem(t, math.Inf(1))
	p.Measures = DeriveMeasures(p.Graph, 0)
	expected := Measure{ID: "patch:192.168.0.1:CVE-1999-0517", Name: "Patch CVE-1999-0517 on 192.168.0.1", Cost: 18, Factor: 0.45, Nodes: []int{33}}
	if len(p.Measures) != 9+3+3 || !reflect.DeepEqual(p.Measures[14], expected) {
		t.Errorf("got %+v", p.Measures)
	}
}

func TestReadMeasures_ErrorsNameTheLine(t *testing.T) {
	const header = "id,cost,factor,nodes\n"
	p := loadWaterProblem(t, 10)
	for expected, text := range map[string]string{
		`m:2: nodes of A: "99" matches no node`:        header + "A,1,0.5,1 99",
		`m:2: nodes of A: "hacl(x,*)" matches no`:      header + `A,1,0.5,"hacl(x,*)"`,
		"m:2: nodes of A: found nothing":               header + "A,1,0.5",
		"m:2: factor: found 1.5":                       header + "A,1,1.5,1",
		"m:2: cost: found -1":                          header + "A,-1,0.5,1",
		`m:2: cost: found "much"`:                      header + "A,much,0.5,1",
		"m:2: a table may have":                        header + "A,1e13,0.5,1",
		`m:2: cost: found "1,500", where`:              header + `A,"1,500",1,"21,26"`,
		"m:2: id: found nothing":                       header + ",1,0.5,1",
		`m:3: id: "A" is already on line 2`:            header + "A,1,0.5,1\nA,1,0.5,2",
		`m:2: excludes: found "B"`:                     "id,cost,factor,nodes,excludes\nA,1,0.5,1,B",
		`m:2: required: found "maybe"`:                 "id,cost,factor,nodes,required\nA,1,0.5,1,maybe",
		`m:1: found the column "exclude"`:              "id,cost,factor,nodes,exclude\nA,1,0.5,1",
		`m:2: cost is empty, and action: found "pray"`: "id,action,asset_value,factor,nodes\nA,pray,1,0.5,1",
		"m:1: found no measures":                       header,
		"expected a header with the columns id, cost":  "id,price,factor,nodes\nA,1,0.5,1",
		"m:3: a budget of 10 allows nothing: a plan ":  header + "A,11,0.5,1\nB,10,0.5,1",
	} {
		var err error
		if p.Measures, err = ReadMeasures(p.Graph, graph.File{Name: "m", Data: []byte(text)}); err == nil {
			err = p.CheckBudget()
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}

func FuzzReadMeasures(f *testing.F) {
	f.Add("id,name,cost,factor,nodes\nA,a,1.5,5%,\"hacl(internet,*) 3; RULE 5*\"\nB,,0,0,CVE-1999-0517")
	base := loadWaterProblem(f, 50)
	f.Fuzz(func(t *testing.T, text string) {
		p := base
		err := error(nil)
		if p.Measures, err = ReadMeasures(p.Graph, graph.File{Name: "m", Data: []byte(text)}); err != nil {
			return
		}
		if r := Solve(p, Options{Evaluations: 50}); !(r.Cost < p.Budget && r.Objective <= 468.35) || !slices.IsSorted(r.Plan) {
			t.Errorf("got %+v", r)
		}
	})
}

func BenchmarkSolve(b *testing.B) {
	for name, p := range map[string]Problem{"water": loadWaterProblem(b, 100), "zones300": generateZones(300, 1)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Solve(p, Options{})
			}
		})
	}
}
