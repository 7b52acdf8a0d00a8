package churn

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// An interval is the half-open range [start, end). end may be [sim.Never].
type interval struct{ start, end time.Duration }

// A traceBuilder collects the records of a trace in file order. A record is an
// interval in which a node is up or down or, in an event log, the instant at which
// it goes up or down. Records take 21 bytes each, and the Trace reuses their memory.
type traceBuilder struct {
	isEventLog  bool
	nodes       []uint32        // by record
	isUp        []bool          // by record
	times       []time.Duration // start and end of each record
	first, last time.Duration
}

func newTraceBuilder(isEventLog bool, capacity int) *traceBuilder {
	return &traceBuilder{
		isEventLog: isEventLog,
		nodes:      make([]uint32, 0, capacity),
		isUp:       make([]bool, 0, capacity),
		times:      make([]time.Duration, 0, 2*capacity),
		first:      sim.Never,
	}
}

// addRecord appends a record without its node. The caller appends that to nodes, in
// the same order, before buildTrace.
func (b *traceBuilder) addRecord(isUp bool, period interval) {
	b.isUp = append(b.isUp, isUp)
	b.times = append(b.times, period.start, period.end)
	if isUp || b.isEventLog {
		b.first = min(b.first, period.start)
	}
	b.extendSpan(period.start)
	b.extendSpan(period.end)
}

// extendSpan records that the measurement lasted at least until instant.
func (b *traceBuilder) extendSpan(instant time.Duration) {
	if instant != sim.Never {
		b.last = max(b.last, instant)
	}
}

// buildTrace consumes the records. Hosts are numbered in the order of names, so that
// the order of rows has no effect. hasMerged reports, by node, whether two of its up
// records touch or overlap.
func (b *traceBuilder) buildTrace(names []string) (trace *Trace, hasMerged []bool) {
	offsets := b.groupByNode(len(names))
	trace = &Trace{transitions: make([][]time.Duration, len(names)), first: b.first, last: b.last}
	hasMerged = make([]bool, len(names))
	var up, down []interval
	for node := range names {
		up, down = b.appendRecords(up[:0], down[:0], offsets[node], offsets[node+1])
		transitions := b.times[2*offsets[node] : 2*offsets[node] : 2*offsets[node+1]]
		if b.isEventLog {
			transitions = appendEvents(transitions, up, down, b.first)
		} else {
			up, hasMerged[node] = mergeIntervals(up)
			down, _ = mergeIntervals(down)
			transitions = appendDifference(transitions, up, down)
		}
		// A session that ends at the last time is right-censored: the host did not leave.
		if count := len(transitions); count > 0 && count%2 == 0 && transitions[count-1] >= b.last {
			transitions = transitions[:count-1]
		}
		trace.transitions[node] = transitions
	}
	// The median comes first, while the transitions are in memory order.
	trace.summary.MedianSession = trace.computeMedianSession()
	trace.transitions = sortByName(trace.transitions, names)
	return trace, hasMerged
}

// sortByName returns the non-empty elements of transitions in the order of names.
func sortByName(transitions [][]time.Duration, names []string) [][]time.Duration {
	type sortKey struct {
		prefix uint64 // of the name; it decides most comparisons without a cache miss
		node   int
	}
	keys := make([]sortKey, 0, len(names))
	for node, name := range names {
		if len(transitions[node]) > 0 {
			var prefix [8]byte
			copy(prefix[:], name)
			keys = append(keys, sortKey{binary.BigEndian.Uint64(prefix[:]), node})
		}
	}
	slices.SortFunc(keys, func(x, y sortKey) int {
		if x.prefix != y.prefix {
			return cmp.Compare(x.prefix, y.prefix)
		}
		return strings.Compare(names[x.node], names[y.node])
	})
	sorted := make([][]time.Duration, len(keys))
	for host, key := range keys {
		sorted[host] = transitions[key.node]
	}
	return sorted
}

// groupByNode sorts the records by node with an in-place counting sort. The records
// of node n are then offsets[n] to offsets[n+1]-1.
func (b *traceBuilder) groupByNode(nodeCount int) (offsets []uint32) {
	offsets = make([]uint32, nodeCount+1)
	for _, node := range b.nodes {
		offsets[node+1]++
	}
	for node := range nodeCount {
		offsets[node+1] += offsets[node]
	}
	// Grouping by the high bits first keeps the writes of both passes within the cache.
	b.partitionRecords(offsets, bits.Len(uint(nodeCount))/2)
	b.partitionRecords(offsets, 0)
	return offsets
}

