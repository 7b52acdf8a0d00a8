package tuner

import (
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

const (
	maxBatches        = 100_000
	maxHoldoutBatches = 100
	maxHistogramCells = 20_000_000 // in the SurvivalStats of all concurrent batches
	maxGamma          = 0.999
	maxExposureWeight = 1000
)

type settings struct {
	Problem
	vanish        experiment.Settings
	newLearner    func(Problem, sim.Stream) Learner
	batchSize     int // in objects
	batchInterval time.Duration
	holdoutCount  int // objects in all hold-out batches together

	detectedExposureWeight float64       // minimum of ExposureWeight after an intrusion is detected
	requestedDuration      time.Duration // of the run, before it is extended to vanish.WatchDuration
}

func readActor(section *setting.Section, c *world.Config) world.Actor {
	vanishSettings, found := experiment.FindSettings(c)
	if !found {
		section.Errorf("", "the tuner takes its initial (N, T) from workload.vanish; add that, with objects: 0 for no baseline")
		return nil
	}
	s := settings{vanish: vanishSettings, requestedDuration: c.Duration}
	c.Duration = max(c.Duration, s.vanish.WatchDuration)
	s.readMethod(section)
	s.readShareRange(section.Section("shares", "The range of N. T ranges from 1 to N."))
	s.batchSize = section.Count("batch", 100, 1, experiment.MaxWatchedShares, "Objects in a batch.")
	s.BatchCount = section.Count("batches", 1000, 1, maxBatches,
		"Batches to seal, or fewer if the run would end before their last probes. A batch is probed for 1.5 times the longer of the timeout and the shares' TTL.")
	s.batchInterval = section.Duration("batch_every", 30*time.Minute, time.Second, setting.MaxDuration, "Time between batches. The first is sealed at time zero.")
	s.ExposureWeight = section.Number("exposure_weight", 0, 0, maxExposureWeight,
		"The reward is similarity minus this weight times the fraction of keys captured, which only a simulation can measure.")
	s.detectedExposureWeight = section.Number("detected_exposure_weight", 1, 0, maxExposureWeight,
		"When agents.defender first detects the intruder on a host that runs DHT nodes, exposure_weight rises to at least this value.")
	s.BatchCount = min(s.BatchCount, int((c.Duration-s.vanish.WatchDuration)/s.batchInterval)+1)
	s.holdoutCount = section.Count("referee_objects", min(max(1000, s.batchSize*s.BatchCount/10), experiment.MaxWatchedShares), 0, experiment.MaxWatchedShares,
		"Hold-out objects on which the choice is scored, for the tuner's metrics and figures. By default a tenth of the training objects, and at least 1000.")
	s.validateLimits(section, c.Duration)
	return &actor{settings: s, recommended: s.Default}
}

func (s *settings) readMethod(section *setting.Section) {
	readGamma := func() float64 {
		return section.Number("gamma", 0, 0, maxGamma, "The discount factor. At 0, sarsa and q-learning are identical.")
	}
	switch section.Enum("method", "estimate", []string{"estimate", "sarsa", "q-learning", "regression"},
		"The learner: one that scores every (N, T) on each batch, the paper's algorithm, or one of its baselines.") {
	case "estimate":
		halfLife := section.Duration("half_life", max(s.vanish.Timeout/2, time.Second), time.Second, sim.Never,
			"A batch has half the weight of one sealed this much later. By default half the timeout.")
		s.newLearner = func(p Problem, _ sim.Stream) Learner { return NewEstimator(p, halfLife) }
	case "sarsa":
		s.readExploration(section)
		gamma := readGamma()
		s.newLearner = func(p Problem, random sim.Stream) Learner { return NewSARSA(p, gamma, random) }
	case "q-learning":
		s.readExploration(section)
		gamma := readGamma()
		s.newLearner = func(p Problem, random sim.Stream) Learner { return NewQLearning(p, gamma, random) }
	case "regression":
		s.readExploration(section)
		s.newLearner = NewRegression
	}
}

func (s *settings) readExploration(section *setting.Section) {
	s.ExploresNormally = section.Enum("explore", "uniform", []string{"uniform", "normal"},
		"The distribution of exploratory (N, T): uniform over the range, or normal around the default as in the paper.") == "normal"
}

// readShareRange defaults to the paper's ranges: 7 to 13 for N = 10, and 45 to 55
// for N = 50.
func (s *settings) readShareRange(section *setting.Section) {
	initial := ShareParams{s.vanish.Params.Shares, s.vanish.Params.Threshold}
	radius := max(3, initial.Shares/10)
	s.MinShares = section.Count("min", max(1, initial.Shares-radius), 1, vanish.MaxShares, "Minimum N. By default workload.vanish.shares minus the larger of 3 and a tenth of it.")
	s.MaxShares = section.Count("max", min(initial.Shares+radius, vanish.MaxShares), 1, vanish.MaxShares, "Maximum N. By default workload.vanish.shares plus the same amount.")
	if s.MinShares > s.MaxShares {
		section.Errorf("", "min is %d and max is %d; min must not be above max", s.MinShares, s.MaxShares)
	}
	s.Default = initial.scaleToShares(min(max(initial.Shares, s.MinShares), s.MaxShares))
}

func (s *settings) validateLimits(section *setting.Section, duration time.Duration) {
	format := setting.FormatDuration
	batchCount, objectCount := s.countConcurrent()
	objectCount += s.vanish.CountConcurrentPeriodicObjects(duration)
	probeCount := s.vanish.CountProbes(s.vanish.WatchDuration)
	switch minDuration := s.vanish.Timeout * 3 / 2; {
	case s.vanish.Timeout < s.vanish.ProbeInterval:
		section.Errorf("", "no probe would come before the timeout; workload.vanish.probe_every is %s, and must be at most the timeout, %s",
			format(s.vanish.ProbeInterval), format(s.vanish.Timeout))
	case s.vanish.Timeout.Truncate(s.vanish.ProbeInterval) < s.vanish.ReleaseAge:
		section.Errorf("", "no probe would come between the release at %s and the timeout at %s; reduce workload.vanish.probe_every",
			format(s.vanish.ReleaseAge), format(s.vanish.Timeout))
	case s.requestedDuration < minDuration:
		section.Errorf("", "no batch would finish; duration is %s, and must be at least 1.5 times the timeout, %s", format(s.requestedDuration), format(minDuration))
	case objectCount*s.MaxShares > experiment.MaxWatchedShares:
		section.Errorf("batch", "%d objects of up to %d shares would be probed concurrently; at most %d shares are allowed",
			objectCount, s.MaxShares, experiment.MaxWatchedShares)
	case batchCount*probeCount*(s.MaxShares+1) > maxHistogramCells:
		section.Errorf("batch_every", "%d concurrent batches of %d probes each exceed the limit of %d histogram cells; increase batch_every or workload.vanish.probe_every",
			batchCount, probeCount, maxHistogramCells)
	}
}

// planHoldout returns the schedule of the hold-out batches: one of size objects is
// sealed with the last training batch, and with every stride-th batch before it.
func (s *settings) planHoldout() (stride, size int) {
	stride = (s.BatchCount + maxHoldoutBatches - 1) / maxHoldoutBatches
	batchCount := (s.BatchCount + stride - 1) / stride
	return stride, (s.holdoutCount + batchCount - 1) / batchCount
}

// countConcurrent returns the maximum number of batches and objects that are probed
// at the same time, including the hold-out batches.
func (s *settings) countConcurrent() (batchCount, objectCount int) {
	trainingCount := min(s.BatchCount, int(s.vanish.WatchDuration/s.batchInterval)+1)
	stride, size := s.planHoldout()
	holdoutCount := (trainingCount + stride - 1) / stride
	return trainingCount + holdoutCount, trainingCount*s.batchSize + holdoutCount*size
}
