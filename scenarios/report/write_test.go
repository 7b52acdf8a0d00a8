package report

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestListFigureFiles_NamesAreSafeAndUnique(t *testing.T) {
	var figures []metric.Figure
	for _, name := range []string{"../../up", "Up", "up-2", "", "a.b/c"} {
		figures = append(figures, metric.Figure{Name: name})
	}
	expected := []string{"figures/up.svg", "figures/up-2.svg", "figures/up_2.svg", "figures/figure.svg", "figures/a_b_c.svg"}
	if actual := ListFigureFiles(figures, chart.SVG); !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestWrite_InvalidFigureDoesNotAffectOthers(t *testing.T) {
	dir := t.TempDir()
	requireNoError(t, Write(dir, Page{Figures: []metric.Figure{
		{Name: "bad", Lines: []metric.Line{{X: []float64{1}}}},
		{Name: "good", Lines: []metric.Line{{X: []float64{1}, Y: []float64{1}}}},
	}}))
	page, err := os.ReadFile(filepath.Join(dir, PageFile))
	requireNoError(t, err)
	if !strings.Contains(string(page), "has 1 x and 0 y values") || strings.Count(string(page), "<svg") != 1 {
		t.Errorf("expected one figure and one error message in\n%s", page)
	}
}

func TestWrite_FailureLeavesNoTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	requireNoError(t, os.MkdirAll(filepath.Join(dir, PageFile, "child"), 0o777))
	if err := Write(dir, Page{}); err == nil {
		t.Error("Write succeeded, expected an error")
	}
	if entries, _ := filepath.Glob(filepath.Join(dir, atomicfile.TemporaryPrefix+"*")); len(entries) > 0 {
		t.Errorf("temporary files remain: %v", entries)
	}
}

func TestFormat_RoundsAndGroupsDigits(t *testing.T) {
	for _, c := range [][2]string{
		{formatWithUnit(0.93249, "ratio"), "93.2%"},
		{formatWithUnit(0.99996, "ratio"), "99.996%"},
		{formatWithUnit(0.00002, "ratio"), "0.00200%"},
		{formatWithUnit(41203312, "messages"), "41.2 million"},
		{formatWithUnit(-123456.7, "nodes"), "-123,457"},
		{formatWithUnit(0.5, "seconds"), "0.500 s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, expected %q", c[0], c[1])
		}
	}
}
