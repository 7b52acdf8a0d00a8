package slurm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	scriptFile = "job.sh"

	// maxQueryFailures is the number of consecutive squeue failures after which the
	// job's state counts as unknown.
	maxQueryFailures = 3
)

var errJobMayBeRunning = errors.New("the Slurm job may still be running")

// A job is one submission of a job array.
type job struct {
	dir         string // absolute, with a unique base name
	programPath string
	tasks       []int // ascending
	options     []string
	log         func(string)

	id, cluster string // as printed by sbatch; empty if unknown
}

// runToCompletion submits the job and returns when no task is queued or running, or after
// cancelling the job because ctx was cancelled. Task failures are not errors.
//
// The exit of `sbatch --wait` does not prove that the job has ended: sbatch may have
// been killed. Unless it succeeded, runToCompletion therefore queries squeue.
func (j *job) runToCompletion(ctx context.Context) error {
	stderr, sbatchErr := j.submitAndWait(ctx)
	if j.id != "" && stderr != "" {
		j.log(stderr)
	}
	if sbatchErr == nil {
		return nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](sbatchErr); j.id == "" && ctx.Err() == nil && (!ok || exit.Exited() && stderr != "") {
		return fmt.Errorf("sbatch submitted no job: %s", cmp.Or(stderr, sbatchErr.Error()))
	}
	return j.waitInQueue(ctx)
}

// submitAndWait runs `sbatch --wait`, and sets j.id as soon as sbatch prints it.
func (j *job) submitAndWait(ctx context.Context) (stderr string, err error) {
	logPattern := filepath.Join(strings.ReplaceAll(j.dir, "%", "%%"), "%a.log")
	// --quiet would suppress the job ID. findQueuedID covers its other spellings.
	options := slices.DeleteFunc(slices.Clone(j.options), func(option string) bool { return option == "--quiet" || option == "-Q" })
	sbatch := exec.CommandContext(ctx, "sbatch", slices.Concat(
		[]string{"--job-name=dhtsim", "--output=" + logPattern},
		options,
		[]string{"--parsable", "--wait", "--array=" + formatRanges(j.tasks), filepath.Join(j.dir, scriptFile)},
	)...)
	var stderrBuffer bytes.Buffer
	sbatch.Stderr = &stderrBuffer
	stdout, err := sbatch.StdoutPipe()
	if err == nil {
		err = sbatch.Start()
	}
	if err != nil {
		return "", err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n') // empty if the submission fails
	if j.id, j.cluster, _ = strings.Cut(strings.TrimSpace(line), ";"); j.id != "" {
		j.log("Submitted Slurm job " + j.id + "; Ctrl-C cancels it")
	}
	err = sbatch.Wait()
	return strings.TrimSpace(stderrBuffer.String()), err
}

// waitInQueue polls squeue until the job has left the queue. It cancels the job if ctx
// is cancelled first.
func (j *job) waitInQueue(ctx context.Context) error {
	for failureCount := 0; ; {
		if ctx.Err() != nil && j.id != "" {
			return cmp.Or(j.cancelJob(), ctx.Err())
		}
		id, err := j.findQueuedID()
		switch {
		case err != nil:
			if failureCount++; failureCount == maxQueryFailures {
				return fmt.Errorf("%w: %w", errJobMayBeRunning, err)
			}
		case id == "":
			return ctx.Err()
		default:
			j.id = id
			failureCount = 0
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
	}
}

// findQueuedID returns the job's ID if it has a pending or running task, and otherwise
// "". It identifies the job by j.id or by the unique directory of its script.
func (j *job) findQueuedID() (string, error) {
	output, err := j.runCommand("squeue", "--all", "--noheader", "--user="+strconv.Itoa(os.Getuid()), "--format=%F %o")
	for line := range strings.Lines(output) {
		if id, script, _ := strings.Cut(line, " "); id == j.id || strings.Contains(script, filepath.Base(j.dir)) {
			return id, nil
		}
	}
	return "", err
}

func (j *job) cancelJob() error {
	if _, err := j.runCommand("scancel", j.id); err != nil {
		return fmt.Errorf("%w as job %s: %w", errJobMayBeRunning, j.id, err)
	}
	return nil
}

// runCommand runs squeue or scancel on the job's cluster and returns its standard
// output. It removes the environment variables that would filter the jobs.
func (j *job) runCommand(name string, arguments ...string) (string, error) {
	if j.cluster != "" {
		arguments = append(arguments, "--clusters="+j.cluster)
	}
	command := exec.Command(name, arguments...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, strings.ToUpper(name)+"_") })
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %w: %s", name, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(output), nil
}

// formatRanges formats ascending numbers in the syntax of sbatch --array, such as 1-3,7.
func formatRanges(numbers []int) string {
	var ranges []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		text := strconv.Itoa(numbers[0])
		if length > 1 {
			text += "-" + strconv.Itoa(numbers[length-1])
		}
		ranges = append(ranges, text)
		numbers = numbers[length:]
	}
	return strings.Join(ranges, ",")
}
