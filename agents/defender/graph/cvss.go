package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// metricWeights maps each value of one CVSS metric to its numeric weight.
type metricWeights struct {
	metric string
	values map[string]float64
}

// ParseCVSS converts a CVSS vector to a probability: its exploitability subscore
// divided by the maximum. For version 2 that is the paper's Eq. 1, 2 × AV × AC × Au.
// For version 3 it is 8.22 × AV × AC × PR × UI / 3.9. Version 4 is mapped to version 3.
func ParseCVSS(vector string) (float64, error) {
	metrics := map[string]string{}
	for part := range strings.SplitSeq(strings.ToUpper(strings.Trim(strings.TrimPrefix(vector, "CVSS2#"), "() ")), "/") {
		metric, value, ok := strings.Cut(strings.TrimSpace(part), ":")
		if _, duplicate := metrics[metric]; !ok || duplicate {
			return 0, fmt.Errorf("found %.60q, expected a vector that gives each metric once, such as AV:N/AC:L/Au:N or CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U", vector)
		}
		metrics[metric] = value
	}
	p, weights, err := selectFormula(metrics)
	if err != nil {
		return 0, err
	}
	for _, w := range weights {
		factor, ok := w.values[metrics[w.metric]]
		if !ok {
			return 0, fmt.Errorf("found %q for %s in %.60q, expected one of %s", metrics[w.metric], w.metric, vector,
				strings.Join(slices.Sorted(maps.Keys(w.values)), ", "))
		}
		p *= factor
	}
	return p, nil
}

// selectFormula returns the coefficient and the weights for the CVSS version of metrics.
func selectFormula(metrics map[string]string) (float64, []metricWeights, error) {
	version := metrics["CVSS"]
	switch {
	case strings.HasPrefix(version, "4"), version == "" && metrics["AT"] != "":
		return selectVersion4Formula(metrics)
	case strings.HasPrefix(version, "2"), version == "" && metrics["PR"] == "":
		return 2, []metricWeights{
			{"AV", map[string]float64{"L": 0.395, "A": 0.646, "N": 1}},
			{"AC", map[string]float64{"H": 0.35, "M": 0.61, "L": 0.71}},
			{"AU", map[string]float64{"M": 0.45, "S": 0.56, "N": 0.704}},
		}, nil
	case strings.HasPrefix(version, "3"), version == "":
		privileges := map[string]float64{"H": 0.27, "L": 0.62, "N": 0.85}
		if metrics["S"] == "C" {
			privileges["H"] = 0.5
			privileges["L"] = 0.68
		}
		return 8.22 / 3.9, []metricWeights{
			{"AV", map[string]float64{"P": 0.2, "L": 0.55, "A": 0.62, "N": 0.85}},
			{"AC", map[string]float64{"H": 0.44, "L": 0.77}},
			{"PR", privileges},
			{"UI", map[string]float64{"R": 0.62, "N": 0.85}},
			{"S", map[string]float64{"U": 1, "C": 1}},
		}, nil
	}
	return 0, nil, fmt.Errorf("found CVSS version %.20q, expected 2, 3 or 4", version)
}

// selectVersion4Formula maps a version 4 vector, which has no exploitability subscore,
// to the version 3 formula. Attack requirements (AT:P) count as high complexity, passive
// and active user interaction as required, and any impact on a subsequent system as a
// changed scope.
func selectVersion4Formula(metrics map[string]string) (float64, []metricWeights, error) {
	scope := "U"
	if slices.ContainsFunc([]string{"SC", "SI", "SA"}, func(name string) bool { return metrics[name] != "" && metrics[name] != "N" }) {
		scope = "C"
	}
	coefficient, weights, err := selectFormula(map[string]string{"CVSS": "3.1", "S": scope})
	byMetric := map[string]map[string]float64{}
	for _, w := range weights {
		byMetric[w.metric] = w.values
	}
	if metrics["AT"] == "P" {
		byMetric["AC"]["L"] = byMetric["AC"]["H"]
	}
	interaction := byMetric["UI"]
	return coefficient, []metricWeights{
		{"AV", byMetric["AV"]},
		{"AC", byMetric["AC"]},
		{"AT", map[string]float64{"N": 1, "P": 1}},
		{"PR", byMetric["PR"]},
		{"UI", map[string]float64{"N": interaction["N"], "P": interaction["R"], "A": interaction["R"]}},
	}, err
}
