package tuner

import (
	"fmt"
	"math"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const inResultAndSeries = metric.InResult | metric.InSeries

var (
	regretMetric = &metric.Metric{Name: "tuner_regret", Unit: "reward", Use: inResultAndSeries, Better: metric.Lower,
		Help: "Reward of the best (N, T) in range minus that of the tuner's choice, on the hold-out objects sealed since the last timed event, or the last start or end of an attack."}
	similarityMetric = &metric.Metric{Name: "tuner_similarity", Unit: "ratio", Use: inResultAndSeries, Better: metric.Higher,
		Title: "Similarity when tuned", Order: 150,
		Help: "Similarity of the tuner's choice, on the hold-out objects."}
	keysCapturedMetric = &metric.Metric{Name: "tuner_keys_captured_ratio", Unit: "ratio", Use: inResultAndSeries, Better: metric.Lower,
		Help: "Fraction of keys that the attackers capture under the tuner's choice, on the hold-out objects."}
	lifetimeMetric = &metric.Metric{Name: "tuner_lifetime_seconds_p50", Unit: "seconds", Use: metric.InResult,
		Title: "Median lifetime when tuned", Order: 155,
		Help: "Median lifetime of the tuner's choice on the hold-out objects: the age at the last probe before availability falls below one half. No value if it never does."}
	feasibleMetric = &metric.Metric{Name: "tuner_feasible_choices", Unit: "choices", Use: metric.InResult,
		Help: "Number of (N, T) in range that give the requested lifetime: at least 90% of the hold-out objects are readable at the timeout, and at most 10% at 1.5 times the timeout."}
	sharesMetric = &metric.Metric{Name: "tuner_shares", Unit: "shares", Use: inResultAndSeries,
		Help: "N of the tuner's choice."}
	thresholdMetric = &metric.Metric{Name: "tuner_threshold", Unit: "shares", Use: inResultAndSeries,
		Help: "T of the tuner's choice."}
	batchesMetric = &metric.Metric{Name: "tuner_batches_total", Kind: metric.Counter, Unit: "batches", Use: inResultAndSeries,
		Help: "Batches whose last probe has finished."}
)

func (a *actor) registerMetrics() {
	a.registerHoldoutMetric(regretMetric, func() float64 { return a.evaluator.maxReward - a.ComputeReward(a.getHoldoutScore()) })
	a.registerHoldoutMetric(similarityMetric, func() float64 { return a.getHoldoutScore().Similarity })
	a.registerHoldoutMetric(keysCapturedMetric, func() float64 { return a.getHoldoutScore().CapturedRatio })
	a.registerHoldoutMetric(lifetimeMetric, func() float64 {
		if lifetime := a.evaluator.current.ComputeMedianLifetime(a.recommended); lifetime != sim.Never {
			return lifetime.Seconds()
		}
		return math.NaN()
	})
	a.registerHoldoutMetric(feasibleMetric, func() float64 { return float64(a.evaluator.current.CountFeasible(&a.Problem)) })
	recorder := &a.world.Metrics
	recorder.Watch(sharesMetric, func() float64 { return float64(a.recommended.Shares) })
	recorder.Watch(thresholdMetric, func() float64 { return float64(a.recommended.Threshold) })
	recorder.Watch(batchesMetric, func() float64 { return float64(len(a.history)) })
}

// registerHoldoutMetric registers a metric that has no value until a hold-out batch
// has finished.
func (a *actor) registerHoldoutMetric(m *metric.Metric, readValue func() float64) {
	a.world.Metrics.Watch(m, func() float64 {
		if !a.evaluator.hasScores() {
			return math.NaN()
		}
		return roundScore(readValue())
	})
}

// getHoldoutScore returns the evaluator's score of the recommended parameters.
func (a *actor) getHoldoutScore() Score {
	return a.evaluator.scores[a.getCandidateIndex(a.recommended)]
}

// Warnings reports if the run was extended, and if no candidate is feasible.
func (a *actor) Warnings() (warnings []string) {
	if watchDuration := a.vanish.WatchDuration; a.requestedDuration < watchDuration {
		warnings = append(warnings, fmt.Sprintf("The run was extended from %s to %s, because the tuner probes a batch for 1.5 times the shares' TTL. "+
			"Only one batch fits; increase duration for more.", setting.FormatDuration(a.requestedDuration), setting.FormatDuration(watchDuration)))
	}
	if a.evaluator.hasScores() {
		if warning := a.evaluator.current.DescribeInfeasibility(&a.Problem, a.recommended); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
