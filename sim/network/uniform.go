package network

import (
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// Uniform returns the model in which each pair of hosts has a constant round-trip
// time, drawn independently and uniformly from minRTT to maxRTT, which must not be smaller.
func Uniform(minRTT, maxRTT time.Duration) Latency {
	minDelay := convertToOneWay(minRTT).Microseconds()
	return uniform{minDelay: uint32(minDelay), delayCount: int(convertToOneWay(maxRTT).Microseconds()-minDelay) + 1}
}

type uniform struct {
	minDelay   uint32 // in microseconds
	delayCount int    // possible values
	pairs      sim.Stream
}

func (u uniform) assignHosts(n *Network, seed uint64, _ int) {
	u.pairs = sim.NewStream(seed, "uniform latency", 0)
	n.uniform = &u
}

// computeDelay hashes the unordered pair, so the model stores nothing for each pair.
func (u *uniform) computeDelay(from, to int) (microseconds uint32) {
	stream := u.pairs.Fork(uint64(min(from, to))<<32 | uint64(max(from, to)))
	return u.minDelay + uint32(stream.IntN(u.delayCount))
}
