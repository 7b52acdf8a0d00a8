package slurm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/shell"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
)

const (
	// MaxShards is the highest task index that Slurm accepts by default.
	MaxShards = 1000
	// DefaultShards is the default of [Executor.ShardCount].
	DefaultShards = 100

	// pollInterval limits the load on the shared file system and on the controller.
	pollInterval = 3 * time.Second
)

// An Executor is a [sweep.Executor] that submits one array task for each shard with
// pending runs, and waits until all tasks have ended.
type Executor struct {
	// TaskArguments is the shell text of the executable's arguments. They must make it
	// execute shard $SLURM_ARRAY_TASK_ID of ShardCount in the sweep directory.
	TaskArguments string
	ShardCount    int          // at most MaxShards
	Options       []string     // additional arguments of sbatch
	Log           func(string) // receives status messages; may be nil
}

// Validate returns an error if sbatch is not installed, or e.Options conflict with the job array.
func (e Executor) Validate() error {
	for _, option := range e.Options {
		if strings.HasPrefix(option, "--array") || strings.HasPrefix(option, "-a") || strings.HasPrefix(option, "--wrap") {
			return fmt.Errorf("sbatch option %.40s: dhtsim creates the job array itself; --shards N sets its size", option)
		}
	}
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fmt.Errorf("--slurm requires Slurm's sbatch: %w", err)
	}
	return nil
}

// Execute implements [sweep.Executor]. If ctx is cancelled, it cancels the job.
//
// The job's files are in a subdirectory of dir. The script and the logs are kept if a
// run is missing at the end, and the executable too if the job may still be running.
func (e Executor) Execute(ctx context.Context, dir *sweep.Dir, runs []sweep.Run, reporter sweep.Reporter) error {
	if err := e.Validate(); err != nil {
		return err
	}
	shardCount := cmp.Or(e.ShardCount, DefaultShards)
	var tasks []int
	for _, run := range runs {
		tasks = append(tasks, dir.Grid.GetShard(run, shardCount).Index)
	}
	slices.Sort(tasks)
	jobDir := filepath.Join(dir.Path, "slurm-"+rand.Text()[:8])
	j, err := e.prepareJob(jobDir, slices.Compact(tasks))
	if err == nil {
		runs, err = runAndPoll(ctx, j, dir, runs, reporter)
	}
	switch {
	case errors.Is(err, errJobMayBeRunning):
		return fmt.Errorf("%w\n  its files remain in %s", err, jobDir)
	case err != nil || len(runs) == 0:
		_ = os.RemoveAll(jobDir) // on NFS this fails while a cancelled task has a file open
		return err
	}
	_ = os.Remove(j.programPath)
	for _, run := range runs {
		logPath := filepath.Join(jobDir, strconv.Itoa(dir.Grid.GetShard(run, shardCount).Index)+".log")
		reporter.ReportFailure(run, fmt.Errorf("its Slurm task ended without a result; see %s", logPath))
	}
	return nil
}

// prepareJob creates jobDir with the batch script and a copy of the executable, which
// the nodes may not see at its original path, and which may be rebuilt while tasks wait.
func (e Executor) prepareJob(jobDir string, tasks []int) (*job, error) {
	absoluteDir, absErr := filepath.Abs(jobDir)
	workingDir, workingErr := os.Getwd()
	executable, executableErr := os.Executable()
	if err := cmp.Or(absErr, workingErr, executableErr, os.Mkdir(jobDir, 0o777)); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(executable)
	if err != nil {
		return nil, err
	}
	j := &job{dir: absoluteDir, programPath: filepath.Join(absoluteDir, filepath.Base(executable)), tasks: tasks, options: e.Options, log: e.Log}
	if j.log == nil {
		j.log = func(string) {}
	}
	// sbatch ignores #SBATCH lines after the first command, so user-supplied text cannot add one.
	script := fmt.Appendf(nil, "#!/bin/sh\nset -e\ncd %s\nexec %s %s\n", shell.Join(workingDir), shell.Join(j.programPath), e.TaskArguments)
	return j, cmp.Or(os.WriteFile(j.programPath, program, 0o777), os.WriteFile(filepath.Join(jobDir, scriptFile), script, 0o666))
}

// runAndPoll runs j, reports the pending runs as their records appear, and returns
// those that are still missing when the job has ended.
func runAndPoll(ctx context.Context, j *job, dir *sweep.Dir, pending []sweep.Run, reporter sweep.Reporter) ([]sweep.Run, error) {
	done := make(chan error, 1)
	go func() { done <- j.runToCompletion(ctx) }()
	for {
		select {
		case <-time.After(pollInterval):
			pending, _ = dir.FindPending(ctx, pending, reporter) // the final call returns a persistent error
		case err := <-done:
			if err != nil {
				return nil, err
			}
			return dir.FindPending(ctx, pending, reporter)
		}
	}
}
