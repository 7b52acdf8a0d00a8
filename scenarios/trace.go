package scenarios

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/setting"
)

var traceUnitKey = unitKey{"s", []string{"us", "ms", "s", "m", "h", "d"}, "Unit of the trace's times, unless they are dates."}

// Format version 1 has no key unit, and its times are seconds. A longer median session
// than this shows that they are not.
const maxVersion1MedianSession = 7 * 24 * time.Hour

// readTrace reads the keys of the churn model trace, and checks that the run fits in the trace.
func readTrace(s, top *setting.Section, run *Scenario) churn.Model {
	options := churn.TraceOptions{Unit: traceUnitKey.readGiven(s), Columns: readTraceColumns(s), IsVersion1: run.source.migrated}
	trace := s.File("file", fmt.Sprintf("%#v", options), "A table of sessions, a log of joins and leaves, or an .avt file.",
		func(name string, data []byte) (*churn.Trace, error) { return churn.ReadTrace(name, data, options) })
	start := s.Duration("start", run.Warmup, 0, setting.MaxDuration, "Offset of time zero from the first join in the trace. The default is `warmup`.")
	if trace == nil {
		return churn.None(minNodes) // reading has failed, but actors still read their keys
	}
	summary := trace.Summary()
	traceUnitKey.recordEffective(s, summary.Unit)
	first, last := trace.Span()
	span := last - first
	run.traceRemaining = span - start
	run.DataFiles = append(run.DataFiles, describeTrace(summary, span))

	format := setting.FormatDuration
	isUnitAssumed := options.Unit == 0 && summary.Unit != 0
	impliesSeconds := summary.IsStoredCopy || options.IsVersion1 && summary.MedianSession <= maxVersion1MedianSession
	hint := ""
	if isUnitAssumed {
		hint = "; if its times are not seconds, give their unit, as unit: h"
	}
	switch {
	case summary.HostCount < minNodes || summary.HostCount > maxHosts:
		s.Errorf("file", "the trace has %d nodes, expected %d to %d", summary.HostCount, minNodes, maxHosts)
	case start < run.Warmup:
		s.Errorf("start", "found %s, so the warmup of %s would begin before the trace does", format(start), format(run.Warmup))
	case run.Warmup+run.Duration > span && top.Has("duration"):
		top.Errorf("duration", "a run of %s does not fit in the trace, which lasts %s%s", format(run.Warmup+run.Duration), format(span), hint)
	case start+run.Duration > span:
		s.Errorf("start", "a duration of %s from %s does not fit in the trace, which lasts %s%s", format(run.Duration), format(start), format(span), hint)
	case isUnitAssumed && !impliesSeconds && !trace.HasTransition(first+start-run.Warmup, first+start+run.Duration):
		s.Errorf("file", "no node would join or leave during the run: in seconds, the median session lasts %s; "+
			"give the unit of the trace's times, as unit: ms, or confirm seconds with unit: s", format(summary.MedianSession.Round(time.Second)))
	}
	return trace.ReplayFrom(first + start)
}

func readTraceColumns(s *setting.Section) churn.TraceColumns {
	if !s.Has("columns") {
		return churn.TraceColumns{}
	}
	columns := s.Section("columns", "The columns of a trace whose header is not a known one, each by name or by number from 1.")
	return churn.TraceColumns{
		Node:  readColumn(columns, "node", "The name of the node."),
		Join:  readColumn(columns, "join", "In a table of sessions, the start of the interval."),
		Leave: readColumn(columns, "leave", "In a table of sessions, the end of the interval."),
		State: readColumn(columns, "state", "In a table of sessions, whether the node is up or down in the interval; `none` if every row is a session."),
		Time:  readColumn(columns, "time", "In an event log, the time of the event."),
		Event: readColumn(columns, "event", "In an event log, whether the node joins or leaves."),
	}
}

func describeTrace(summary churn.TraceSummary, span time.Duration) string {
	description := fmt.Sprintf("Churn trace: %d hosts, span %s, median session %s",
		summary.HostCount, setting.FormatDuration(span.Round(time.Second)), setting.FormatDuration(summary.MedianSession.Round(time.Second)))
	if summary.IgnoredRowCount > 0 {
		description += fmt.Sprintf("; %d commands other than JOIN and LEAVE ignored", summary.IgnoredRowCount)
	}
	return description
}
