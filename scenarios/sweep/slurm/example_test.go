package slurm_test

import (
	"fmt"

	"github.com/dhtsim/dhtsim/scenarios/sweep/slurm"
)

// Pass an Executor to sweep.Dir.Run as Options.Executor. Validate rejects invalid
// options before anything is submitted.
func ExampleExecutor() {
	executor := slurm.Executor{
		TaskArguments: `sweep study.yaml --out results/study --shard "$SLURM_ARRAY_TASK_ID"/50`,
		ShardCount:    50,
		Options:       []string{"--partition=short", "--array=1-5"},
	}
	fmt.Println(executor.Validate())
	// Output: sbatch option --array=1-5: dhtsim creates the job array itself; --shards N sets its size
}
