package experiment

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A batchGroup accumulates the results of the finished batches of one kind.
type batchGroup struct {
	similarity, captured metric.RatioAccumulator
	similarityLine       metric.Line // by seal time
}

// A periodicSealer seals a batch every Settings.SealInterval. With a tuner it uses the
// tuner's current N and T, and also seals a control batch with the configured ones.
type periodicSealer struct {
	*experiment
	tuner            Tuner // nil if the scenario has none
	objects, control batchGroup
}

func startPeriodicSealer(e *experiment) *periodicSealer {
	p := &periodicSealer{experiment: e}
	p.tuner, _ = findActor[Tuner](&e.world.Config)
	recorder := &e.world.Metrics
	recorder.WatchRatio(periodicSimilarityMetric, &p.objects.similarity)
	recorder.WatchRatio(periodicCapturedMetric, &p.objects.captured)
	if p.tuner != nil {
		recorder.WatchRatio(controlSimilarityMetric, &p.control.similarity)
		recorder.WatchRatio(controlCapturedMetric, &p.control.captured)
	}
	p.scheduleSealing(1)
	return p
}

// scheduleSealing schedules the batch with the given index; batch 0 is the initial one.
// The timer is created at the seal time, so that it fires after all others of that
// instant, including the tuner's updates.
func (p *periodicSealer) scheduleSealing(index int) {
	if index >= p.settings.countBatches(p.world.Config.Duration) {
		return
	}
	sealTime := time.Duration(index) * p.settings.SealInterval
	p.world.NewTimer(func() {
		p.world.NewTimer(func() { p.sealBatches(index) }).Set(sealTime)
	}).Set(sealTime)
}

func (p *periodicSealer) sealBatches(index int) {
	spec := BatchSpec{
		Index:         index,
		ObjectCount:   p.settings.ObjectCount,
		Shares:        p.settings.Params.Shares,
		Threshold:     p.settings.Params.Threshold,
		SealTime:      p.world.Now(),
		WatchDuration: p.settings.WatchDuration,
	}
	if p.tuner != nil {
		spec.Name = "vanish control"
		spec.OnProbe = p.newProbeHandler(&p.control)
		p.manager.ScheduleBatch(spec)
		spec.Shares, spec.Threshold = p.tuner.SelectedParams()
	}
	spec.Name = "vanish"
	spec.OnProbe = p.newProbeHandler(&p.objects)
	p.scheduleRecordedBatch(spec)
	p.scheduleSealing(index + 1)
}

// newProbeHandler returns the OnProbe of a batch that is sealed now. It adds the batch to
// group after its last probe, since a part of a lifetime has a biased similarity.
func (p *periodicSealer) newProbeHandler(group *batchGroup) func(*Probe) {
	sealTime := p.world.Now()
	var idealCount, measuredCount, capturedCount int
	return func(probe *Probe) {
		idealCount += probe.CountIdeal()
		measuredCount += probe.MeasuredCount
		capturedCount = max(capturedCount, probe.CapturedCount)
		if probe.CompletesBatch {
			group.similarity.Add(idealCount, measuredCount)
			group.captured.Add(capturedCount, probe.PublishedCount)
			group.similarityLine.AppendPoint(sealTime.Hours(), metric.Ratio(idealCount, measuredCount))
		}
	}
}

// buildFigures plots the similarity of each finished batch against its seal time.
func (p *periodicSealer) buildFigures() []metric.Figure {
	if p.objects.similarityLine.X == nil {
		return nil
	}
	lines := []metric.Line{p.objects.similarityLine}
	lines[0].Label = fmt.Sprintf("fixed, %d of %d", p.settings.Params.Threshold, p.settings.Params.Shares)
	if p.hasChangedParams {
		lines[0].Label = "set by events"
	}
	if p.tuner != nil {
		lines = append(lines, p.control.similarityLine)
		lines[1].Label = lines[0].Label
		lines[0].Label = "tuned"
	}
	return []metric.Figure{{
		Name: "periodic_similarity", Order: 3, Title: "Similarity by time of sealing",
		Caption: fmt.Sprintf("Each point is %d objects, probed for %s.", p.settings.ObjectCount, setting.FormatDuration(p.settings.WatchDuration)),
		X:       metric.Axis{Label: "Sealed at", Unit: "hours"}, Y: metric.Axis{Label: "Similarity", Unit: "ratio", Zoom: true},
		Lines: lines,
	}}
}

// Warnings reports if the run is too short for any periodic batch to finish.
func (e *experiment) Warnings() []string {
	minDuration := e.settings.SealInterval + e.settings.WatchDuration
	if e.periodic == nil || e.world.Config.Duration >= minDuration {
		return nil
	}
	return []string{fmt.Sprintf("No batch of seal_every can be probed to its end, so the vanish_periodic metrics have no value. That needs a duration of at least %s.",
		setting.FormatDuration(minDuration))}
}
