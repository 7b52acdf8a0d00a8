package report

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/sim/metric"
)

func TestSplitByDominance_MatchesPairwiseComparison(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := &metric.Metric{Name: "x", Better: metric.Lower}
	y := &metric.Metric{Name: "y", Better: metric.Higher}
	for range 200 {
		points := make([]Point, 12)
		for i := range points {
			points[i] = Point{RunCount: i, Results: map[string]Estimate{"x": {Mean: float64(random.IntN(5))}, "y": {Mean: float64(random.IntN(5))}}}
		}
		front, _ := splitByDominance(points, x, y)
		for _, p := range points {
			isDominated := slices.ContainsFunc(points, func(other Point) bool {
				xGain := p.Results["x"].Mean - other.Results["x"].Mean
				yGain := other.Results["y"].Mean - p.Results["y"].Mean
				return xGain >= 0 && yGain >= 0 && xGain+yGain > 0
			})
			if isDominated == slices.ContainsFunc(front, func(other Point) bool { return other.RunCount == p.RunCount }) {
				t.Fatalf("%v of %v: dominated is %t, but the front is %v", p, points, isDominated, front)
			}
		}
	}
}

func TestSweepHeadline_NamesKeysOfBestPoint(t *testing.T) {
	sweep := newSampleSweep(sessions, shares)
	for direction, expected := range map[metric.Direction]string{
		metric.Higher: "best: 90.0% at churn.mean_session=8h, malice.drop.share=0",
		metric.Lower:  "best: 58.0% at churn.mean_session=32h, malice.drop.share=20%",
	} {
		if h := sweep.buildHeadline(&metric.Metric{Name: similarity.Name, Unit: "ratio", Better: direction}); h.Note != expected || h.Value != "58.0% to 90.0%" {
			t.Errorf("got %+v, expected the note %q", h, expected)
		}
	}
}

func TestNumberFormat_RoundsAlikeAndClampsIntervals(t *testing.T) {
	for _, c := range []struct {
		unit      string
		estimates []Estimate
		expected  string
	}{
		{"seconds", []Estimate{{Mean: 0.4, CI95: 0.02}, {Mean: 12.3456, CI95: 1.5}}, "0.40 s ± 0.02; 12.35 s ± 1.50"},
		{"ratio", []Estimate{{Mean: 0.995, CI95: 0.012}, {Mean: 1}}, "99.5% (98.3 to 100.0); 100.0% ± 0.0"},
		{"messages", []Estimate{{Mean: 1234567.8, CI95: 4321.2}}, "1,234,568 ± 4,321"},
		{"seconds", []Estimate{{Mean: 0.5, CI95: 0.00042}}, "0.5000 s ± 0.0004"},
		{"ratio", []Estimate{{Mean: 0.99996}}, "99.996% ± 0.000"},
		{"seconds", []Estimate{{Mean: 1, CI95: 3}}, "1.00 s (0.00 to 4.00)"},
		{"reward", []Estimate{{Mean: 1, CI95: 3, HasNegative: true}}, "1.00 ± 3.00"},
	} {
		var cells []string
		for _, e := range c.estimates {
			cells = append(cells, newNumberFormat(c.unit, c.estimates).formatEstimate(e, &metric.Metric{Unit: c.unit}))
		}
		if actual := strings.Join(cells, "; "); actual != c.expected {
			t.Errorf("got %q, expected %q", actual, c.expected)
		}
	}
}

func TestPages_DrawExtensionsCountersByDefault(t *testing.T) {
	own := &metric.Metric{Name: "gossip_total", Kind: metric.Counter, Use: metric.InResult | metric.InSeries}
	sweep := newSampleSweep(sessions)
	sweep.Metrics = append(sweep.Metrics, own)
	for _, p := range sweep.Points {
		p.Results[own.Name] = Estimate{Mean: 7, RunCount: 5}
		p.Curves[own.Name] = p.Curves[available.Name]
	}
	run := &Run{Series: metric.Series{Columns: []metric.Column{{Metric: own}}}}
	if names := joinFigureNames(sweep.BuildPage().Figures); !strings.HasPrefix(names, "gossip_total_by_churn.mean_session gossip_total_over_time") {
		t.Errorf("the sweep's figures are %s", names)
	}
	if names := joinFigureNames(run.BuildPage().Figures); names != "gossip_total_over_time" {
		t.Errorf("the run's figures are %s", names)
	}
}
