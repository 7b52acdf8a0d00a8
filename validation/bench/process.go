package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// A sample holds the work and the resource usage of one process.
type sample struct {
	lookupCount, messageCount float64 // 0 if the process did not print them
	cpuSeconds, wallSeconds   float64
	peakMiB                   float64
}

// A job runs and measures a process.
type job func() (sample, error)

// measureProcess runs p, which must print a JSON object.
func (b *benchmark) measureProcess(p program, args ...string) (sample, error) {
	path, err := b.buildProgram(p)
	if err != nil {
		return sample{}, err
	}
	cmd := exec.Command(path, args...)
	startTime := time.Now()
	output, err := readOutput(cmd)
	if err != nil {
		return sample{}, err
	}
	wallTime := time.Since(startTime)
	var printed struct{ Metrics map[string]float64 }
	err = json.Unmarshal(output, &printed)
	return sample{
		lookupCount:  printed.Metrics["lookups_total"],
		messageCount: printed.Metrics["messages_total"],
		cpuSeconds:   (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(),
		wallSeconds:  wallTime.Seconds(),
		peakMiB:      readPeakMiB(cmd.ProcessState),
	}, err
}

// newCommandJob returns a job that runs a command of the working tree's dhtsim.
func (b *benchmark) newCommandJob(args ...string) job {
	return func() (sample, error) { return b.measureProcess(dhtsimProgram, append(args, "--json")...) }
}

// newOutputJob returns a job that runs a command of p with a temporary --out path.
func (b *benchmark) newOutputJob(p program, args ...string) job {
	return func() (sample, error) {
		path := b.newPath()
		s, err := b.measureProcess(p, append(args, "--json", "--out", path)...)
		return s, errors.Join(err, os.RemoveAll(path))
	}
}

// newRunJob returns a job that runs a scenario in the working tree's dhtsim.
func (b *benchmark) newRunJob(scenario string, sets ...string) job {
	return b.newOutputJob(dhtsimProgram, buildRunArgs(scenario, sets)...)
}

// buildRunArgs returns the arguments of `dhtsim run`. --seed disables the expect block.
func buildRunArgs(scenario string, sets []string) []string {
	args := []string{"run", scenario, "--seed", "1"}
	for _, set := range sets {
		args = append(args, "--set", set)
	}
	return args
}

func (b *benchmark) newBaselineJob(nodeCount, lookupCount int) job {
	return func() (sample, error) {
		return b.measureProcess(baselineProgram, "-nodes", strconv.Itoa(nodeCount), "-lookups", strconv.Itoa(lookupCount))
	}
}
