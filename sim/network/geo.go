package network

import (
	"math"

	"github.com/dhtsim/dhtsim/sim"
)

// Geo returns a synthetic model of the Internet. Hosts are clustered in regions,
// and the delay is the Euclidean distance between two hosts plus the access delay
// of each. The regions are calibrated to the round-trip time distributions of the
// PlanetLab and WonderProxy measurements.
func Geo() Latency { return geo{} }

type geo struct{}

// positionPurpose names the stream that draws a host's coordinate or site.
const positionPurpose = "place"

func (geo) assignHosts(n *Network, seed uint64, hostCount int) {
	n.coordinates = samplePerHost(seed, positionPurpose, hostCount, sampleCoordinate)
}

// A region has a percentage of the hosts. Its centre and radius are in milliseconds
// of one-way delay.
type region struct{ percent, x, y, z, radius int }

var regions = [...]region{
	{16, -52, 0, 0, 6},   // the dense core of Europe
	{22, -52, 0, 0, 22},  // the rest of Europe
	{24, -5, -12, 0, 15}, // eastern North America
	{12, 20, 0, 0, 10},   // western North America
	{12, 74, 52, 0, 22},  // East Asia
	{5, 5, 70, 25, 22},   // South and West Asia, Africa
	{5, -5, -55, 62, 18}, // South America
	{4, 98, 10, 50, 14},  // Oceania
}

const (
	// With steps of 4 µs every coordinate fits an int16.
	stepMicroseconds    = 4
	stepsPerMillisecond = 1000 / stepMicroseconds

	// Access delays are skewed towards the minimum.
	minAccessMicroseconds   = 200
	accessRangeMicroseconds = 10_000
)

// A coordinate is a host's position, in steps, and its access delay.
type coordinate struct {
	x, y, z            int16
	accessMicroseconds uint16
}

// sampleCoordinate uses only integer arithmetic, so its result is the same on every platform.
func sampleCoordinate(stream *sim.Stream) coordinate {
	index := 0
	for remaining := stream.IntN(100); remaining >= regions[index].percent; index++ {
		remaining -= regions[index].percent
	}
	r := regions[index]
	sampleAxis := func(centre int) int16 {
		return int16(centre*stepsPerMillisecond + stream.IntN(r.radius*stepsPerMillisecond) - stream.IntN(r.radius*stepsPerMillisecond))
	}
	access := accessRangeMicroseconds
	for range 3 {
		access = stream.IntN(access + 1)
	}
	return coordinate{sampleAxis(r.x), sampleAxis(r.y), sampleAxis(r.z), uint16(minAccessMicroseconds + access)}
}

// computeDelay returns the one-way delay from p to q. It is the same on every platform:
// the sum of squares is an exact integer, and IEEE 754 square roots are correctly rounded.
func (p *coordinate) computeDelay(q *coordinate) (microseconds uint32) {
	x := int64(p.x) - int64(q.x)
	y := int64(p.y) - int64(q.y)
	z := int64(p.z) - int64(q.z)
	steps := int64(math.Sqrt(float64(x*x + y*y + z*z)))
	return uint32(steps*stepMicroseconds) + uint32(p.accessMicroseconds) + uint32(q.accessMicroseconds)
}
