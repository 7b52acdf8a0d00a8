package solve

import (
	"math"
	"math/rand/v2"
)

// A stepSampler samples the step lengths of the refinement.
type stepSampler struct {
	Parameters
	random *rand.Rand
	phi    float64
}

func newStepSampler(s *search) stepSampler {
	return stepSampler{s.Parameters, rand.New(&s.random), computeLevyScale(s.Xi)}
}

// computeLevyScale returns phi of equation 15, from Mantegna's algorithm.
func computeLevyScale(xi float64) float64 {
	numerator := math.Gamma(1+xi) * math.Sin(math.Pi*xi/2)
	denominator := math.Gamma((1+xi)/2) * xi * math.Pow(2, (xi-1)/2)
	return roundMantissa(math.Pow(numerator/denominator, 1/xi))
}

// sampleStep returns Sigma times a signed step of type s.Step.
func (s *stepSampler) sampleStep() float64 {
	const maxLength = 1e6 // greater than any number of resources
	if s.Step == LevyStep {
		length := s.phi * s.random.NormFloat64() / math.Pow(math.Abs(s.random.NormFloat64()), 1/s.Xi) // equation 14
		return s.Sigma * roundMantissa(min(max(length, -maxLength), maxLength))
	}
	length := s.Sigma * float64(1-2*s.random.IntN(2))
	if s.Step == RandomStep {
		length *= 2 * s.random.Float64()
	}
	return length
}

// reflectIndex returns index + offset, reflected at both ends of [0, length).
func reflectIndex(index int, offset float64, length int) int {
	period := max(2*(length-1), 1)
	phase := int((int64(index)+int64(math.Round(offset)))%int64(period)+int64(period)) % period
	return min(phase, period-phase)
}
