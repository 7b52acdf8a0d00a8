package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// sampleDir holds a sweep of format version 1 and model 1. It must not be modified.
const version1Dir = "testdata/version1"

func TestOpen_ReturnsGatheredResults(t *testing.T) {
	dir := t.TempDir()
	f := openTestDir(t, dir, newTestGrid(t, tinyScenario, 2, nil, lossVariation))
	if _, err := Open(dir); !IsDir(dir) || IsDir(t.TempDir()) || err == nil || !strings.Contains(err.Error(), "no finished sweep") {
		t.Errorf("before gathering: got error %v", err)
	}
	gathered, _ := runAndGather(t, f, 1)
	formatSweep := func(s *report.Sweep) string { return fmt.Sprint(s.Name, s.Scenario, s.SeedCount, s.Keys, s.Points) }
	if actual := must(Open(dir))(t); formatSweep(actual) != formatSweep(gathered) || len(actual.Points) != 2 {
		t.Errorf("got %s, expected %s", formatSweep(actual), formatSweep(gathered))
	}
}

func TestOpen_ReadsFormatVersion1(t *testing.T) {
	sweep := must(Open(version1Dir))(t)
	rows := readTable(t, version1Dir, "summary.csv")
	if len(sweep.Points) != 2 || len(sweep.Points[1].Curves["vanish_available_ratio"]) != 3 {
		t.Fatalf("got %v", sweep.Points)
	}
	curves := must(sweep.SelectFigures(report.Selection{Metrics: []string{"vanish_available_ratio"}}))(t)[0]
	if last := curves.Lines[len(curves.Lines)-1]; sweep.Model != 1 || curves.Y.Label != "Objects available" || !last.Reference {
		t.Errorf("model %d, axis %q, last line %v; expected model 1 with the built-in title and reference", sweep.Model, curves.Y.Label, last)
	}
	for p, point := range sweep.Points {
		for _, name := range []string{"messages_total", "vanish_similarity"} {
			if e := point.Results[name]; metric.Format(e.Mean) != rows[p][name] || metric.Format(e.CI95) != rows[p][name+"_ci95"] {
				t.Errorf("%s is %v, but summary.csv has %v", name, e, rows[p])
			}
		}
	}
	if _, err := OpenOrCreate(version1Dir, newTestGrid(t, tinyScenario, 1, nil)); err == nil || !strings.Contains(err.Error(), "with model 1") {
		t.Errorf("got error %v, expected a refusal", err)
	}
}

func TestOpen_RejectsInvalidIndex(t *testing.T) {
	text := string(must(os.ReadFile(filepath.Join(version1Dir, indexFile)))(t))
	for _, c := range []struct{ old, new, expected string }{
		{`"version": 1`, `"version": 2`, "reads only version 1"},
		{`"seeds": 2`, `"seeds": 2000000000`, "seeds: found 2000000000"},
		{`"values": [`, `"values": ["3h",`, "the keys have 3"},
		{`"points": [`, `"points": ["../a", "b"], "was": [`, "hexadecimal"},
		{`"name"`, `name`, "invalid character"},
		{``, "\uFEFF", "holds none of the sweep's runs"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, indexFile), []byte(strings.Replace(text, c.old, c.new, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("with %s: got error %v, expected %q", c.new, err, c.expected)
		}
	}
}
