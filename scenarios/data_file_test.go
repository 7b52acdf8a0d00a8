package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	traceCases   = "../churn/testdata/"
	latencyCases = "../sim/network/testdata/"
)

func loadDataScenario(text string) (*Scenario, error) {
	source, err := Parse("s.yaml", []byte("dht: {profile: kademlia}\n"+text))
	if err != nil {
		return nil, err
	}
	return source.Scenario()
}

func writeTestFiles(t *testing.T, directory string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTrace_PublicFormatsGiveExpectedMetrics(t *testing.T) {
	for text, expected := range map[string]map[string]float64{
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "expected.csv}":               nil,
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "failure-trace-archive.tab}":  nil,
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "up-and-down-rows.tab}":       nil,
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "nebula-sessions.csv}":        nil,
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "oversim-events.trace}":       nil,
		"duration: 1h\nchurn: {model: trace, file: " + traceCases + "milliseconds.csv, unit: ms}": nil,
		"duration: 12h\nchurn: {model: trace, file: " + traceCases + "hash-names.csv}":            {"departures_total": 2},
	} {
		if expected == nil {
			expected = map[string]float64{"nodes_online_mean": 4, "departures_total": 3}
		}
		scenario, err := loadDataScenario(text)
		if err != nil {
			t.Fatal(err)
		}
		result, err := scenario.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]float64{}
		for _, sample := range result.Metrics {
			got[sample.Name] = sample.Value
		}
		for name, value := range expected {
			if got[name] != value {
				t.Errorf("%q: %s is %v, expected %v", text, name, got[name], value)
			}
		}
	}
}

func TestTrace_WithoutUnitAndTransitionsIsRefused(t *testing.T) {
	const text = "duration: 1h\nchurn: {model: trace, file: " + traceCases + "milliseconds.csv"
	const expected = "no node would join or leave during the run: in seconds, the median session lasts 916h40m; give the unit"
	if _, err := loadDataScenario(text + "}"); err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got %v, expected %s", err, expected)
	}
	if _, err := loadDataScenario(text + ", unit: s}"); err != nil {
		t.Error(err)
	}
}

func TestDataFiles_AreDescribedAndStoredScenarioReadsThemAlike(t *testing.T) {
	scenario, err := loadDataScenario("duration: 1h\nnetwork: {latency: {model: matrix, file: " + latencyCases + "king.txt}}\n" +
		"churn: {model: trace, file: " + traceCases + "failure-trace-archive.tab, columns: {node: node_name, state: 6}}")
	if err != nil {
		t.Fatal(err)
	}
	expected := []string{"Churn trace: 5 hosts, span 2h, median session 55m", "Latency: 4 sites, median round trip 75ms"}
	if !slices.Equal(scenario.DataFiles, expected) {
		t.Errorf("got %q, expected %q", scenario.DataFiles, expected)
	}
	files := map[string]string{"scenario.yaml": string(scenario.Resolved.YAML())}
	for _, input := range scenario.Resolved.Inputs {
		files[input.Name] = string(input.Data)
	}
	if got := loadStoredDataFiles(t, files); !slices.Equal(got, expected) {
		t.Errorf("stored: got %q, expected %q", got, expected)
	}
}

// loadStoredDataFiles writes files as a run directory, and returns the DataFiles of its scenario.
func loadStoredDataFiles(t *testing.T, files map[string]string) []string {
	t.Helper()
	directory := t.TempDir()
	files["result.json"] = "{}"
	writeTestFiles(t, directory, files)
	source, err := Load(filepath.Join(directory, "scenario.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := source.Scenario()
	if err != nil {
		t.Fatal(err)
	}
	return scenario.DataFiles
}

func TestDataFiles_InVersion1RunDirectorySkipLaterChecks(t *testing.T) {
	got := loadStoredDataFiles(t, map[string]string{
		"scenario.yaml": "version: 1\nduration: 1h\nchurn: {model: trace, file: inputs/t.csv, start: 0s}\n" +
			"network: {latency: {model: matrix, unit: ms, file: inputs/m.csv}}\n",
		"inputs/t.csv": "node,join,leave,group,status\na,0,4000,x,1\na,4000,7200,y,2\n#c,0,7200,x,1\nb,0,7200,x,0\n",
		"inputs/m.csv": "0,41.500,30\n41.500,0,60\n30,60,0\n",
	})
	if expected := []string{"Churn trace: 2 hosts, span 2h, median session 2h", "Latency: 3 sites, median round trip 41.5ms"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestDataFiles_OfVersion1ScenarioKeepTheirDocumentedMeaning(t *testing.T) {
	directory := t.TempDir()
	writeTestFiles(t, directory, map[string]string{
		"comment.csv": "node,join,leave\na,0,60\n#c,0,60\nb,0,7200\n",
		"quiet.csv":   "node,join,leave\na,0,7200\nb,0,7200\n",
		"grid.csv":    "0,41.500,30\n41.500,0,60\n30,60,0\n",
	})
	for block, expected := range map[string]string{
		"churn: {model: trace, file: " + directory + "/comment.csv}":            "Churn trace: 2 hosts, span 2h, median session 1h0m30s",
		"churn: {model: trace, file: " + directory + "/quiet.csv}":              "Churn trace: 2 hosts, span 2h, median session 2h",
		"network: {latency: {model: matrix, file: " + directory + "/grid.csv}}": "Latency: 3 sites, median round trip 41.5ms",
	} {
		if _, err := loadDataScenario("duration: 1h\n" + block); err == nil {
			t.Errorf("%s: accepted without version 1", block)
		}
		scenario, err := loadDataScenario("version: 1\nduration: 1h\n" + block)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(scenario.DataFiles, []string{expected}) {
			t.Errorf("%s: got %q, expected %q", block, scenario.DataFiles, expected)
		}
	}
	for name, expected := range map[string]string{"milliseconds.csv": "no node would join or leave", "thousands-separator.tsv": "may mark thousands"} {
		_, err := loadDataScenario("version: 1\nduration: 1h\nchurn: {model: trace, file: " + traceCases + name + "}")
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", name, err, expected)
		}
	}
}

func TestLoad_IdentifiesConfigurationsOfOtherSimulators(t *testing.T) {
	directory := t.TempDir()
	writeTestFiles(t, directory, map[string]string{
		"kad.cfg":     "# ::: Kademlia :::\nSIZE 5000\nnetwork.size SIZE\nprotocol.0link peersim.core.IdleProtocol\n",
		"omnetpp.ini": "[Config Kademlia]\n**.targetOverlayTerminalNum = 100\n",
		"other.cfg":   "hello\n",
	})
	for name, expected := range map[string]string{
		"kad.cfg":     "is a configuration for PeerSim, not a YAML scenario; docs/from-peersim.md",
		"omnetpp.ini": "is a configuration for OverSim",
		"other.cfg":   "KEY: VALUE",
	} {
		if _, err := Load(filepath.Join(directory, name)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", name, err, expected)
		}
	}
}
