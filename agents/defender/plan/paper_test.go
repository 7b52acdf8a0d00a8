package plan

import (
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

// An independent program computed these optima by enumeration or branch and bound.
var waterOptima = []struct {
	budget    float64
	plan      string
	objective float64
}{
	{50, "M5 M20", 204.7399348063},
	{100, "M5 M6 M20 M22 M27", 173.5617662995},
	{math.Inf(1), "M5 M6 M15 M20 M22 M27 M31 M34", 161.5152832321},
}

func assertWaterOptima(t *testing.T, o Options) {
	t.Helper()
	for _, expected := range waterOptima {
		p := loadWaterProblem(t, expected.budget)
		r := Solve(p, o)
		if got := formatIDs(p, r.Plan); got != expected.plan || !(math.Abs(r.Objective-expected.objective) <= 1e-9) || r.Proved != (o.Evaluations == 0) {
			t.Errorf("budget %v, %+v: %s at %v, proved %v; expected %+v", expected.budget, o, got, r.Objective, r.Proved, expected)
		}
	}
}

func TestEq13_WaterOptimaAreProved(t *testing.T) {
	assertWaterOptima(t, Options{})
	assertWaterOptima(t, Options{Method: Exact})
}

func TestHybrid_FindsWaterOptimaFor30Seeds(t *testing.T) {
	testenv.SkipIfShort(t)
	for seed := range uint64(30) {
		assertWaterOptima(t, Options{Seed: seed + 1, Evaluations: 20_000}) // an explicit limit disables the proof
	}
}

func TestSection74_PlanIsSuboptimal(t *testing.T) {
	p := loadWaterProblem(t, math.Inf(1))
	printed := []int{3, 12, 13, 17, 32}
	objective := p.ComputeObjective(NewSolver(p, Options{}).Assess(printed).Risk, p.SumCosts(printed))
	if formatIDs(p, printed) != "M4 M13 M14 M18 M33" || p.SumCosts(printed) != 65 || !(math.Abs(objective-335.9086371685) <= 1e-9) {
		t.Errorf("%s costs %v and scores %v", formatIDs(p, printed), p.SumCosts(printed), objective)
	}
	for _, method := range []Method{QLPSO, PSO} {
		if r := Solve(p, Options{Method: method, Evaluations: 3000}); !(r.Objective <= 250) {
			t.Errorf("%s reached only %v", method, r.Objective)
		}
	}
}

func TestEq8_PricesActionsByTable7(t *testing.T) {
	const text = "id,cost,action,asset_value,factor,nodes\nA,,Disable,2,0,1\nB,,disconnect,40,0,1\nC,,patch,0.5,0,1\nD,,install,1,0,1\nE,7,patch,1,0,1"
	measures, err := ReadMeasures(loadWaterProblem(t, 1).Graph, graph.File{Name: "m", Data: []byte(text)})
	if err != nil || !slices.EqualFunc(measures, []float64{71.4, 1144, 10.7, 14.3, 7}, func(m Measure, cost float64) bool { return m.Cost == cost }) {
		t.Errorf("got %+v, %v", measures, err)
	}
}

func TestFig10_CurvesEndAtTheSwarmResults(t *testing.T) {
	p := loadWaterProblem(t, math.Inf(1))
	for _, method := range []Method{PSO, QLPSO} {
		curve := NewSolver(p, Options{Seed: 1}).TraceSwarm(method)
		expected := Solve(p, Options{Method: method, Seed: 1, Evaluations: traceIterations * swarmSize}).Objective
		if len(curve) != traceIterations || curve[len(curve)-1] != expected || !(curve[0] > expected) {
			t.Errorf("%s: got the curve %v, expected it to decrease to %v", method, curve, expected)
		}
	}
}

func TestEq14_BudgetIsStrict(t *testing.T) {
	p := loadWaterProblem(t, 42) // the cost of M5 and M20
	if r := Solve(p, Options{Method: Exact}); r.Cost >= 42 {
		t.Errorf("%s costs %v", formatIDs(p, r.Plan), r.Cost)
	}
	p.Measures = []Measure{{Cost: 0.7, Nodes: []int{20}}, {Cost: 0.1, Nodes: []int{25}}}
	p.Budget = 0.8 // 0.7 + 0.1 < 0.8 in floating point
	if r := Solve(p, Options{}); len(r.Plan) != 1 {
		t.Errorf("a budget of 0.8 allowed %v", r.Plan)
	}
}

func TestTables2And3_StatesAreQuartiles(t *testing.T) {
	w := &swarm{globalBest: scoredPosition{[]float64{0, 0, 0, 0}, 10}, particles: []particle{{objective: 50}}}
	for _, c := range []struct {
		coordinates scoredPosition
		state       int
	}{
		{scoredPosition{[]float64{0, 0, 0, 0.49}, 19.9}, 0*quartileCount + 0},
		{scoredPosition{[]float64{0, 0, 0, 0.5}, 30}, 1*quartileCount + 2},
		{scoredPosition{[]float64{1, 1, 1, 1}, 50}, 3*quartileCount + 3},
	} {
		if got := w.computeState(&particle{scoredPosition: c.coordinates}); got != c.state {
			t.Errorf("%v is in state %d, expected %d", c.coordinates, got, c.state)
		}
	}
}

// Eq. 20 as printed rewards an increase of the objective.
func TestEqs19And20_RewardDecreasingObjective(t *testing.T) {
	objective := 100.0
	w := newSwarm(NewSolver(loadWaterProblem(t, 50), Options{}).startSearch(50, Options{}), Learned, func([]float64) float64 {
		objective -= 10
		return objective
	})
	w.addParticle(make([]float64, 36))
	w.runIteration()
	if w.q.MaxValue(0) != learningRate*10 {
		t.Errorf("a gain of 10 left Q at %v", w.q.MaxValue(0))
	}
}
