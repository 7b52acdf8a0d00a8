package workload

import (
	"math/bits"
	"time"
)

// computeStartTime returns the time of the operation at index, if countPerPeriod
// operations are spaced evenly over each period.
func computeStartTime(index, countPerPeriod int, period time.Duration) time.Duration {
	high, low := bits.Mul64(uint64(period), uint64(index))
	at, _ := bits.Div64(high, low, uint64(countPerPeriod))
	return time.Duration(at)
}
