// Package slurm executes the runs of a sweep as a Slurm job array.
//
// Each task runs a copy of the current executable on one shard, in the current working
// directory. The compute nodes must see that directory and the sweep directory.
package slurm
