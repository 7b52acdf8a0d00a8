package world

import (
	"math"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim/network"
)

// Measured memory, in bytes.
const (
	runBytes    = 2 << 20
	hostBytes   = 620
	linkBytes   = 80   // of a host, on a network with queues
	rowBytes    = 400  // of the series, with its copies in the result
	lookupBytes = 2600 // in flight, with its messages
)

// EstimateMemory estimates the peak bytes of a run with nodeCount nodes online.
func (c *Config) EstimateMemory(nodeCount int) int64 {
	nodeCount += c.LateJoinCount + c.sybilCount
	tableCount := nodeCount
	if c.Profile.Persistent {
		tableCount = c.HostCount()
	}
	bytes := runBytes + int64(c.HostCount())*hostBytes + int64(tableCount)*c.Profile.TableBytes(nodeCount) + int64(c.RowCount())*rowBytes
	if c.Network.HasQueues() {
		bytes += int64(c.HostCount()) * linkBytes
	}
	for _, instance := range c.Actors {
		if estimator, ok := instance.Actor.(MemoryEstimator); ok {
			bytes += estimator.EstimateMemory(c)
		}
	}
	return bytes
}

// EstimateLookupMemory estimates the peak bytes of the lookups in flight if
// countPerPeriod of them start evenly in each period of the run. By Little's law,
// their number is their rate times their duration.
func (c *Config) EstimateLookupMemory(countPerPeriod int, period time.Duration) int64 {
	seconds := c.estimateLookupSeconds(float64(countPerPeriod) / period.Seconds())
	seconds *= -math.Expm1(-c.Duration.Seconds() / seconds) // the part within the run, for an exponential duration
	inFlight := float64(countPerPeriod) / period.Seconds() * seconds
	return int64(inFlight * float64(lookupBytes*max(c.Profile.DisjointPaths, 1)))
}

// estimateLookupSeconds estimates the mean time until the last request of a lookup
// is answered or times out.
func (c *Config) estimateLookupSeconds(lookupsPerSecond float64) float64 {
	const staleRatio = 0.2 // typical under churn
	p := &c.Profile
	successRatio := (1 - c.Network.Loss) * (1 - c.Network.Loss) * (1 - c.EventFailureRatio)
	if !p.ClientMode {
		successRatio *= 1 - c.Network.ComputeUnreachableFraction(c.HostCount())
	}
	if c.Churn != churn.None(c.Churn.HostCount()) {
		successRatio *= 1 - staleRatio
	}
	roundTrip := c.estimateRoundTrip()
	if link := c.Network.FindSlowestLink(); link.IsLimited() {
		exchangeBits := float64(8 * (p.Wire.Request[dht.FindNode] + p.Wire.Reply[dht.FindNode] + p.K*p.Wire.Contact))
		serviceSeconds := exchangeBits / float64(link.GetMinRate())
		utilization := serviceSeconds * lookupsPerSecond * float64(p.K+p.Alpha) / float64(c.HostCount())
		roundTrip += time.Duration(serviceSeconds * float64(time.Second))
		if utilization > 1 {
			successRatio /= utilization
			roundTrip += 2 * link.MaxWait
		}
	}
	if roundTrip > p.RequestTimeout {
		successRatio = 0
	}
	// A lookup needs K replies, and has only its first K candidates if none arrives.
	requestCount := min(float64(p.K)/max(successRatio, 0.25), float64(c.HostCount())) + float64(p.Alpha)
	requestSeconds := successRatio*roundTrip.Seconds() + (1-successRatio)*p.RequestTimeout.Seconds()
	anyTimeout := 1 - math.Pow(successRatio, requestCount)
	return requestCount/float64(p.Alpha)*requestSeconds + anyTimeout*p.RequestTimeout.Seconds()/2
}

// estimateRoundTrip returns the mean round-trip time of a few pairs of hosts.
func (c *Config) estimateRoundTrip() (mean time.Duration) {
	const pairCount = 16
	links := network.New(network.Config{Latency: c.Network.Latency}, 0, 2*pairCount)
	for host := range pairCount {
		mean += 2 * links.Delay(host, host+pairCount) / pairCount
	}
	return mean
}
