//go:build !linux

package memorylimit

import "math"

// ReadAddressLimit returns math.MaxInt64, since ulimit is read only on Linux.
func ReadAddressLimit() int64 { return math.MaxInt64 }

func estimateThreadBytes() int64 { return 0 }
