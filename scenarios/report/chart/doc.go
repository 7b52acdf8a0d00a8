// Package chart draws a [metric.Figure] as SVG, PDF or PNG, on gonum/plot.
//
// A chart is sized for one column of a paper and has no visible title. The palettes are
// colour-blind safe. The output is deterministic.
package chart
