package experiment

import (
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// A Probe is one measurement of a batch. Its counts are numbers of objects, except
// for CapturedShareCount.
type Probe struct {
	Index          int           // from 0
	Age            time.Duration // of the batch
	IsReleased     bool          // Age >= Settings.ReleaseAge
	BeforeTimeout  bool          // Age <= Settings.Timeout
	CompletesBatch bool          // no other probe of the batch is pending or scheduled

	PublishedCount int // excludes objects that had no honest node to publish them
	MeasuredCount  int // the published objects, except those with no honest node to get them
	AvailableCount int
	FoundHistogram []int // objects by the number of shares found

	// The remaining fields need the simulator's global view.
	StoredCount          int
	CapturedCount        int
	CapturedWithKeyCount int // captured if the attackers also have the recipient's key
	CapturedShareCount   int
	ExposedHistogram     []int // objects by the number of shares that the attackers can read

	pendingCount int // objects that are not yet processed
}

func newProbe(b *batch, index int) *Probe {
	age := b.manager.settings.ProbeAge(index, b.WatchDuration)
	return &Probe{
		Index:            index,
		Age:              age,
		IsReleased:       age >= b.manager.settings.ReleaseAge,
		BeforeTimeout:    age <= b.manager.settings.Timeout,
		FoundHistogram:   make([]int, b.Shares+1),
		ExposedHistogram: make([]int, b.Shares+1),
		pendingCount:     b.ObjectCount,
	}
}

// CountIdeal returns the number of objects that match the ideal curve: available
// from the release up to and including the timeout, and unavailable otherwise.
func (p *Probe) CountIdeal() int {
	if p.IsReleased && p.BeforeTimeout {
		return p.AvailableCount
	}
	return p.MeasuredCount - p.AvailableCount
}

// addCensusCounts adds the state of o at the last scan to p. If the scheme has a
// recipient, captured shares expose nothing.
func (p *Probe) addCensusCounts(o *object, hasRecipient bool) {
	if !o.isPublished() {
		return
	}
	p.PublishedCount++
	if o.storedCount >= o.Threshold {
		p.StoredCount++
	}
	if o.CapturedAt != sim.Never {
		p.CapturedCount++
	}
	if hasRecipient {
		p.ExposedHistogram[0]++
	} else {
		p.ExposedHistogram[o.capturedCount]++
	}
	p.CapturedShareCount += o.capturedCount
}
