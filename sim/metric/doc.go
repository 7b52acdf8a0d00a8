// Package metric declares and records the measurements of a run.
//
// A [Metric] is declared once, with its name, kind, unit and help text. The summary, the
// CSV files and the reference page are generated from that declaration. At the start of
// a run, an actor registers a read function for each metric with the [Recorder], which
// samples it into a [Series] and reads it once more for the result. A read function must
// not modify the run.
package metric
