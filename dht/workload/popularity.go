package workload

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dhtsim/dhtsim/sim"
)

// A zipfDistribution holds the cumulative weights of the ranks. They are integers, which
// removes the differences between processors in the last bits of math.Pow.
type zipfDistribution []uint64

// newZipfDistribution gives the index i a probability proportional to (i+1)^-exponent.
// Unlike rand.Zipf, it allows an exponent of at most 1.
func newZipfDistribution(count int, exponent float64) zipfDistribution {
	const firstWeight = 1 << 40 // the sum of maxValues weights fits in 64 bits
	cumulative := make(zipfDistribution, count)
	var total uint64
	for i := range cumulative {
		total += uint64(math.Round(firstWeight * math.Pow(float64(i+1), -exponent)))
		cumulative[i] = total
	}
	return cumulative
}

func (z zipfDistribution) sampleIndex(random *sim.Stream) int {
	point, _ := bits.Mul64(random.Uint64(), z[len(z)-1])
	index, _ := slices.BinarySearch(z, point+1)
	return index
}
