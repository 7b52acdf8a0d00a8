package experiment

import (
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var objectsTable = &world.Table{
	Name:    "objects",
	Columns: []string{"object", "publisher", "shares", "threshold", "first_unavailable_seconds", "captured_seconds", "sealed_seconds"},
}

// An objectRecord is a row of objectsTable.
type objectRecord struct {
	index int
	ObjectStatus
}

func (r *objectRecord) ID() int { return r.index }

func (r *objectRecord) Cells() []string {
	return []string{
		strconv.Itoa(r.index), r.PublisherID, strconv.Itoa(len(r.Keys)), strconv.Itoa(r.Threshold),
		formatSeconds(r.FirstUnavailableAt), formatSeconds(r.CapturedAt), formatSeconds(r.SealTime),
	}
}

// formatSeconds formats t in seconds, and [sim.Never] as an empty cell.
func formatSeconds(t time.Duration) string {
	if t == sim.Never {
		return ""
	}
	return metric.Format(t.Seconds())
}

// writeChangedRecords writes the rows of b's objects that are new or differ from
// e.records. Batch i has the rows from i × ObjectCount.
func (e *experiment) writeChangedRecords(b *batch) {
	var changed []world.Record
	for i := range b.objects {
		index := b.Index*b.ObjectCount + i
		status := &b.objects[i].ObjectStatus
		previous := e.records[index]
		if previous == nil || previous.FirstUnavailableAt != status.FirstUnavailableAt || previous.CapturedAt != status.CapturedAt {
			e.records[index] = &objectRecord{index, *status}
			changed = append(changed, e.records[index])
		}
	}
	if len(changed) > 0 {
		e.world.Tables.Write(objectsTable, changed...)
	}
}
