package tuner

import (
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var batchesTable = &world.Table{
	Name: "batches",
	Columns: []string{
		"batch", "sealed_seconds", "shares", "threshold", "similarity", "keys_captured_ratio", "reward",
		"chosen_shares", "chosen_threshold",
	},
}

// A batchRecord is a row of batchesTable. Nothing else of a finished batch is retained.
type batchRecord struct {
	index       int
	sealTime    time.Duration
	params      ShareParams
	score       Score
	reward      float64
	recommended ShareParams // after learning reward
}

func (r *batchRecord) ID() int { return r.index }

func (r *batchRecord) Cells() []string {
	return []string{
		strconv.Itoa(r.index), metric.Format(r.sealTime.Seconds()), strconv.Itoa(r.params.Shares), strconv.Itoa(r.params.Threshold),
		metric.Format(r.score.Similarity), metric.Format(r.score.CapturedRatio), metric.Format(r.reward),
		strconv.Itoa(r.recommended.Shares), strconv.Itoa(r.recommended.Threshold),
	}
}