// partitionRecords groups the records by node>>shift, given the final offsets by node.
func (b *traceBuilder) partitionRecords(offsets []uint32, shift int) {
	nodeCount := len(offsets) - 1
	next := make([]uint32, nodeCount>>shift+1) // by group: first record that is not yet in position
	for group := range next {
		next[group] = offsets[group<<shift]
	}
	for group := range next {
		// Every swap moves one record into its group. Consecutive swaps are independent,
		// so their cache misses overlap.
		for end := offsets[min((group+1)<<shift, nodeCount)]; next[group] < end; {
			for record := next[group]; record < end; record++ {
				target := b.nodes[record] >> shift
				b.swapRecords(record, next[target])
				next[target]++
			}
		}
	}
}

func (b *traceBuilder) swapRecords(i, j uint32) {
	b.nodes[i], b.nodes[j] = b.nodes[j], b.nodes[i]
	b.isUp[i], b.isUp[j] = b.isUp[j], b.isUp[i]
	b.times[2*i], b.times[2*j] = b.times[2*j], b.times[2*i]
	b.times[2*i+1], b.times[2*j+1] = b.times[2*j+1], b.times[2*i+1]
}

// appendRecords appends the records from to to-1 to up and down, and sorts both by start.
func (b *traceBuilder) appendRecords(up, down []interval, from, to uint32) ([]interval, []interval) {
	for record := from; record < to; record++ {
		period := interval{b.times[2*record], b.times[2*record+1]}
		if b.isUp[record] {
			up = append(up, period)
		} else {
			down = append(down, period)
		}
	}
	compareStarts := func(x, y interval) int { return cmp.Compare(x.start, y.start) }
	slices.SortFunc(up, compareStarts)
	slices.SortFunc(down, compareStarts)
	return up, down
}

// mergeIntervals replaces sorted intervals with their union, and drops empty ones.
// hasMerged reports whether two of them touched or overlapped.
func mergeIntervals(intervals []interval) (union []interval, hasMerged bool) {
	union = intervals[:0]
	for _, period := range intervals {
		if last := len(union) - 1; last >= 0 && period.start <= union[last].end {
			union[last].end = max(union[last].end, period.end)
			hasMerged = true
		} else if period.start < period.end {
			union = append(union, period)
		}
	}
	return union, hasMerged
}

// appendDifference appends the start and end of each part of up that down does not
// cover. Both are results of mergeIntervals.
func appendDifference(transitions []time.Duration, up, down []interval) []time.Duration {
	for _, session := range up {
		for ; len(down) > 0 && down[0].start < session.end; down = down[1:] {
			if session.start < down[0].start {
				transitions = append(transitions, session.start, down[0].start)
			}
			session.start = max(session.start, down[0].end)
			if down[0].end > session.end {
				break // it may also cover the next session
			}
		}
		if session.start < session.end {
			transitions = append(transitions, session.start, session.end)
		}
	}
	return transitions
}

// appendEvents appends the transitions of one node, given its sorted joins and leaves.
// An event that repeats the state has no effect, nor have a join and a leave at the
// same instant. A node whose first event is a leave is online from first on.
func appendEvents(transitions []time.Duration, joins, leaves []interval, first time.Duration) []time.Duration {
	getHeadTime := func(events []interval) time.Duration {
		if len(events) == 0 {
			return sim.Never
		}
		return events[0].start
	}
	if leave := getHeadTime(leaves); first < leave && leave < getHeadTime(joins) {
		transitions = append(transitions, first)
	}
	for len(joins)+len(leaves) > 0 {
		now := min(getHeadTime(joins), getHeadTime(leaves))
		balance := 0
		for ; getHeadTime(joins) == now; joins = joins[1:] {
			balance++
		}
		for ; getHeadTime(leaves) == now; leaves = leaves[1:] {
			balance--
		}
		if isOnline := len(transitions)%2 == 1; balance > 0 && !isOnline || balance < 0 && isOnline {
			transitions = append(transitions, now)
		}
	}
	return transitions
}
