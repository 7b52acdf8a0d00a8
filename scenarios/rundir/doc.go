// Package rundir saves a run as a directory, and opens one to replay or report it.
//
// [NewOutputDir] validates the destination before the run, and [OutputDir.Save] writes
// the scenario, its data files, the results and the report atomically. [Open] reads a
// directory of any model version. [Dir.LoadReport] works for all of them, and
// [Dir.LoadReplay] only for [scenarios.ModelVersion].
package rundir
