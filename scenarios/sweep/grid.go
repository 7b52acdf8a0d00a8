package sweep

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Grid is the validated set of points of a sweep.
type Grid struct {
	Name, Description string
	DataFiles         []string // the elements of Scenario.DataFiles that all points have
	SeedCount         int
	Keys              []report.Key

	source        *scenarios.Source
	overrides     []setting.Override
	variations    []setting.Variation
	points        []point          // the last key varies fastest
	metrics       []*metric.Metric // the union over all points
	effects       setting.Effects  // merged over all points
	firstScenario string           // of the first point, as YAML
	inputDigests  map[*byte][sha256.Size]byte
}

type point struct {
	digest            string // see computeDigest
	memoryBytes       int64  // estimate for one run
	hasIneffectiveKey bool
}

// A Run is one seed at one point. Point is a 0-based index, and Seed starts at 1.
type Run struct{ Point, Seed int }

// NewGrid combines the source's sweep block with overrides and variations, which take
// precedence, and validates every point. If seedCount is 0, the sweep block determines it.
func NewGrid(source *scenarios.Source, overrides []setting.Override, variations []setting.Variation, seedCount int) (*Grid, error) {
	block, err := source.Sweep(overrides...)
	if err != nil {
		return nil, err
	}
	g := &Grid{SeedCount: cmp.Or(seedCount, block.Seeds), source: source, effects: setting.Effects{}, overrides: dedupeOverrides(overrides), inputDigests: map[*byte][sha256.Size]byte{}}
	if g.variations, err = mergeVariations(block.Vary, variations, overrides); err != nil {
		return nil, err
	}
	points, err := countPoints(g.variations, g.SeedCount)
	if err != nil {
		return nil, err
	}
	for p := range points {
		if err := g.addPoint(p); err != nil {
			return nil, g.wrapPointError(p, err)
		}
	}
	g.Keys = newReportKeys(g.variations)
	return g, g.effects.Check()
}

func newReportKeys(variations []setting.Variation) []report.Key {
	keys := []report.Key{}
	for _, v := range variations {
		keys = append(keys, report.Key{Name: v.Key, Values: v.FormatValues()})
	}
	return keys
}

func countPoints(variations []setting.Variation, seedCount int) (int, error) {
	points := 1.0
	for _, v := range variations {
		points *= float64(len(v.Values))
	}
	if points > setting.MaxPoints {
		return 0, fmt.Errorf("the sweep has %.15g points, above the limit of %d; vary fewer values", points, setting.MaxPoints)
	}
	if runs := points * float64(seedCount); runs > scenarios.MaxRuns {
		return 0, fmt.Errorf("%.0f points with %d seeds make %.0f runs, above the limit of %d", points, seedCount, runs, scenarios.MaxRuns)
	}
	return int(points), nil
}

func (g *Grid) addPoint(p int) error {
	scenario, err := g.loadRunScenario(Run{p, 1})
	if err != nil {
		return err
	}
	if p == 0 {
		g.Name = scenario.Name
		g.Description = scenario.Description
		g.DataFiles = slices.Clone(scenario.DataFiles)
		g.firstScenario = string(scenario.Resolved.YAML())
	}
	g.DataFiles = slices.DeleteFunc(g.DataFiles, func(line string) bool { return !slices.Contains(scenario.DataFiles, line) })
	for _, m := range scenario.Metrics {
		if !slices.ContainsFunc(g.metrics, func(cached *metric.Metric) bool { return cached.Name == m.Name }) {
			g.metrics = append(g.metrics, m)
		}
	}
	g.effects.Merge(scenario.Effects)
	g.points = append(g.points, point{g.computeDigest(scenario), scenario.EstimateMemory(), scenario.Effects.Check() != nil})
	return nil
}

// wrapPointError adds the settings of point p to err.
func (g *Grid) wrapPointError(p int, err error) error {
	if len(g.variations) == 0 {
		return err
	}
	g.Keys = newReportKeys(g.variations)
	return fmt.Errorf("%w\n  at the point %.300s", err, strings.Join(g.formatAssignments(p), " "))
}

