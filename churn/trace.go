package churn

import (
	"iter"
	"time"
)

// A Trace holds the measured sessions of real hosts. It is immutable.
type Trace struct {
	// transitions holds, by host, alternating join and leave times in strictly
	// increasing order. A host that is online at the last time has no final leave.
	transitions [][]time.Duration
	first, last time.Duration
	summary     TraceSummary
}

// A TraceSummary describes what [ReadTrace] read.
type TraceSummary struct {
	HostCount int
	// MedianSession is over merged sessions. Those that do not end count until the
	// last time in the trace.
	MedianSession time.Duration
	// Unit is the unit of the times in the file, or 0 if they are dates.
	Unit time.Duration
	// IgnoredRowCount counts OverSim commands other than JOIN and LEAVE.
	IgnoredRowCount int
	// IsStoredCopy is set if the file is the copy in a run directory.
	IsStoredCopy bool
}

// Summary returns the description of the trace.
func (t *Trace) Summary() TraceSummary { return t.summary }

// Span returns the first and last times in the trace. No host is online before
// first, and no host changes state after last.
func (t *Trace) Span() (first, last time.Duration) { return t.first, t.last }

// HasTransition reports whether a host joins or leaves strictly between two trace times.
func (t *Trace) HasTransition(from, to time.Duration) bool {
	schedule := replay{trace: t}
	for host := range t.transitions {
		if _, transition := schedule.findState(host, from); transition < to {
			return true
		}
	}
	return false
}

// iterateSessionLengths yields the length of every session, in milliseconds.
func (t *Trace) iterateSessionLengths(yield func(uint64) bool) {
	for _, transitions := range t.transitions {
		for join := 0; join < len(transitions); join += 2 {
			leave := t.last
			if join+1 < len(transitions) {
				leave = transitions[join+1]
			}
			if !yield(uint64((leave - transitions[join]).Milliseconds())) {
				return
			}
		}
	}
}

func (t *Trace) computeMedianSession() time.Duration {
	count := 0
	for _, transitions := range t.transitions {
		count += (len(transitions) + 1) / 2
	}
	if count == 0 {
		return 0
	}
	lower := selectByRank(t.iterateSessionLengths, (count-1)/2)
	upper := selectByRank(t.iterateSessionLengths, count/2)
	return time.Duration(lower+upper) * time.Millisecond / 2
}

// selectByRank returns the value with the given 0-based rank among values below 2^42.
// It is a radix selection: three passes, and no copy of the values.
func selectByRank(values iter.Seq[uint64], rank int) uint64 {
	const digitBits = 14
	var prefix uint64
	for shift := 2 * digitBits; shift >= 0; shift -= digitBits {
		var counts [1 << digitBits]int32
		for value := range values {
			if value>>shift>>digitBits == prefix {
				counts[value>>shift%(1<<digitBits)]++
			}
		}
		digit := 0
		for ; rank >= int(counts[digit]); digit++ {
			rank -= int(counts[digit])
		}
		prefix = prefix<<digitBits | uint64(digit)
	}
	return prefix
}
