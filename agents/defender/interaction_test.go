package defender_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

// certainIntrusion compromises all three PLCs at 1 h, and detects that in the same round.
const certainIntrusion = `step_time: 0s, detection: 1, vulnerabilities: [{at: 0s, nodes: "RULE *", probability: 1}, {at: 59m, nodes: CVE-1999-0517, probability: 1}]`

// writeMeasures writes a table of required measures, and returns its path.
func writeMeasures(t *testing.T, rows string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "measures.csv")
	if err := os.WriteFile(path, []byte("id,cost,factor,required,nodes\n"+rows), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDeployment_DisconnectsHostOnlyWhenAllLinksAreCut(t *testing.T) {
	// The links of 192.168.0.10 are the nodes 5, 10, 12, 19 and 26.
	for rows, expectedOnline := range map[string]float64{
		"A,1,0.3,yes,5 10 12 19 26":            14, // 20 nodes for 12 h, then 8
		"A,1,0.3,yes,5 19\nB,1,0,yes,10 12 26": 14,
		"A,1,0.3,yes,5 10 12 19":               20,
		"A,1,1,yes,5 10 12 19 26":              20,
	} {
		result := runBuiltin(t, "defender", 1, append(slices.Clip(idleDHT),
			"agents.defender={deploy_time: 12h, reserve: 100%, hosts: [{host: 192.168.0.10, share: 60%}], measures: '"+writeMeasures(t, rows)+"'}")...)
		online := result.getMetric("nodes_online_mean")
		if disconnected := result.getMetric("defender_hosts_disconnected_ratio"); online != expectedOnline || (disconnected == 1) != (expectedOnline < 20) {
			t.Errorf("%q: %v nodes online and a disconnected ratio of %v, expected %v online", rows, online, disconnected, expectedOnline)
		}
	}
}

func TestDisconnectedHosts_DoNotReturnUnderChurn(t *testing.T) {
	result := runBuiltin(t, "defender", 1, append(slices.Clip(idleDHT), "churn={mean_session: 1h, mean_offline: 1h}",
		"agents.defender={deploy_time: 0s, share: 100%, measures: '"+writeMeasures(t, "A,1,0,yes,hacl(*)")+"'}")...)
	if online := result.getMetric("nodes_online_mean"); online != 0 {
		t.Errorf("%v nodes are online on average, expected 0", online)
	}
}

func TestDetections_ArePublishedUntilRecovery(t *testing.T) {
	type change struct {
		at       time.Duration
		detected bool
	}
	hostCounts := map[change]int{}
	observeWorld := func(w *world.World) error {
		w.ObserveDetections(func(_ int, detected bool) { hostCounts[change{w.Now(), detected}]++ })
		return nil
	}
	runObserved(t, observeWorld, "defender", 1, append(slices.Clip(idleDHT),
		"agents.defender={deploy_time: 130m, share: 30%, measures: '"+writeMeasures(t, "A,1,0,yes,attackerLocated(*)")+"', "+certainIntrusion+"}")...)
	if len(hostCounts) != 2 || hostCounts[change{time.Hour, true}] != 6 || hostCounts[change{150 * time.Minute, false}] != 6 {
		t.Errorf("got %v, expected 6 hosts detected at 1 h and cleared in the round at 2.5 h", hostCounts)
	}
}

func TestTuner_RaisesThresholdAfterDetection(t *testing.T) {
	testenv.SkipIfShort(t)
	runWithWeight := func(weight string) runResult {
		return runBuiltin(t, "all-agents", 1, "duration=6h", "agents.reconfig=null", "agents.tuner.detected_exposure_weight="+weight,
			"agents.defender={budget: 0, share: 60%, "+certainIntrusion+"}")
	}
	// The attackers see each share with probability 0.6, so P(at least T of 13) is 0.35 for T = 9 and 0.06 for T = 11.
	fixed := runWithWeight("0")
	adaptive := runWithWeight("1")
	if adaptive.getMetric("tuner_threshold") <= fixed.getMetric("tuner_threshold") ||
		adaptive.getMetric("tuner_keys_captured_ratio") > fixed.getMetric("tuner_keys_captured_ratio")/2 {
		t.Errorf("got %v with adaptation and %v without; expected a higher threshold and at most half the captured keys", adaptive.Metrics, fixed.Metrics)
	}
}

func TestReconfigPlanner_LeavesDetectedDevices(t *testing.T) {
	testenv.SkipIfShort(t)
	measureCompromise := func(avoid string) (sum float64) {
		for seed := range 4 {
			sum += runBuiltin(t, "all-agents", seed, "duration=4h", "churn=null", "workload=null", "agents.tuner=null", "agents.reconfig.avoid_detected="+avoid,
				"agents.defender={budget: 0, share: 20%, "+certainIntrusion+"}").getMetric("reconfig_compromised_ratio")
		}
		return sum / 4
	}
	if avoiding, ignoring := measureCompromise("true"), measureCompromise("false"); ignoring == 0 || avoiding > ignoring/2 {
		t.Errorf("the plan uses a compromised device %.3f of the time with avoidance and %.3f without, expected at most half", avoiding, ignoring)
	}
}
