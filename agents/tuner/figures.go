package tuner

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/sim/metric"
)

var rewardAxis = metric.Axis{Label: "Reward", Zoom: true}

// Figures plots the learning curve, the recommendation over time and, if there are
// hold-out results, the reward landscape and the availability curves.
func (a *actor) Figures(*metric.Series) []metric.Figure {
	if len(a.history) == 0 {
		return nil
	}
	figures := []metric.Figure{a.buildLearningFigure(), a.buildChoiceFigure()}
	if a.evaluator.hasScores() {
		figures = append(figures, a.buildLandscapeFigure(), a.buildAvailabilityFigure())
	}
	return figures
}

func (a *actor) buildLearningFigure() metric.Figure {
	chosen := metric.Line{Label: "the choice so far", Style: metric.Steps}
	fixed := metric.Line{Label: "default, " + a.Default.String(), Style: metric.Steps}
	best := metric.Line{Label: "best in range", Style: metric.Steps, Reference: true}
	rewardsByEpoch := map[int][]float64{}
	for epoch, stats := range a.evaluator.epochs {
		rewardsByEpoch[epoch] = stats.ComputeRewards(&a.Problem)
	}
	for i, r := range a.history {
		x := float64(i + 1)
		if rewards := rewardsByEpoch[a.evaluator.findEpochIndex(r.sealTime+a.vanish.WatchDuration)]; rewards != nil {
			chosen.AppendPoint(x, rewards[a.getCandidateIndex(r.recommended)])
			fixed.AppendPoint(x, rewards[a.getCandidateIndex(a.Default)])
			best.AppendPoint(x, slices.Max(rewards))
		}
	}
	return metric.Figure{
		Name: "tuner_learning", Title: "Learning curve",
		Caption: "Each point is the mean reward of the batches since the previous point, including exploration. Lines are scored on hold-out objects.",
		X:       metric.Axis{Label: "Finished", Unit: "batches"}, Y: rewardAxis,
		Lines: slices.DeleteFunc([]metric.Line{chosen, fixed, a.buildRewardLine(), best}, func(l metric.Line) bool { return l.X == nil }),
	}
}

// buildRewardLine returns the batches' rewards, averaged to at most maxPoints points.
func (a *actor) buildRewardLine() metric.Line {
	const maxPoints = 50
	line := metric.Line{Label: "batches", Style: metric.Points}
	finishedCount := 0
	for group := range slices.Chunk(a.history, (len(a.history)+maxPoints-1)/maxPoints) {
		sum := 0.0
		for _, r := range group {
			sum += r.reward
		}
		finishedCount += len(group)
		line.AppendPoint(float64(finishedCount), sum/float64(len(group)))
	}
	return line
}

func (a *actor) buildChoiceFigure() metric.Figure {
	shares := metric.Line{Label: "N", Style: metric.Steps}
	threshold := metric.Line{Label: "T", Style: metric.Steps}
	appendParams := func(t time.Duration, params ShareParams) {
		shares.AppendPoint(t.Hours(), float64(params.Shares))
		threshold.AppendPoint(t.Hours(), float64(params.Threshold))
	}
	appendParams(0, a.Default)
	for _, r := range a.history {
		appendParams(r.sealTime+a.vanish.WatchDuration, r.recommended)
	}
	return metric.Figure{
		Name: "tuner_choice", Title: "The tuner's choice",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Chosen", Unit: "shares"},
		Lines: []metric.Line{shares, threshold},
	}
}

func (a *actor) buildLandscapeFigure() metric.Figure {
	candidates := a.ListCandidates()
	rewards := a.evaluator.current.ComputeRewards(&a.Problem)
	heatMap := &metric.HeatMap{Value: rewardAxis}
	for i, c := range candidates {
		heatMap.Cells = append(heatMap.Cells, metric.Cell{X: float64(c.Threshold), Y: float64(c.Shares), Value: metric.Round(rewards[i])})
	}
	buildLine := func(label string, style metric.Style, points ...ShareParams) metric.Line {
		line := metric.Line{Label: label, Style: style}
		for _, params := range points {
			line.AppendPoint(float64(params.Threshold), float64(params.Shares))
		}
		return line
	}
	buildMarker := func(label string, params ShareParams) metric.Line {
		return buildLine(label+", "+params.String(), metric.Points, params)
	}
	path := []ShareParams{a.Default}
	for _, r := range a.history {
		path = append(path, r.recommended)
	}
	return metric.Figure{
		Name: "tuner_landscape", Title: "Reward of every (N, T)",
		Caption: "Scored on hold-out objects. The path connects the tuner's successive choices.",
		X:       metric.Axis{Label: "Threshold T", Unit: "shares"}, Y: metric.Axis{Label: "N", Unit: "shares"},
		Heat: heatMap,
		Lines: []metric.Line{
			buildLine("path", metric.Path, slices.Compact(path)...),
			buildMarker("default", a.Default), buildMarker("best", a.selectBest(candidates, rewards)), buildMarker("chosen", a.recommended),
		},
	}
}

func (a *actor) buildAvailabilityFigure() metric.Figure {
	buildCurve := func(label string, params ShareParams) metric.Line {
		line := metric.Line{Label: label + ", " + params.String()}
		for probe, availability := range a.evaluator.current.ComputeAvailability(params) {
			line.AppendPoint(a.probeAges[probe].Hours(), roundScore(availability))
		}
		return line
	}
	return metric.Figure{
		Name: "tuner_availability", Title: "Availability with the tuner's choice",
		Caption: "Measured on hold-out objects.",
		X:       metric.Axis{Label: "Age", Unit: "hours"}, Y: metric.Axis{Label: "Objects", Unit: "ratio"},
		Lines: []metric.Line{buildCurve("chosen", a.recommended), buildCurve("default", a.Default), a.vanish.BuildIdealLine(a.vanish.WatchDuration)},
	}
}
