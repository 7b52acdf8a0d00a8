package sim

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
)

// A Stream is a sequence of random draws that depends only on a seed, a
// purpose and a host. It is SplitMix64: eight bytes, so every host can own one
// for each purpose. A *Stream is a [rand.Source].
type Stream struct{ state uint64 }

// goldenGamma is 2^64 divided by the golden ratio, SplitMix64's increment.
const goldenGamma = 0x9e3779b97f4a7c15

// NewStream returns the stream for one purpose at one host. A purpose that
// has no host passes 0, or an index of its own such as an object's.
func NewStream(seed uint64, purpose string, host int) Stream {
	s := Stream{mixBits(seed + goldenGamma)}
	for _, b := range []byte(purpose) {
		s = s.Fork(uint64(b))
	}
	return s.Fork(uint64(host))
}

// Fork returns an independent stream for the given label, and does not advance s.
func (s *Stream) Fork(label uint64) Stream {
	return Stream{mixBits(mixBits(^s.state) + label*goldenGamma)}
}

// Uint64 draws 64 uniform bits.
func (s *Stream) Uint64() uint64 {
	s.state += goldenGamma
	return mixBits(s.state)
}

// IntN draws from [0, n). Its bias, n/2^64, is negligible.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Float64 draws from [0, 1).
func (s *Stream) Float64() float64 {
	return float64(s.Uint64()>>11) / (1 << 53)
}

// Exp draws from the exponential distribution of mean 1. Its last bit may
// differ between processors, so the caller must round what it computes.
func (s *Stream) Exp() float64 {
	return -math.Log(1 - s.Float64())
}

// ChaCha8 draws the seed of a byte stream for simulated keys and nonces.
func (s *Stream) ChaCha8() *rand.ChaCha8 {
	var seed [32]byte
	for i := 0; i < len(seed); i += 8 {
		binary.LittleEndian.PutUint64(seed[i:], s.Uint64())
	}
	return rand.NewChaCha8(seed)
}

// mixBits is SplitMix64's finalizer, a bijection with full avalanche.
func mixBits(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
