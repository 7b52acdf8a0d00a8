//go:build !linux

package main

import (
	"math"
	"os"
)

// readPeakMiB returns NaN, since the unit of ru_maxrss is known only for Linux.
func readPeakMiB(*os.ProcessState) float64 { return math.NaN() }
