package tuner

import (
	"math"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

// Kind is the kind of actor that runs the tuner.
var Kind = world.Kind{
	Key:  "agents.tuner",
	Help: "Learns Vanish's share count N and threshold T from batches of objects. Its other settings and its initial (N, T) come from workload.vanish.",
	Metrics: []*metric.Metric{
		regretMetric, similarityMetric, keysCapturedMetric, lifetimeMetric, feasibleMetric, sharesMetric, thresholdMetric, batchesMetric,
	},
	Tables: []*world.Table{batchesTable},
	Read:   readActor,

	IsWorkload: true,
}

type actor struct {
	settings
	world     *world.World
	manager   *experiment.BatchManager
	learner   Learner
	evaluator evaluator
	probeAges []time.Duration // shared by the SurvivalStats of all batches

	recommended ShareParams
	history     []*batchRecord // in the order in which the batches finished
}

func (a *actor) Start(w *world.World) {
	a.world = w
	a.manager = experiment.SharedBatchManager(w)
	a.learner = a.newLearner(a.Problem, w.Stream("tuner", 0))
	a.evaluator = evaluator{problem: &a.Problem, config: &w.Config, epochs: map[int]*SurvivalStats{}}
	for index := range a.vanish.CountProbes(a.vanish.WatchDuration) {
		a.probeAges = append(a.probeAges, a.vanish.ProbeAge(index, a.vanish.WatchDuration))
	}
	a.registerMetrics()
	a.scheduleBatch(0)
	w.ObserveDetections(a.onDetectionChanged)
}

// onDetectionChanged raises ExposureWeight to detectedExposureWeight. It is never lowered
// again, because captured shares remain captured.
func (a *actor) onDetectionChanged(_ int, detected bool) {
	if !detected || a.ExposureWeight >= a.detectedExposureWeight {
		return
	}
	a.ExposureWeight = a.detectedExposureWeight
	if a.evaluator.current != nil {
		a.evaluator.updateScores()
	}
}

// SelectedParams implements [experiment.Tuner].
func (a *actor) SelectedParams() (shares, threshold int) {
	return a.recommended.Shares, a.recommended.Threshold
}

// EstimateMemory counts each probed object twice, because its shares remain in the
// stores after its last probe. It includes the tuned objects of seal_every.
func (a *actor) EstimateMemory(c *world.Config) int64 {
	_, objectCount := a.countConcurrent()
	_, holdoutSize := a.planHoldout()
	objectCount += a.vanish.CountConcurrentPeriodicObjects(c.Duration)
	return a.vanish.EstimateMemory(c, 2*objectCount, a.batchSize+holdoutSize, a.MaxShares)
}

// scheduleBatch creates a new timer for each batch. That timer fires after those of
// earlier batches, so a reward that is due at the same time is learnt first.
func (a *actor) scheduleBatch(index int) {
	if index < a.BatchCount {
		a.world.NewTimer(func() { a.sealBatch(index) }).Set(time.Duration(index) * a.batchInterval)
	}
}

func (a *actor) sealBatch(index int) {
	now := a.world.Now()
	params := a.learner.SelectNext()
	a.recordDecision("tuner seals", params)
	a.measureBatch("tuner", index, a.batchSize, params, func(s *SurvivalStats, score Score) {
		a.learnBatch(&batchRecord{index: index, sealTime: now, params: params, score: score}, s)
	})
	if stride, size := a.planHoldout(); size > 0 && (a.BatchCount-1-index)%stride == 0 {
		// The statistics do not depend on T, and T = N causes the fewest decryptions.
		a.measureBatch("referee", index, size, ShareParams{a.MaxShares, a.MaxShares}, func(s *SurvivalStats, _ Score) {
			a.evaluator.addBatch(now, now+a.vanish.WatchDuration, s)
		})
	}
	a.scheduleBatch(index + 1)
}

// learnBatch passes a finished batch to the learner, then completes and stores r.
func (a *actor) learnBatch(r *batchRecord, s *SurvivalStats) {
	r.reward = roundScore(a.ComputeReward(r.score))
	if !math.IsNaN(r.reward) { // NaN if no honest node was online to publish or get
		a.learner.LearnOutcome(Outcome{BatchIndex: r.index, SealTime: r.sealTime, Reward: r.reward, ExposureWeight: a.ExposureWeight, Survival: s})
	}
	if params := a.learner.Recommendation(); params != a.recommended {
		a.recommended = params
		a.recordDecision("tuner recommends", params)
	}
	r.recommended = a.recommended
	a.history = append(a.history, r)
	a.world.Tables.Write(batchesTable, r)
}

func (a *actor) recordDecision(name string, params ShareParams) {
	a.world.RecordDecision(name, uint64(params.Shares<<8|params.Threshold))
}

// measureBatch seals a batch now, and calls onDone when all its probes have
// finished. name and index select the batch's random streams.
func (a *actor) measureBatch(name string, index, objectCount int, params ShareParams, onDone func(*SurvivalStats, Score)) {
	probeCount := len(a.probeAges)
	stats := &SurvivalStats{Timeout: a.vanish.Timeout, ReleaseAge: a.vanish.ReleaseAge, Ages: a.probeAges, Found: make([]ShareHistogram, probeCount)}
	var similarity, captured metric.RatioAccumulator
	a.manager.ScheduleBatch(experiment.BatchSpec{
		Name:          name,
		Index:         index,
		ObjectCount:   objectCount,
		Shares:        params.Shares,
		Threshold:     params.Threshold,
		SealTime:      a.world.Now(),
		WatchDuration: a.vanish.WatchDuration,
		OnProbe: func(p *experiment.Probe) {
			similarity.Add(p.CountIdeal(), p.MeasuredCount)
			stats.Found[p.Index] = NewShareHistogram(p.FoundHistogram)
			if p.Index == probeCount-1 {
				stats.Exposed = NewShareHistogram(p.ExposedHistogram)
				captured.Add(p.CapturedCount, p.PublishedCount)
			}
			if p.CompletesBatch {
				onDone(stats, Score{similarity.Value(), captured.Value()})
			}
		},
	})
}
