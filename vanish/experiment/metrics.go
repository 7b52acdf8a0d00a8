package experiment

import "github.com/dhtsim/dhtsim/sim/metric"

// idealReference is the ideal availability: 1 from time zero or the release until the
// timeout, then 0.
var idealReference = &metric.Reference{Label: "ideal", Steps: []metric.ReferenceStep{
	{UnlessKey: "workload.vanish.release", Value: 1},
	{FromKey: "workload.vanish.release", Value: 1},
	{FromKey: "workload.vanish.timeout", Value: 0},
}}

var (
	similarityMetric = &metric.Metric{Name: "vanish_similarity", Unit: "ratio", Use: metric.InResult, Better: metric.Higher,
		Title: "Similarity to the ideal", Order: 10,
		Help: "One minus the mean absolute difference between availability and the ideal, which is 1 up to and including the timeout, and 0 after it and before a release."}
	availableMetric = &metric.Metric{Name: "vanish_available_ratio", Unit: "ratio", Use: metric.InSeries,
		Title: "Objects available", Order: 20, Reference: idealReference,
		Help: "Fraction of objects that a client recovers with real gets; with probe: census, the fraction stored."}
	storedMetric = &metric.Metric{Name: "vanish_stored_ratio", Unit: "ratio", Use: metric.InSeries,
		Title: "Objects stored", Order: 50, Reference: idealReference,
		Help: "Fraction of objects with at least T shares on online nodes that would return them."}
	sharesCapturedMetric = &metric.Metric{Name: "vanish_shares_captured_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Title: "Shares captured", Order: 40,
		Help: "Fraction of key shares that malicious nodes have received."}
	keysCapturedMetric = &metric.Metric{Name: "vanish_keys_captured_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Title: "Keys captured", Order: 30,
		Help: "Fraction of objects that the attackers decrypt from their capture log, given the object."}
	capturedWithKeyMetric = &metric.Metric{Name: "vanish_captured_with_recipient_key_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Help: "If the scheme has a recipient, fraction of objects that the attackers decrypt from their capture log, given the object and the recipient's private key."}

	periodicSimilarityMetric = &metric.Metric{Name: "vanish_periodic_similarity", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Higher,
		Title: "Similarity of later objects", Order: 12,
		Help: "Similarity of the objects of seal_every that were probed to their end. With a tuner, they use its choice."}
	periodicCapturedMetric = &metric.Metric{Name: "vanish_periodic_keys_captured_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Help: "Fraction of those objects that the attackers decrypt."}
	controlSimilarityMetric = &metric.Metric{Name: "vanish_control_similarity", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Higher,
		Title: "Similarity without tuning", Order: 14,
		Help: "With seal_every and a tuner, similarity of control objects that are sealed at the same times with the fixed shares and threshold."}
	controlCapturedMetric = &metric.Metric{Name: "vanish_control_keys_captured_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Help: "Fraction of the control objects that the attackers decrypt."}
)

func (e *experiment) registerMetrics() {
	e.world.Metrics.WatchRatio(similarityMetric, &e.similarity)
	e.addColumn(availableMetric, func(p *Probe) float64 { return metric.Ratio(p.AvailableCount, p.MeasuredCount) })
	e.addColumn(storedMetric, func(p *Probe) float64 { return metric.Ratio(p.StoredCount, p.PublishedCount) })
	e.addColumn(sharesCapturedMetric, func(p *Probe) float64 {
		return metric.Ratio(p.CapturedShareCount, p.PublishedCount*e.initialBatch.Shares)
	})
	e.addColumn(keysCapturedMetric, func(p *Probe) float64 { return metric.Ratio(p.CapturedCount, p.PublishedCount) })
	if e.settings.Params.Scheme.HasRecipient() {
		e.addColumn(capturedWithKeyMetric, func(p *Probe) float64 { return metric.Ratio(p.CapturedWithKeyCount, p.PublishedCount) })
	}
}

// addColumn registers m as a column whose row i is computeValue of probe i.
func (e *experiment) addColumn(m *metric.Metric, computeValue func(*Probe) float64) {
	setCell := e.world.Metrics.RegisterDeferred(m)
	e.columnWriters = append(e.columnWriters, func(p *Probe) { setCell(p.Index, computeValue(p)) })
}
