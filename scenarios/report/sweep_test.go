package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/sim/metric"
)

func joinFigureNames(figures []metric.Figure) string {
	var names []string
	for _, f := range figures {
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

func TestSweepPage_ShowsActorMetricsFirst(t *testing.T) {
	for expected, sweep := range map[string]*Sweep{
		"vanish_available_ratio_over_time": newSampleSweep(),
		"vanish_similarity_by_churn.mean_session vanish_available_ratio_over_time messages_total_by_churn.mean_session": newSampleSweep(Key{"dht.k", []string{"8"}}, sessions),
	} {
		if actual := joinFigureNames(sweep.BuildPage().Figures); actual != expected {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}

func TestRankMetrics_InterleavesActors(t *testing.T) {
	var metrics []*metric.Metric
	for name := range strings.FieldsSeq("bytes_total messages_total lookups_total lookup_recall_ratio lookup_exact_ratio vanish_similarity mine_first mine_second") {
		m := &metric.Metric{Name: name, Order: map[string]int{"vanish_similarity": 1, "lookup_exact_ratio": 2, "messages_total": 3}[name]}
		if strings.HasSuffix(name, "_total") {
			m.Kind = metric.Counter
		}
		metrics = append(metrics, m)
	}
	expected := "vanish_similarity lookup_exact_ratio mine_first lookup_recall_ratio mine_second messages_total"
	if actual := strings.Join(getMetricNames(slices.Concat(rankMetrics(metrics))), " "); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestSweepPage_OneKeyGivesSortedLineWithBand(t *testing.T) {
	figures := newSampleSweep(sessions).BuildPage().Figures
	line := figures[0].Lines[0]
	curve := figures[1].Lines[0]
	if actual, expected := fmt.Sprintf("%g %g %.2f %.2f", line.X, line.Y, line.Low, line.High), "[4 8 16 32] [0.8 0.9 0.7 0.6] [0.78 0.88 0.68 0.58] [0.82 0.92 0.72 0.62]"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
	if actual, expected := fmt.Sprintf("%s %g %.2f %.2f", curve.Label, curve.X, curve.Low, curve.High), "4h [1 2 3] [0.94 0.75 0.00] [1.00 0.85 0.06]"; actual != expected {
		t.Errorf("got %s, expected a band clamped to [0, 1]: %s", actual, expected)
	}
}

func TestSweepPage_DrawsReferenceUnlessItsKeyVaries(t *testing.T) {
	for key, expected := range map[string]string{"workload.vanish.shares": "ideal[0 1.5 3] [1 0 0]", "workload.vanish.timeout": "2[1 2 3] [0.99 0.8 0.01]"} {
		sweep := newSampleSweep(newIntegerKey(key, 2))
		sweep.Scenario = "workload:\n  values:\n    timeout: 1s\n  vanish:\n    shares: 10\n    timeout: 1h30m\n"
		lines := sweep.BuildPage().Figures[1].Lines
		if last := lines[len(lines)-1]; fmt.Sprint(last.Label, last.X, last.Y) != expected {
			t.Errorf("%s: the last line is %v, expected %s", key, last, expected)
		}
	}
}

func TestSweepPage_ThreeKeysGiveHeatMapGrid(t *testing.T) {
	sweep := newSampleSweep(profiles, shares, sessions)
	sweep.Points = sweep.Points[1:]
	page := sweep.BuildPage()
	grid := page.Figures[0].Grid
	if len(grid.Panels) != 3 || grid.Panels[1].Title != "DHT profile = mainline" || len(grid.Panels[0].Heat.Cells) != 11 {
		t.Fatalf("got %+v", grid)
	}
	if expected := (metric.Cell{X: 32, Y: 0.2, Value: 0.777}); !slices.Contains(grid.Panels[1].Heat.Cells, expected) {
		t.Errorf("got %v, expected %v among them", grid.Panels[1].Heat.Cells, expected)
	}
	if !strings.Contains(page.Warning, "175 of 180 runs") {
		t.Errorf("the warning is %q", page.Warning)
	}
}

func TestSweepPage_ShowsRunCountOfIncompleteMeans(t *testing.T) {
	sweep := newSampleSweep(sessions)
	if page := sweep.BuildPage(); strings.Contains(fmt.Sprint(page.Headlines, page.Tables[0], page.Figures[0].Caption), "run") {
		t.Errorf("complete means have a run count: %v", page.Tables[0])
	}
	sweep.Points[0].Results[similarity.Name] = Estimate{Mean: 0.9, CI95: 0.02, RunCount: 3}
	page := sweep.BuildPage()
	for actual, expected := range map[string]string{
		page.Tables[0].Rows[0][1]: "90.0% ± 2.0 (3 of 5 runs)",
		page.Headlines[0].Note:    "highest: 90.0% at churn.mean_session=8h (3 of 5 runs)",
		page.Figures[0].Caption:   "some means are of only 3 runs.",
	} {
		if !strings.HasSuffix(actual, expected) {
			t.Errorf("got %q, expected the suffix %q", actual, expected)
		}
	}
}

func TestSelectFigures_UsesSelectedKeyAsXAxis(t *testing.T) {
	figures, err := newSampleSweep(sessions, shares).SelectFigures(Selection{Metrics: []string{"Vanish_Similarity"}, X: "malice.drop.share"})
	requireNoError(t, err)
	line := figures[1].Lines[3]
	if actual, expected := fmt.Sprint(line.Label, line.X, line.Y), "32h[0 0.1 0.2] [0.6 0.59 0.58]"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestNewDimension_IsNumericOnlyWithCommonUnit(t *testing.T) {
	for values, expected := range map[string]string{
		"4h 8h 16h":     "hours log [4 8 16]",
		"90s 30m 1h":    "minutes [1.5 30 60]",
		"1d 4d 7d":      "days [1 4 7]",
		"0 5% 0.5":      "ratio [0 0.05 0.5]",
		"1000 100 1e4":  "log [100 1000 10000]",
		"7 70%":         "names [0 1]",
		"30m 1h never":  "names [0 1 2]",
		"0.1 10% 20%":   "names [0 1 2]",
		"1 2 3 4 5 6 7": "[1 2 3 4 5 6 7]",
	} {
		d := newDimension(Key{"key", strings.Fields(values)}, 0)
		actual := d.axis.Unit
		if d.axis.Log {
			actual += " log"
		}
		if d.axis.Names != nil {
			actual += " names"
		}
		var coordinates []float64
		for _, value := range d.values {
			coordinates = append(coordinates, d.coordinates[value])
		}
		if actual = strings.TrimSpace(fmt.Sprint(actual, " ", coordinates)); actual != expected {
			t.Errorf("%s: got %s, expected %s", values, actual, expected)
		}
	}
}

func newIntegerKey(name string, count int) Key {
	key := Key{Name: name}
	for i := range count {
		key.Values = append(key.Values, strconv.Itoa(i+1))
	}
	return key
}

func TestSweepPage_CaptionReportsOmittedLinesAndPanels(t *testing.T) {
	f := newSampleSweep(newIntegerKey("a", 9), newIntegerKey("b", 8), newIntegerKey("c", 7), newIntegerKey("d", 7)).BuildPage().Figures[1]
	if len(f.Grid.Panels) != maxPanels || !strings.Contains(f.Caption, "7 of the 8 values of b") || !strings.Contains(f.Caption, "48 of 49 panels") {
		t.Errorf("%d panels, and %q", len(f.Grid.Panels), f.Caption)
	}
}

func BenchmarkSweepOf10000Points(b *testing.B) {
	sweep := newSampleSweep(newIntegerKey("a", 25), newIntegerKey("b", 20), newIntegerKey("c", 20))
	dir := b.TempDir()
	for b.Loop() {
		requireNoError(b, Write(dir, sweep.BuildPage()))
	}
}
