package world_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

// A scaledLink multiplies each delay by its value. With 0 it loses every message.
type scaledLink int

func (factor scaledLink) Transmit(m network.Message, _ *sim.Stream) (time.Duration, bool) {
	return time.Duration(factor) * m.Delay, factor > 0
}

var modelKinds = []world.Kind{
	world.NewLinkKind("network.scaled", "", func(s *setting.Section) network.LinkModel { return scaledLink(s.Count("factor", 1, 0, 9, "")) }),
	world.NewChurnKind("network.sessions", "", func(s *setting.Section, nodeCount int) churn.Model {
		return churn.Renewal(s.Count("hosts", nodeCount, 2, 99, ""), churn.Exponential(time.Hour), nil)
	}),
}

func loadWithModelKinds(networkKeys, otherKeys string) (*scenarios.Scenario, error) {
	source, err := scenarios.Parse("s.yaml", []byte("{duration: 20m, workload: {lookups: {count: 20}}, network: {nodes: 30, "+networkKeys+"}, "+otherKeys+"}"), modelKinds...)
	if err != nil {
		return nil, err
	}
	return source.Scenario()
}

func TestModelKinds_MatchEquivalentBuiltInModels(t *testing.T) {
	for custom, builtIn := range map[string]string{
		"latency: {model: constant, rtt: 100ms}, scaled: {factor: 3}": "network.latency={model: constant, rtt: 300ms}",
		"scaled: {factor: 0}":     "network.loss=1",
		"sessions: {}":            "churn.mean_session=1h",
		"loss: 10%, scaled: {}":   "network.loss=10%",
		"loss: 9%, bandwidth: {}": "network.loss=9%",
	} {
		scenario, err := loadWithModelKinds(custom, "")
		if err != nil {
			t.Fatal(err)
		}
		actual, err := scenario.Run(t.Context(), nil)
		expected := scenariotest.Run(t, "{duration: 20m, workload: {lookups: {count: 20}}, network: {nodes: 30}}", builtIn)
		if err != nil || actual.Fingerprint != expected.Fingerprint {
			t.Errorf("%s: fingerprint %v, expected %v as with %s (error %v)", custom, actual.Fingerprint, expected.Fingerprint, builtIn, err)
		}
	}
}

func TestChurnKind_RefusesConflictingSettings(t *testing.T) {
	for expected, keys := range map[string][2]string{
		"remove the scenario's other churn blocks": {"sessions: {}", "churn: {mean_session: 1h}"},
		"the model has 5 hosts":                    {"sessions: {hosts: 5}", ""},
	} {
		if _, err := loadWithModelKinds(keys[0], keys[1]); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: error %v, expected %q", keys, err, expected)
		}
	}
}
