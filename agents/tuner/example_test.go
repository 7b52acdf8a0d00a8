package tuner_test

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
)

// Ten objects of four shares were probed twice. Most had three shares before the
// timeout and one after it, so T = 4 is too high and T = 1 too low.
func Example() {
	learner := tuner.NewEstimator(tuner.Problem{
		MinShares: 3, MaxShares: 4, Default: tuner.ShareParams{Shares: 4, Threshold: 4}, BatchCount: 1,
	}, time.Hour)
	fmt.Println("seal", learner.SelectNext())
	learner.LearnOutcome(tuner.Outcome{Survival: &tuner.SurvivalStats{
		Timeout: 8 * time.Hour,
		Ages:    []time.Duration{6 * time.Hour, 12 * time.Hour},
		Found:   []tuner.ShareHistogram{{0, 0, 2, 7, 1}, {2, 7, 1, 0, 0}},
		Exposed: tuner.ShareHistogram{10, 0, 0, 0, 0},
	}})
	fmt.Println("use", learner.Recommendation())
	// Output:
	// seal 4 of 4
	// use 2 of 4
}
