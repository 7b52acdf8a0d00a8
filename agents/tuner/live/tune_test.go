package live

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

// tuneOnOneNode tunes 2 objects of 4 shares on a node that stores only maxItems shares.
func tuneOnOneNode(t *testing.T, maxItems int, lifetime time.Duration) (Tuning, error) {
	conn, err := mainline.AllowList{}.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	if err != nil {
		t.Fatal(err)
	}
	node := mainline.StartNode(mainline.Config{Conn: conn, MaxItems: maxItems, TTL: mainline.TTLLimits{Default: time.Hour, Max: time.Hour}})
	defer node.Close()
	return Tune(t.Context(), mainline.Network{Bootstrap: []netip.AddrPort{node.Address()}}, Options{
		Problem:     tuner.Problem{MinShares: 4, MaxShares: 4, Default: tuner.ShareParams{Shares: 4, Threshold: 4}},
		Lifetime:    lifetime,
		ObjectCount: 2,
	})
}

// One of the 8 shares is lost, so one object has 3, and 3 is the highest feasible T.
func TestTune_LowersThresholdAfterShareLoss(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	tuning, err := tuneOnOneNode(t, 7, 5*time.Second)
	if err != nil || tuning.Threshold != 3 || tuning.FeasibleCount != 3 || tuning.Warning != "" || *tuning.MedianLifetimeSeconds >= 5 {
		t.Errorf("Tune returned %+v, %v; expected 3 of 4, with 3 feasible choices", tuning, err)
	}
}

// Only one share is stored, so one object has none.
func TestTune_WarnsIfNoChoiceIsFeasible(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	if tuning, err := tuneOnOneNode(t, 1, 5*time.Second); err != nil || tuning.Threshold != 1 || !strings.Contains(tuning.Warning, "gives a lifetime of 5s") {
		t.Errorf("Tune returned %+v, %v; expected 1 of 4, with a warning", tuning, err)
	}
}

func TestTune_RejectsLifetimeThatCannotBeMeasured(t *testing.T) {
	for lifetime, expected := range map[time.Duration]string{2 * time.Hour: "confirm at most 1h", time.Nanosecond: "no share was stored"} {
		if _, err := tuneOnOneNode(t, 8, lifetime); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("with a lifetime of %v the error is %v, expected it to contain %q", lifetime, err, expected)
		}
	}
}

func TestReadTuning_ValidatesFields(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tuning.json")
	for text, expected := range map[string]string{
		`{"version": 1, "lifetime_seconds": 0.3, "shares": 5, "threshold": 2}`:  "",
		`{"version": 2, "lifetime_seconds": 60, "shares": 5, "threshold": 2}`:   "version is 2",
		`{"version": 1, "lifetime_seconds": 60, "shares": 5, "threshold": 6}`:   "threshold is 6",
		`{"version": 1, "lifetime_seconds": 1e30, "shares": 5, "threshold": 2}`: "lifetime_seconds",
		`{"version": 1, "shares": 5, "threshold": 2}`:                           "lifetime_seconds is 0",
		`{"version": 1,`: "tuning.json:1",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		tuning, err := ReadTuning(path)
		if expected == "" && (err != nil || tuning.Lifetime() != 300*time.Millisecond) || expected != "" && (err == nil || !strings.Contains(err.Error(), expected)) {
			t.Errorf("%s: read %+v, %v; expected the error %q", text, tuning, err, expected)
		}
	}
}
