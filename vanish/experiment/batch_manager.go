package experiment

import (
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
)

// A BatchManager seals batches of objects and probes them. A run has only one,
// so that all batches share each scan of the stores.
type BatchManager struct {
	settings    Settings
	world       *world.World
	keys        keyRing
	scanner     storeScanner
	idleFetches []*fetch
}

// SharedBatchManager returns the batch manager of the [Vanish] actor. The scenario
// must have that actor, and it must have started.
func SharedBatchManager(w *world.World) *BatchManager {
	e, _ := findActor[*experiment](&w.Config)
	return e.manager
}

func newBatchManager(w *world.World, settings Settings) *BatchManager {
	return &BatchManager{settings: settings, world: w, keys: newKeyRing(w, settings.Params), scanner: newStoreScanner(w)}
}

// A BatchSpec holds the parameters of a batch of objects.
type BatchSpec struct {
	// Name and Index select the batch's random streams.
	Name  string
	Index int

	ObjectCount   int           // at least 1
	Shares        int           // N
	Threshold     int           // T
	SealTime      time.Duration // not in the past
	WatchDuration time.Duration // the age of the batch at its last probe

	// OnProbe receives the result of each probe, and may retain it. Gets take
	// simulated time, so results can arrive out of order.
	OnProbe func(*Probe)
}

// ScheduleBatch seals a batch at spec.SealTime and probes it. The batch's memory
// is released after its last probe.
func (m *BatchManager) ScheduleBatch(spec BatchSpec) { m.newBatch(spec) }
