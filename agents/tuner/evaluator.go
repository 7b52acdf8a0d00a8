package tuner

import (
	"math"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
)

// An evaluator scores all candidates on hold-out objects, whose outcomes the
// learner does not receive.
//
// Config.ChangeTimes divides a run into epochs, whose optimal parameters may be
// unrelated. The evaluator pools the batches of one epoch, to reduce the variance
// that is due to which nodes leave.
type evaluator struct {
	problem *Problem
	config  *world.Config
	epochs  map[int]*SurvivalStats // by epoch index: the batches entirely within the epoch

	// current holds the epoch of the latest batch, or only that batch if it spans
	// a change. It is nil until a batch has finished.
	current   *SurvivalStats
	scores    []Score // of current, by candidate index
	maxReward float64 // of scores
}

// hasScores reports whether e.current holds at least one measured object.
func (e *evaluator) hasScores() bool { return e.current != nil && !math.IsNaN(e.maxReward) }

// findEpochIndex returns the number of changes before t.
func (e *evaluator) findEpochIndex(t time.Duration) (index int) {
	for _, changeTime := range e.config.ChangeTimes {
		if changeTime < t {
			index++
		}
	}
	return index
}

// addBatch adds the statistics of a hold-out batch, and takes ownership of them.
func (e *evaluator) addBatch(sealTime, endTime time.Duration, s *SurvivalStats) {
	epoch := e.findEpochIndex(endTime)
	switch {
	case e.findEpochIndex(sealTime+1) != epoch: // a change at sealTime is applied before sealing
		e.current = s
	case e.epochs[epoch] == nil:
		e.current = s
		e.epochs[epoch] = s
	default:
		e.current = e.epochs[epoch]
		e.current.Merge(1, s)
	}
	e.updateScores()
}

// updateScores recomputes scores and maxReward from e.current, which must not be nil.
func (e *evaluator) updateScores() {
	e.scores = e.current.ComputeScores(e.problem)
	e.maxReward = slices.Max(e.current.ComputeRewards(e.problem))
}
