package scenarios

import (
	"strings"
	"testing"
)

func TestJoin_CountDependsOnFormatVersion(t *testing.T) {
	const scenario = "duration: 1m\nnetwork: {nodes: 30}\nevents:\n  - at: 0s\n    Join: "
	for _, c := range []struct {
		version, join string
		expectedNodes float64
	}{
		{"", "1", 31}, {"version: 2\n", "1", 31}, {"", "100%", 60}, {"", "1.0", 60}, {"", "2", 32}, {"", "0.5", 45},
		{"version: 1\n", "1", 60}, {"Version: '1'\n", "1e0", 60}, {"version: 1\n", "1,", 60}, {"version: 1\n", "2", 32}, {"version: 1\n", "10%", 33},
	} {
		loaded := must(loadScenario(c.version + scenario + c.join))
		stored := string(loaded.Resolved.YAML())
		if !strings.HasPrefix(stored, "version: 2\n") {
			t.Errorf("%+v: stored as\n%s", c, stored)
		}
		for _, s := range []*Scenario{loaded, must(loadScenario(stored))} {
			if nodes := getMetric(must(s.Run(t.Context(), nil)), "nodes_online_mean"); nodes != c.expectedNodes {
				t.Errorf("%+v: %v nodes online", c, nodes)
			}
		}
	}
}

func TestMigration_ConvertsSweepValuesButNotOverrides(t *testing.T) {
	source := must(Parse("s.yaml", []byte("version: 1\nsweep: {vary: {events: [[{at: 0s, join: 1}], []]}}")))
	if actual := must(source.Sweep()).Vary[0].FormatValues()[0]; actual != "[{at: 0s, join: 100%}]" {
		t.Errorf("the varied value is %s, expected join: 100%%", actual)
	}
	if actual := must(source.Scenario(parseOverrides("events=[{at: 0s, join: 1}]")...)).Resolved.YAML(); !strings.Contains(string(actual), "join: 1\n") {
		t.Errorf("the override is stored as\n%s", actual)
	}
}

func TestMigration_AcceptsOnlyTheIneffectiveKeysOfVersion1(t *testing.T) {
	const text = "version: 1\ndht: {profile: paper, min_age: 1m}\nworkload: {values: {}}\n"
	stored := string(must(loadScenario(text)).Resolved.YAML())
	if again := string(must(loadScenario(stored)).Resolved.YAML()); again != stored || !strings.Contains(stored, "min_age: 1m\n") {
		t.Errorf("stored as\n%s\nand then as\n%s", stored, again)
	}
	for _, c := range []struct{ addition, set, expected string }{
		{"", "dht.store_token=true", "dht.store_token: has no effect"},
		{"malice: {drop: {}}", "malice.drop.from=20h", "has no effect"},
		{"", "version=1", "only the scenario file"},
		{"churn: {model: kad, shape: 2}", "seed=1", "churn.shape: model kad does not read"},
		{"events: [{at: 40h, kill: 0.3}]", "seed=1", "after the run ends"},
	} {
		if _, err := loadScenario(text+c.addition, c.set); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%+v: error %v", c, err)
		}
	}
}

func TestVersion1_AcceptsFlowCollectionsWithoutSpaces(t *testing.T) {
	runScenario := func(network string) string {
		source := must(Parse("test.yaml", []byte("version: 1\nduration: 10m\nnetwork: "+network)))
		return must(must(source.Scenario()).Run(t.Context(), nil)).Fingerprint.String()
	}
	expected := runScenario("{nodes: 20, latency: {model: constant}}")
	if actual := runScenario("{nodes:20, latency:{model:constant}}#comment"); actual != expected {
		t.Errorf("fingerprint %s, expected %s", actual, expected)
	}
}
