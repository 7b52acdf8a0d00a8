package mainline

import (
	"maps"
	"net/netip"
	"time"

	"golang.org/x/time/rate"
)

const (
	// burstSeconds is the capacity of a token bucket, in seconds of its rate.
	burstSeconds = 2
	// maxTrackedPeers bounds the memory of a peerLimiter.
	maxTrackedPeers = 1 << 14
)

// A peerLimiter limits the packets per second from each IP address. It is not safe
// for concurrent use.
type peerLimiter struct {
	packetRate    int // 0 for no limit
	buckets       map[netip.Addr]*rate.Limiter
	lastPruneTime time.Time
}

// allowPacket reports whether a packet from ip is within the limit. While
// maxTrackedPeers addresses are active, it rejects packets from other addresses.
func (p *peerLimiter) allowPacket(ip netip.Addr, now time.Time) bool {
	if p.packetRate == 0 {
		return true
	}
	if now.Sub(p.lastPruneTime) > burstSeconds*time.Second {
		p.lastPruneTime = now
		// A full bucket is equivalent to a new one.
		maps.DeleteFunc(p.buckets, func(_ netip.Addr, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
	}
	if p.buckets[ip] == nil {
		if len(p.buckets) == maxTrackedPeers {
			return false
		}
		p.buckets[ip] = rate.NewLimiter(rate.Limit(p.packetRate), burstSeconds*p.packetRate)
	}
	return p.buckets[ip].AllowN(now, 1)
}