var descriptionLine = regexp.MustCompile(`(?m)^description: .*\n`)

// stripDescription removes the top-level description from a resolved scenario in YAML.
func stripDescription(yaml string) string {
	return descriptionLine.ReplaceAllString(yaml, "")
}

// computeDigest hashes the model version, the resolved scenario without its description, and
// the data files. Records of different models therefore have different file names.
func (g *Grid) computeDigest(scenario *scenarios.Scenario) string {
	all := fmt.Appendf(nil, "model: %d\n%s", scenarios.ModelVersion, stripDescription(string(scenario.Resolved.YAML())))
	for _, input := range scenario.Resolved.Inputs {
		if len(input.Data) == 0 {
			continue
		}
		// Points share the bytes of a data file, so hash each file once.
		sum, cached := g.inputDigests[&input.Data[0]]
		if !cached {
			sum = sha256.Sum256(input.Data)
			g.inputDigests[&input.Data[0]] = sum
		}
		all = append(all, sum[:]...)
	}
	return fmt.Sprintf("%.10x", sha256.Sum256(all))
}

// EstimateMemory returns the largest memory estimate of runs, in bytes.
func (g *Grid) EstimateMemory(runs []Run) (maxBytes int64) {
	for _, run := range runs {
		maxBytes = max(maxBytes, g.points[run.Point].memoryBytes)
	}
	return maxBytes
}

// getValueIndexes returns, for each key, the index of its value at point.
func getValueIndexes[T any](point int, keys []T, count func(T) int) []int {
	indexes := make([]int, len(keys))
	for k, key := range slices.Backward(keys) {
		indexes[k] = point % count(key)
		point /= count(key)
	}
	return indexes
}

func getPointValues(point int, keys []report.Key) []string {
	values := make([]string, len(keys))
	for k, i := range getValueIndexes(point, keys, func(key report.Key) int { return len(key.Values) }) {
		values[k] = keys[k].Values[i]
	}
	return values
}

// GetValues returns the value of each key at point.
func (g *Grid) GetValues(point int) []string { return getPointValues(point, g.Keys) }

// ListKeyNames returns the names of the varied keys.
func (g *Grid) ListKeyNames() []string { return getKeyNames(g.Keys) }

func getKeyNames(keys []report.Key) []string {
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
	}
	return names
}

func (g *Grid) formatAssignments(point int) []string {
	values := g.GetValues(point)
	for k, key := range g.Keys {
		values[k] = key.Name + "=" + values[k]
	}
	return values
}

func (g *Grid) loadRunScenario(run Run) (*scenarios.Scenario, error) {
	var varied []setting.Override
	for k, i := range getValueIndexes(run.Point, g.variations, func(v setting.Variation) int { return len(v.Values) }) {
		varied = append(varied, g.variations[k].Values[i])
	}
	return g.loadScenario(varied, run.Seed)
}

func (g *Grid) loadScenario(varied []setting.Override, seed int) (*scenarios.Scenario, error) {
	runOverrides := []setting.Override{setting.RemoveKey("sweep"), setting.SetKey("seed", strconv.Itoa(seed))}
	return g.source.SweepPoint(append(sortByDepth(slices.Concat(g.overrides, varied), setting.Override.Key), runOverrides...)...)
}

// FormatRunFlags returns the flags with which `dhtsim run` repeats run.
func (g *Grid) FormatRunFlags(run Run) []string {
	var assignments, flags []string
	for _, set := range g.overrides {
		assignments = append(assignments, set.Key()+"="+set.Value())
	}
	getKey := func(assignment string) string { return strings.SplitN(assignment, "=", 2)[0] }
	for _, assignment := range sortByDepth(append(assignments, g.formatAssignments(run.Point)...), getKey) {
		flags = append(flags, "--set", assignment)
	}
	if g.points[run.Point].hasIneffectiveKey {
		flags = append(flags, "--set", scenarios.AllowIneffectiveKey+"=true")
	}
	return append(flags, "--seed", strconv.Itoa(run.Seed))
}
