// Package sweep runs a grid of scenarios and stores the results in a directory.
//
// [NewGrid] validates every point, [OpenOrCreate] opens the directory for that grid,
// and [Dir.Run] executes the missing runs and writes the tables and the report. [Open]
// reads the results again, including those of another build or model version.
//
// Each run has one record file, named after its seed and a digest of the model version
// and the scenario, and ending in a checksum. There is no other state: a run is complete
// if its checksum is valid. A sweep can therefore be killed at any time, a grid can be
// extended, and processes on many machines can share a directory without coordination.
package sweep
