package churn

import (
	"math"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/sim"
)

// A DurationDistribution is a distribution of the lengths of online or offline periods.
type DurationDistribution interface {
	// Mean returns the mean length.
	Mean() time.Duration
	// WithMean returns the distribution of the same shape with another mean.
	WithMean(mean time.Duration) DurationDistribution

	// sampleLength returns the length of a period. All three samples are in nanoseconds.
	sampleLength(random *sim.Stream) float64
	// sampleResidual returns the remainder of the period in progress at a random instant.
	sampleResidual(random *sim.Stream) float64
	// sampleAge returns the elapsed part of that period, conditional on its residual.
	sampleAge(random *sim.Stream, residual float64) float64
}

// Exponential returns the memoryless distribution.
func Exponential(mean time.Duration) DurationDistribution { return exponential(mean) }

type exponential time.Duration

func (e exponential) Mean() time.Duration                             { return time.Duration(e) }
func (exponential) WithMean(mean time.Duration) DurationDistribution  { return Exponential(mean) }
func (e exponential) sampleLength(random *sim.Stream) float64         { return float64(e) * random.Exp() }
func (e exponential) sampleResidual(random *sim.Stream) float64       { return e.sampleLength(random) }
func (e exponential) sampleAge(random *sim.Stream, _ float64) float64 { return e.sampleLength(random) }

// MinWeibullShape is the minimum shape of [Weibull]. At 0.1, over a third of the
// periods with a mean of one hour are already shorter than a millisecond.
const MinWeibullShape = 0.1

// Weibull returns the distribution P(X > t) = exp(-(t/λ)^shape), with the λ that gives
// mean. Below shape 1, the hazard rate decreases with age. shape must be at least
// [MinWeibullShape].
func Weibull(mean time.Duration, shape float64) DurationDistribution {
	return weibull{mean: mean, shape: shape, scale: float64(mean) / math.Gamma(1+1/shape)}
}

// KAD returns the Weibull fits of Steiner et al., "Analyzing Peer Behavior in KAD", to
// the periods of the peers first seen during their crawl. The means are 247 minutes
// online and 908 offline.
func KAD() (online, offline DurationDistribution) {
	newFit := func(shape, scaleMinutes float64) DurationDistribution {
		mean := time.Duration(scaleMinutes * math.Gamma(1+1/shape) * float64(time.Minute))
		return Weibull(mean.Round(time.Second), shape)
	}
	return newFit(0.61511, 169.5385), newFit(0.47648, 413.6765)
}

type weibull struct {
	mean         time.Duration
	shape, scale float64
}

func (w weibull) Mean() time.Duration                              { return w.mean }
func (w weibull) WithMean(mean time.Duration) DurationDistribution { return Weibull(mean, w.shape) }

func (w weibull) sampleLength(random *sim.Stream) float64 {
	return w.scale * math.Pow(random.Exp(), 1/w.shape)
}

// sampleResidual has the density P(X > t)/E[X], under which (t/λ)^shape is a gamma variate.
func (w weibull) sampleResidual(random *sim.Stream) float64 {
	gamma := distuv.Gamma{Alpha: 1 / w.shape, Beta: 1, Src: random}
	return w.scale * math.Pow(gamma.Rand(), 1/w.shape)
}

func (w weibull) sampleAge(random *sim.Stream, residual float64) float64 {
	return w.scale*math.Pow(math.Pow(residual/w.scale, w.shape)+random.Exp(), 1/w.shape) - residual
}

// Pareto returns the shifted Pareto (Lomax) distribution of Yao et al.,
// P(X > t) = (1 + t/β)^-shape, with the β that gives mean. shape must be above 1 for
// the mean to exist.
func Pareto(mean time.Duration, shape float64) DurationDistribution {
	return pareto{mean: mean, shape: shape, scale: float64(mean) * (shape - 1)}
}

type pareto struct {
	mean         time.Duration
	shape, scale float64
}

func (p pareto) Mean() time.Duration                              { return p.mean }
func (p pareto) WithMean(mean time.Duration) DurationDistribution { return Pareto(mean, p.shape) }

func (p pareto) sampleLength(random *sim.Stream) float64 {
	return p.scale * math.Expm1(random.Exp()/p.shape)
}

func (p pareto) sampleResidual(random *sim.Stream) float64 {
	return p.scale * math.Expm1(random.Exp()/(p.shape-1))
}

func (p pareto) sampleAge(random *sim.Stream, residual float64) float64 {
	return (p.scale + residual) * math.Expm1(random.Exp()/p.shape)
}
