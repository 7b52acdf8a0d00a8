package sim

import "math"

// SampleHostMask returns a mask of round(fraction × hostCount) random hosts. For
// one seed, purpose and hostCount, a larger fraction selects a superset.
func SampleHostMask(seed uint64, purpose string, hostCount int, fraction float64) []bool {
	mask := make([]bool, hostCount)
	count := min(hostCount, int(math.Round(fraction*float64(hostCount))))
	if count <= 0 {
		return mask
	}
	order := make([]int32, hostCount)
	for host := range order {
		order[host] = int32(host)
	}
	// The fraction only sets the length of the prefix of one Fisher-Yates shuffle.
	stream := NewStream(seed, purpose, 0)
	for i := range count {
		j := i + stream.IntN(hostCount-i)
		mask[order[j]] = true
		order[j] = order[i]
	}
	return mask
}
