package experiment

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish"
)

// A batch is a set of objects that are sealed at the same time and probed together.
type batch struct {
	BatchSpec
	manager     *BatchManager
	params      vanish.Params
	credentials vanish.Credentials // the recipient's, from the release time on
	objects     []object           // those sealed so far; never reallocated, since shares point into it

	timer        *world.Timer
	clientRandom sim.Stream // selects the clients of fetches

	probe       *Probe        // the next one
	probeWindow time.Duration // how long before its due time probe may examine an object
	fetchCount  int           // fetches that probe has started

	completedProbeCount int
}

func (m *BatchManager) newBatch(spec BatchSpec) *batch {
	b := &batch{
		BatchSpec:    spec,
		manager:      m,
		objects:      make([]object, 0, spec.ObjectCount),
		clientRandom: m.world.Stream(spec.Name+" probes", spec.Index),
	}
	b.params, b.credentials = m.keys.deriveBatchKeys(spec.SealTime + m.settings.ReleaseAge)
	m.scanner.pruneCaptureLog()
	b.setParams(spec.Shares, spec.Threshold)
	b.timer = m.world.NewTimer(b.handleTimer)
	b.timer.Set(spec.SealTime)
	return b
}

// setParams sets N and T. No object may have been sealed yet.
func (b *batch) setParams(shares, threshold int) {
	b.Shares = shares
	b.Threshold = threshold
	b.params.Shares = shares
	b.params.Threshold = threshold
}

// handleTimer seals or fetches one object. With one event per object, the time
// that a simulation step takes does not depend on ObjectCount.
func (b *batch) handleTimer() {
	usesGets := b.manager.settings.UsesGets
	switch {
	case len(b.objects) < b.ObjectCount:
		b.sealNextObject()
	case usesGets && b.fetchCount < b.ObjectCount-1:
		b.fetchNextObject()
		b.scheduleProbeStep()
	default:
		b.takeCensus()
		if usesGets {
			b.fetchNextObject()
		}
		b.beginProbe(b.probe.Index + 1)
	}
}

func (b *batch) sealNextObject() {
	w := b.manager.world
	index := len(b.objects)
	random := w.Stream(b.Name+" object", b.Index*MaxWatchedShares+index)
	plaintext := fmt.Appendf(nil, "self-destructing message %d", index)
	sealed, shares, err := vanish.Seal(random.ChaCha8(), plaintext, b.params)
	if err != nil {
		panic(err) // params is validated, and ChaCha8.Read never fails
	}
	b.objects = b.objects[:index+1]
	o := &b.objects[index]
	o.initializeFromSealed(sealed, shares, plaintext)
	o.SealTime = b.SealTime
	b.manager.scanner.addObject(o)
	if publisher := w.HonestNode(&random); publisher != nil {
		o.PublisherID = publisher.ID().String()
		for i, key := range o.Keys {
			publisher.Put(key, o.shares[i].data, dht.LookupOptions{Class: dht.WorkloadTraffic, TTL: b.manager.settings.Timeout})
		}
	}
	if len(b.objects) < b.ObjectCount {
		b.timer.Set(b.SealTime)
	} else {
		b.beginProbe(0)
	}
}

// beginProbe schedules the probe with the given index, or releases the batch if
// index is past the last probe.
func (b *batch) beginProbe(index int) {
	settings := &b.manager.settings
	if index == settings.CountProbes(b.WatchDuration) {
		for i := range b.objects {
			b.manager.scanner.removeObject(&b.objects[i])
		}
		*b.timer = world.Timer{} // unused capacity of the event queue may still point to the timer
		return
	}
	b.probe = newProbe(b, index)
	b.probeWindow = min((b.probe.Age-settings.ProbeAge(index-1, b.WatchDuration))/10, time.Minute)
	b.fetchCount = 0
	b.scheduleProbeStep()
}

// scheduleProbeStep sets the timer for the next fetch, or for the census. Fetches
// start at equal intervals within probeWindow, the last one at the due time.
func (b *batch) scheduleProbeStep() {
	dueTime := b.SealTime + b.probe.Age
	if b.manager.settings.UsesGets {
		dueTime -= b.probeWindow * time.Duration(b.ObjectCount-1-b.fetchCount) / time.Duration(b.ObjectCount)
	}
	b.timer.Set(dueTime)
}

func (b *batch) fetchNextObject() {
	b.manager.startFetch(b, &b.objects[b.fetchCount])
	b.fetchCount++
}

// takeCensus adds the stored and captured shares of every object to b.probe.
// Without gets, the stored shares also determine availability.
func (b *batch) takeCensus() {
	b.manager.scanner.scanIfOlderThan(b.probeWindow)
	usesGets := b.manager.settings.UsesGets
	hasRecipient := b.params.Scheme.HasRecipient()
	for i := range b.objects {
		o := &b.objects[i]
		b.probe.addCensusCounts(o, hasRecipient)
		if hasRecipient && b.isReadable(b.probe, o, &o.captured) {
			b.probe.CapturedWithKeyCount++
		}
		if !usesGets {
			b.recordAvailability(b.probe, o, o.storedCount, b.probe.IsReleased && o.storedCount >= b.Threshold)
			b.completeObject(b.probe)
		}
	}
}

// isReadable reports whether the recipient's credentials at probe p decrypt o from the
// shares in subset. Any T authentic shares give the same key, so only the first
// successful call decrypts.
func (b *batch) isReadable(p *Probe, o *object, subset *shareSet) bool {
	if !p.IsReleased || subset.countIndices() < b.Threshold {
		return false
	}
	o.decrypted = o.decrypted || o.tryDecrypt(subset, &b.credentials)
	return o.decrypted
}

// recordAvailability adds the result for o to p.
func (b *batch) recordAvailability(p *Probe, o *object, foundCount int, available bool) {
	if !available && p.IsReleased {
		o.FirstUnavailableAt = min(o.FirstUnavailableAt, b.SealTime+p.Age)
	}
	if !o.isPublished() {
		return
	}
	p.MeasuredCount++
	p.FoundHistogram[foundCount]++
	if available {
		p.AvailableCount++
	}
}

// completeObject marks one object of p as processed, and calls OnProbe after the last.
func (b *batch) completeObject(p *Probe) {
	p.pendingCount--
	if p.pendingCount == 0 {
		b.completedProbeCount++
		p.CompletesBatch = b.completedProbeCount == b.manager.settings.CountProbes(b.WatchDuration)
		b.OnProbe(p)
	}
}
