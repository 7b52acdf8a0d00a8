package live

import (
	"fmt"
	"math"
	"time"

	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish/shamir"
)

const formatVersion = 1

// A Tuning is the (N, T) that [Tune] selected for a lifetime, and its measurements.
type Tuning struct {
	Version         int     `json:"version"`
	LifetimeSeconds float64 `json:"lifetime_seconds"`
	Shares          int     `json:"shares"`
	Threshold       int     `json:"threshold"`

	ObjectCount   int     `json:"objects"`
	ProbeCount    int     `json:"probes"`
	Similarity    float64 `json:"similarity"` // on the training objects
	FeasibleCount int     `json:"feasible_choices"`
	// MedianLifetimeSeconds is nil if half of the objects outlived the last probe.
	MedianLifetimeSeconds *float64 `json:"median_lifetime_seconds,omitempty"`
	Warning               string   `json:"warning,omitempty"` // set if FeasibleCount is 0
}

// Lifetime returns LifetimeSeconds as a duration.
func (t *Tuning) Lifetime() time.Duration {
	return time.Duration(math.Round(t.LifetimeSeconds*1e6)) * time.Microsecond
}

// ReadTuning reads and validates the JSON encoding of a [Tuning].
func ReadTuning(path string) (Tuning, error) {
	var t Tuning
	if err := table.ReadJSON(path, &t); err != nil {
		return Tuning{}, err
	}
	err := shamir.Validate(t.Shares, t.Threshold)
	switch {
	case t.Version != formatVersion:
		err = fmt.Errorf("version is %d, expected %d, as `dhtsim tune` writes it", t.Version, formatVersion)
	case t.LifetimeSeconds > setting.MaxDuration.Seconds() || t.Lifetime() <= 0:
		err = fmt.Errorf("lifetime_seconds is %v, expected above 0 and at most %.0f", t.LifetimeSeconds, setting.MaxDuration.Seconds())
	}
	if err != nil {
		return Tuning{}, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}
