package sim

import (
	"fmt"
	"time"
)

// A Fingerprint is a sum of hashes of the actions in a run. Timers and
// measurements are excluded, so optimizations and observers do not change it.
type Fingerprint uint64

// Add records that subject performed action at the given time.
func (f *Fingerprint) Add(at time.Duration, subject, action uint64) {
	*f += Fingerprint(mixBits(mixBits(uint64(at)*goldenGamma+subject) + action))
}

// String returns the fingerprint as 16 hexadecimal digits.
func (f Fingerprint) String() string { return fmt.Sprintf("%016x", uint64(f)) }
