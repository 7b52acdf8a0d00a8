package sweep

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// minPrecisionSeeds is the seed count of the first round. With fewer, an interval is too
// often narrow by chance.
const minPrecisionSeeds = 5

// A Precision is a target for the 95% confidence interval of a metric's mean at every point.
type Precision struct {
	Metric string  `json:"metric"`
	Width  float64 `json:"width"` // from the interval's lower to its upper end, in the metric's unit
}

// An UnmetPrecision is a target that the grid's seed count did not meet.
type UnmetPrecision struct {
	Precision
	// WidestInterval is the largest width of any point, or nil if too few runs had a value.
	WidestInterval *float64 `json:"widest"`
}

// ParsePrecision parses METRIC=WIDTH for a result metric of g. WIDTH is a positive number,
// or a percentage for a ratio, or a duration for a metric in seconds.
func (g *Grid) ParsePrecision(text string) (Precision, error) {
	name, widthText, _ := strings.Cut(text, "=")
	var names []string
	units := map[string]string{}
	for _, m := range g.metrics {
		if m.Use&metric.InResult != 0 {
			names = append(names, m.Name)
			units[m.Name] = m.Unit
		}
	}
	if !slices.Contains(names, name) {
		return Precision{}, fmt.Errorf("--precision %.120s: expected METRIC=WIDTH with a result metric of this sweep%s", text, setting.SuggestName(name, names))
	}
	width, unit, ok := setting.ParseQuantity(widthText)
	if unit == "hours" {
		width = metric.Round(width * 3600)
		unit = "seconds"
	}
	if !ok || !(width > 0) || math.IsInf(width, 0) || unit != "" && unit != units[name] {
		return Precision{}, fmt.Errorf("--precision %.120s: expected METRIC=WIDTH with a positive width in the metric's unit, %s", text, units[name])
	}
	return Precision{Metric: name, Width: width}, nil
}

// A precisionTracker chooses the seed count of each round. Its choices depend only on the
// results, not on the order in which runs end, nor on which runs were reused.
type precisionTracker struct {
	grid    *Grid
	targets []Precision
	values  []map[Run]float64 // for each target
}

func newPrecisionTracker(grid *Grid, targets []Precision) precisionTracker {
	t := precisionTracker{grid: grid, targets: targets}
	for range targets {
		t.values = append(t.values, map[Run]float64{})
	}
	return t
}

func (t precisionTracker) getInitialSeedCount() int {
	if len(t.targets) == 0 {
		return t.grid.SeedCount
	}
	return min(minPrecisionSeeds, t.grid.SeedCount)
}

func (t precisionTracker) recordResults(run Run, results map[string]float64) {
	for i, target := range t.targets {
		if value, ok := results[target.Metric]; ok {
			t.values[i][run] = value
		}
	}
}

// planNextRound returns the seed count of the next round, or seedCount if there is none,
// and the targets that seedCount does not meet.
func (t precisionTracker) planNextRound(seedCount int) (next int, unmet []UnmetPrecision) {
	next = seedCount
	for i, target := range t.targets {
		widest := t.computeWidestInterval(t.values[i], seedCount)
		if widest <= target.Width {
			continue
		}
		u := UnmetPrecision{Precision: target}
		// A width falls with the square root of the seed count. The estimate is noisy, so
		// a round adds at most half of the seeds so far.
		growth := 1.5
		if !math.IsNaN(widest) {
			u.WidestInterval = new(widest)
			growth = min(growth, (widest/target.Width)*(widest/target.Width))
		}
		unmet = append(unmet, u)
		next = max(next, seedCount+1, int(growth*float64(seedCount)))
	}
	return min(next, t.grid.SeedCount), unmet
}

// computeWidestInterval skips the points without any value, which may lack the metric's
// actor. It returns NaN if that leaves none, or if a point has only one value.
func (t precisionTracker) computeWidestInterval(values map[Run]float64, seedCount int) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	widest := 0.0
	for point := range t.grid.points {
		var s accumulator
		for seed := 1; seed <= seedCount; seed++ {
			if value, ok := values[Run{Point: point, Seed: seed}]; ok {
				s.add(value)
			}
		}
		if s.count > 0 {
			widest = max(widest, 2*metric.Round(s.computeEstimate().CI95))
		}
	}
	return widest
}
