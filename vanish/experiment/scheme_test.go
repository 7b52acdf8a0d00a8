package experiment_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

// The last two rows of the tuning paper's Table 1. The paper claims that SSDD resists
// hopping. The first store alone gives each attack a share with a probability of at least
// 1 - (40/60)^10 = 98%, so both capture T shares of every object.
func TestSchemes_ResistHoppingAndSniffingOnlyWithoutRecipientKey(t *testing.T) {
	const scenario = "{duration: 10m, network: {nodes: 40}, dht: {k: 10}, workload: {vanish: {objects: 5, timeout: 10m, probe_every: 5m}}}"
	for _, attack := range []string{"{hop: {sybils: 20, every: 5m}}", "{sniff: {share: 50%}}"} {
		for scheme, expected := range map[string]float64{"vanish": 1, "safevanish": 0, "ssdd": 1, "iss": 0, "fullpp": 0} {
			r := scenariotest.Run(t, scenario, "malice="+attack, "workload.vanish.scheme="+scheme)
			name := scheme + " under " + attack
			assertNear(t, name+": similarity", r.Value("vanish_similarity"), 1, 0)
			assertNear(t, name+": keys captured", r.Value("vanish_keys_captured_ratio"), expected, 0)
			if expected == 0 {
				assertNear(t, name+": captured with the recipient's key", r.Value("vanish_captured_with_recipient_key_ratio"), 1, 0)
			}
		}
	}
}

func TestFullPP_IsReadableOnlyFromReleaseToExpiry(t *testing.T) {
	const scenario = `{duration: 1h, network: {nodes: 30}, dht: {k: 10, expiry: 45m}, malice: {sniff: {share: 50%}},
		workload: {vanish: {objects: 3, scheme: fullpp, release: 30m, timeout: 45m, probe_every: 10m}}}`
	for _, probe := range []string{"get", "census"} {
		r := scenariotest.Run(t, scenario, "workload.vanish.probe="+probe)
		for column, expected := range map[string][]float64{
			"vanish_available_ratio":                   {0, 0, 1, 1, 0, 0},
			"vanish_stored_ratio":                      {1, 1, 1, 1, 0, 0},
			"vanish_captured_with_recipient_key_ratio": {0, 0, 1, 1, 1, 1},
		} {
			if actual := r.Column(column); !slices.Equal(actual, expected) {
				t.Errorf("probe %s: %s is %v, expected %v", probe, column, actual, expected)
			}
		}
		assertNear(t, "similarity by "+probe, r.Value("vanish_similarity"), 1, 0)
	}
	for override, expected := range map[string]string{"workload.vanish.release=46m": "at most the timeout", "workload.vanish.scheme=iss": "release"} {
		if _, err := scenariotest.Load(scenario, override); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: the error is %v, expected it to contain %q", override, err, expected)
		}
	}
}

func TestScheme_DefaultsToVanishAndDeterminesTraffic(t *testing.T) {
	var bytes []float64
	for _, scheme := range []string{"null", "vanish", "ssdd", "safevanish"} {
		r := scenariotest.Run(t, highChurnScenario, "duration=5m", "churn=null", "workload.vanish.scheme="+scheme)
		bytes = append(bytes, r.Value("bytes_workload_total"))
	}
	if bytes[0] != bytes[1] || !slices.IsSorted(bytes) || len(slices.Compact(slices.Clone(bytes))) != 3 {
		t.Errorf("the default, vanish, ssdd and safevanish sent %v bytes; expected the first two equal, then increasing", bytes)
	}
}

func TestForgeAttack_NeverYieldsWrongPlaintext(t *testing.T) {
	const scenario = "{duration: 2m, network: {nodes: 60}, malice: {forge: {share: 40%}}, workload: {vanish: {objects: 20, threshold: 8, probe_every: 2m}}}"
	for _, scheme := range []string{"vanish", "safevanish", "ssdd"} {
		for _, cipher := range []string{"aes-256-gcm", "aes-128-cbc"} {
			w := startWorld(t, scenario, "workload.vanish.scheme="+scheme, "workload.vanish.cipher="+cipher)
			stepUntil(w, time.Minute)
			counts := experiment.StartOpeningAll(w)
			stepUntil(w, sim.Never)
			if counts.WrongVerdict+counts.WrongPlaintext+counts.Damaged > 0 || counts.Forged == 0 || counts.Correct == 0 {
				t.Errorf("%s with %s: %+v", scheme, cipher, *counts)
			}
		}
	}
}
