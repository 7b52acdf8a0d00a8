package scenarios

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A golden file is a scenario, then goldenSeparator, then its result as YAML comments.
const (
	goldenPattern   = "testdata/golden/*.yaml"
	goldenCommand   = "go test ./scenarios -run Golden -update"
	goldenSeparator = "# Result, written by: " + goldenCommand + "\n"
)

// releasedModelVersion is the ModelVersion of the latest release. While the two are
// equal, -update refuses to change a pinned fingerprint.
const releasedModelVersion = 1

// readGolden returns the scenario and the pinned result of a golden file.
func readGolden(path string) (scenario, result string) {
	text := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
	scenario, result, _ = strings.Cut(text, goldenSeparator)
	return scenario, result
}

// formatGolden returns the fingerprint, a digest of the series, and the metrics
// sorted by name.
func formatGolden(result world.Result) string {
	var metrics, columns []string
	for _, sample := range result.Metrics {
		metrics = append(metrics, fmt.Sprintf("# %s %s\n", sample.Name, metric.Format(sample.Value)))
	}
	for _, column := range result.Series.Columns {
		columns = append(columns, fmt.Sprint(column.Name, column.Values))
	}
	slices.Sort(metrics)
	slices.Sort(columns)
	digest := sha256.Sum256(fmt.Append(nil, result.Series.Times, columns))
	return fmt.Sprintf("# fingerprint %v\n# series %.8x\n%s", result.Fingerprint, digest, strings.Join(metrics, ""))
}

// subtractLines returns the lines of text that other lacks.
func subtractLines(text, other string) string {
	lines := slices.Collect(strings.Lines(text))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(other, line) }), "")
}

func TestGolden_ResultsMatchPinnedValues(t *testing.T) {
	for _, path := range must(filepath.Glob(goldenPattern)) {
		t.Run(trimDirectoryAndExtension(path), func(t *testing.T) {
			text, expected := readGolden(path)
			scenario, err := must(Parse(path, []byte(text))).Scenario()
			if err != nil {
				t.Fatal(err)
			}
			actual := formatGolden(must(scenario.Run(t.Context(), nil)))
			switch {
			case *update && ModelVersion == releasedModelVersion && expected != "" && strings.Contains(subtractLines(expected, actual), "# fingerprint"):
				t.Errorf("the fingerprint differs from that of released model %d; increase ModelVersion first", ModelVersion)
			case *update:
				if err := os.WriteFile(path, []byte(text+goldenSeparator+actual), 0o666); err != nil {
					t.Fatal(err)
				}
			case actual != expected:
				t.Errorf("expected:\n%sactual:\n%sIf the change is intended, run: %s",
					subtractLines(expected, actual), subtractLines(actual, expected), goldenCommand)
			}
		})
	}
}

func TestGolden_CoversEveryProfileAndActor(t *testing.T) {
	var resolved strings.Builder
	for _, path := range must(filepath.Glob(goldenPattern)) {
		text, _ := readGolden(path)
		resolved.Write(must(must(Parse(path, []byte(text))).Scenario()).Resolved.YAML())
	}
	var expectedLines []string
	for _, profile := range dht.Profiles() {
		expectedLines = append(expectedLines, "profile: "+profile.Name)
	}
	for _, kind := range BuiltinKinds() {
		_, name, _ := strings.Cut(kind.Key, ".")
		expectedLines = append(expectedLines, name+":")
	}
	for _, line := range expectedLines {
		if !strings.Contains(resolved.String(), "\n  "+line+"\n") {
			t.Errorf("no scenario in %s has %q", goldenPattern, line)
		}
	}
}
