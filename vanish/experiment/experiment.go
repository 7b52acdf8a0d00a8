package experiment

import (
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Tuner is an actor that selects N and T. If the scenario has one, the objects
// sealed at time zero are probed for [Settings.WatchDuration] like the tuner's
// batches, so that their metrics are comparable, and the objects of seal_every use
// its N and T.
type Tuner interface {
	world.Actor
	// SelectedParams returns the N and T that the tuner currently recommends.
	SelectedParams() (shares, threshold int)
}

// An experiment is the actor of the [Vanish] kind. Each probe of its initial batch
// is a row of the run's series.
type experiment struct {
	settings Settings
	world    *world.World
	manager  *BatchManager

	initialBatch  *batch // sealed at time zero; nil if settings.ObjectCount is 0
	similarity    metric.RatioAccumulator
	columnWriters []func(*Probe)  // each writes one cell of the probe's row
	records       []*objectRecord // by object index, as last written
	activeBatches map[int]*batch  // by batch index, until their last probe
	periodic      *periodicSealer // nil without seal_every

	hasChangedParams bool // a set event has changed N or T
}

func (e *experiment) Start(w *world.World) {
	e.world = w
	e.manager = newBatchManager(w, e.settings)
	if e.settings.ObjectCount == 0 {
		return
	}
	e.records = make([]*objectRecord, e.settings.countObjects(w.Config.Duration))
	e.activeBatches = map[int]*batch{}
	e.initialBatch = e.scheduleRecordedBatch(BatchSpec{
		Name:          "vanish",
		ObjectCount:   e.settings.ObjectCount,
		Shares:        e.settings.Params.Shares,
		Threshold:     e.settings.Params.Threshold,
		WatchDuration: e.getInitialWatchDuration(),
		OnProbe:       e.recordProbe,
	})
	e.registerMetrics()
	if e.settings.SealInterval != sim.Never {
		e.periodic = startPeriodicSealer(e)
	}
}

// Change implements [world.Changer]. The new N and T apply to the batches that are sealed
// from now on; a change at time zero precedes the initial batch.
func (e *experiment) Change(next world.Actor) {
	params := next.(*experiment).settings.Params
	e.settings.Params = params
	e.hasChangedParams = true
	if b := e.initialBatch; len(b.objects) == 0 {
		b.setParams(params.Shares, params.Threshold)
	}
}

// scheduleRecordedBatch schedules a batch whose objects are rows of objectsTable.
func (e *experiment) scheduleRecordedBatch(spec BatchSpec) *batch {
	b := e.manager.newBatch(spec)
	b.OnProbe = func(p *Probe) {
		spec.OnProbe(p)
		e.writeChangedRecords(b)
		if p.CompletesBatch {
			delete(e.activeBatches, spec.Index)
		}
	}
	e.activeBatches[spec.Index] = b
	e.world.NewTimer(func() { e.writeChangedRecords(e.activeBatches[spec.Index]) }).Set(spec.SealTime)
	return b
}

// getInitialWatchDuration returns the age of the initial batch at its last probe.
func (e *experiment) getInitialWatchDuration() time.Duration {
	if _, found := findActor[Tuner](&e.world.Config); found {
		return e.settings.WatchDuration
	}
	return e.world.Config.Duration
}

// EstimateMemory counts each periodic object twice, because its shares remain in the
// stores after its last probe.
func (e *experiment) EstimateMemory(c *world.Config) int64 {
	const recordBytes = 600
	s := &e.settings
	watchedCount := s.ObjectCount + 2*s.CountConcurrentPeriodicObjects(c.Duration)
	recordsSize := int64(s.countObjects(c.Duration)) * int64(recordBytes+s.Params.Shares*len(dht.Key{}))
	return s.EstimateMemory(c, watchedCount, s.ObjectCount, s.Params.Shares) + recordsSize
}

func (e *experiment) recordProbe(p *Probe) {
	e.similarity.Add(p.CountIdeal(), p.MeasuredCount)
	for _, writeCell := range e.columnWriters {
		writeCell(p)
	}
}
