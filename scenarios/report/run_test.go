package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// newSampleRun returns a run with six figures of two lines, the size of one with lookups and
// Vanish.
func newSampleRun(rows int) *Run {
	r := &Run{Name: "sample", StoppedAt: sim.Never, Scenario: strings.Repeat("key: value\n", 60)}
	for _, m := range world.Metrics {
		r.Results = append(r.Results, metric.Sample{Metric: m, Value: 1234567})
	}
	for _, name := range []string{"a", "b", "captures", "c", "availability", "d"} {
		f := metric.Figure{Name: name, Order: map[string]int{"availability": 1, "captures": 2}[name], X: metric.TimeAxis, Y: metric.Axis{Label: "Noise", Unit: "ratio"}}
		for n := range 2 {
			line := metric.Line{Label: fmt.Sprint("line ", n)}
			for row := range rows {
				line.X = append(line.X, 12*float64(row)/float64(rows))
				line.Y = append(line.Y, float64((row*row+n)*7919%1009)/1009)
			}
			f.Lines = append(f.Lines, line)
		}
		r.Figures = append(r.Figures, f)
	}
	return r
}

func TestRunPage_SortsFiguresByDeclaredOrder(t *testing.T) {
	if actual, expected := joinFigureNames(newSampleRun(2).BuildPage().Figures), "availability captures a b c d"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestRunPage_WarnsOfPartialRun(t *testing.T) {
	run := newSampleRun(2)
	run.StoppedAt = 90*time.Minute + 5*time.Millisecond
	if actual := run.BuildPage().Warning; !strings.Contains(actual, "stopped at simulated time 1h30m.") {
		t.Errorf("the warning is %q", actual)
	}
}

func BenchmarkWriteRunPage(b *testing.B) {
	for _, rows := range []int{120, 10_000, 100_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			run := newSampleRun(rows)
			dir := b.TempDir()
			for b.Loop() {
				requireNoError(b, Write(dir, run.BuildPage()))
			}
		})
	}
}
