package main

import (
	"errors"
	"fmt"
	"slices"
)

// A rate is a measure of speed, for which more is faster.
type rate struct {
	unit    string
	compute func(sample) float64
}

var (
	lookupRate  = rate{"lookups/CPU s", func(s sample) float64 { return s.lookupCount / s.cpuSeconds }}
	messageRate = rate{"messages/CPU s", func(s sample) float64 { return s.messageCount / s.cpuSeconds }}
	wallRate    = rate{"runs/wall s", func(s sample) float64 { return 1 / s.wallSeconds }}
)

// comparisonColumns names the cells of formatComparison. Each is a median over pairs.
var comparisonColumns = []string{
	"rate", "subject", "reference", "ratio", "range of ratios", "CPU s", "reference CPU s", "message ratio", "peak MiB", "reference peak MiB",
}

// A pair holds two consecutive runs, which meet similar load on the machine.
type pair struct{ subject, reference sample }

// newComparisonRow returns a row that measures pairCount pairs of runs.
func (b *benchmark) newComparisonRow(name string, subject, reference job, r rate) row {
	return row{name, func() ([]string, error) {
		pairs, err := measurePairs(subject, reference, b.pairCount)
		if err != nil {
			return nil, err
		}
		return formatComparison(pairs, r), nil
	}}
}

// measurePairs alternates the order within a pair, so that a drift in the machine's
// speed favours neither job.
func measurePairs(subject, reference job, count int) ([]pair, error) {
	pairs := make([]pair, count)
	for i := range pairs {
		var subjectErr, referenceErr error
		if i%2 == 0 {
			pairs[i].subject, subjectErr = subject()
		}
		pairs[i].reference, referenceErr = reference()
		if i%2 == 1 {
			pairs[i].subject, subjectErr = subject()
		}
		if err := errors.Join(subjectErr, referenceErr); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

func formatComparison(pairs []pair, r rate) []string {
	sortValues := func(compute func(pair) float64) []float64 {
		var values []float64
		for _, p := range pairs {
			values = append(values, compute(p))
		}
		slices.Sort(values)
		return values
	}
	formatMedian := func(compute func(pair) float64) string {
		values := sortValues(compute)
		return formatNumber((values[(len(values)-1)/2] + values[len(values)/2]) / 2)
	}
	computeRatio := func(p pair) float64 { return r.compute(p.subject) / r.compute(p.reference) }
	ratios := sortValues(computeRatio)
	messageRatio := ""
	if pairs[0].reference.messageCount > 0 {
		messageRatio = formatMedian(func(p pair) float64 { return p.subject.messageCount / p.reference.messageCount })
	}
	return []string{
		r.unit,
		formatMedian(func(p pair) float64 { return r.compute(p.subject) }),
		formatMedian(func(p pair) float64 { return r.compute(p.reference) }),
		formatMedian(computeRatio),
		fmt.Sprintf("%s to %s", formatNumber(ratios[0]), formatNumber(ratios[len(ratios)-1])),
		formatMedian(func(p pair) float64 { return p.subject.cpuSeconds }),
		formatMedian(func(p pair) float64 { return p.reference.cpuSeconds }),
		messageRatio,
		formatMedian(func(p pair) float64 { return p.subject.peakMiB }),
		formatMedian(func(p pair) float64 { return p.reference.peakMiB }),
	}
}
