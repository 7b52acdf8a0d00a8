package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// newScalingTable measures each command and actor at two input sizes, to show costs
// that grow faster than the input.
func (b *benchmark) newScalingTable() table {
	return table{
		name:    "scaling",
		columns: []string{"size", "CPU s", "peak MiB", "µs/unit", "KiB/unit", "ns/message"},
		rows:    slices.Concat(b.listRunRows(), b.listCommandRows()),
	}
}

// newScalingRow returns a row that runs newJob(size) and newJob(10*size).
func newScalingRow(name, unit string, size int, newJob func(size int) job) row {
	return row{name, func() ([]string, error) {
		small, err := newJob(size)()
		if err != nil {
			return nil, err
		}
		large, err := newJob(10 * size)()
		if err != nil {
			return nil, err
		}
		formatBoth := func(compute func(s sample, size float64) float64) string {
			return formatNumber(compute(small, float64(size))) + " → " + formatNumber(compute(large, float64(10*size)))
		}
		perMessage := ""
		if small.messageCount > 100_000 {
			perMessage = formatBoth(func(s sample, _ float64) float64 { return 1e9 * s.cpuSeconds / s.messageCount })
		}
		return []string{
			fmt.Sprintf("%d → %d %s", size, 10*size, unit),
			formatBoth(func(s sample, _ float64) float64 { return s.cpuSeconds }),
			formatBoth(func(s sample, _ float64) float64 { return s.peakMiB }),
			formatBoth(func(s sample, size float64) float64 { return 1e6 * s.cpuSeconds / size }),
			formatBoth(func(s sample, size float64) float64 { return 1024 * s.peakMiB / size }),
			perMessage,
		}, nil
	}}
}

func (b *benchmark) listRunRows() []row {
	// sizeFormat is an override with a %d for the size.
	newRunRow := func(name, unit string, size int, scenario, sizeFormat string, sets ...string) row {
		return newScalingRow(name, unit, size, func(size int) job { return b.newRunJob(scenario, append(sets, fmt.Sprintf(sizeFormat, size))...) })
	}
	rows := []row{
		newRunRow("an hour of vuze-2009", "nodes", 1000, "vuze-2009", "network.nodes=%d", "duration=1h", "workload=null", "malice=null"),
		newRunRow("an hour of kademlia", "nodes", 3000, "vuze-2009", "network.nodes=%d", "duration=1h", "workload=null", "malice=null", "dht.profile=kademlia"),
		newRunRow("duration", "hours", 12, "quickstart", "duration=%dh"),
		newRunRow("vanish by gets", "objects", 300, "paper", "workload.vanish.objects=%d", "duration=2h"),
		newRunRow("vanish by census", "objects", 2000, "paper", "workload.vanish.objects=%d", "workload.vanish.probe=census"),
		newRunRow("values", "values", 1000, "quickstart", "workload={values: {count: %d}}", "duration=2h"),
		newRunRow("tuner", "objects a batch", 20, "tuner-drift", "agents.tuner.batch=%d", "network.nodes=200"),
		newRunRow("defender", "hours", 10, "defender", "duration=%dh"),
		newRunRow("reconfig", "hours", 8, "reconfig", "duration=%dh"),
		newScalingRow("loading a trace", "sessions", 100_000, b.newTraceJob),
		newScalingRow("loading a matrix", "cells", 250_000, b.newMatrixJob),
	}
	for _, attack := range attacks {
		rows = append(rows, newRunRow(attack, "nodes", 300, "quickstart", "network.nodes=%d", "duration=1h", "malice={"+attack+": {}}"))
	}
	return rows
}

func (b *benchmark) listCommandRows() []row {
	problems := map[int]string{100: "khalil-100.json", 1000: "large40-1000.json"}
	buildQuickstartArgs := func(objectCount int) []string {
		return buildRunArgs("quickstart", []string{fmt.Sprint("workload.vanish.objects=", objectCount)})
	}
	buildSweepArgs := func(runCount int) []string {
		return []string{"sweep", "lookups", "--set", "network.nodes=2", "--set", "workload.lookups.count=1", "--jobs", "1", "--seeds", "10",
			"--vary", fmt.Sprintf("duration=1s:%ds:1s", runCount/10)}
	}
	return []row{
		newScalingRow("start-up", "starts", 10, b.newStartupJob),
		newScalingRow("sweep of tiny runs", "runs", 1000, func(n int) job { return b.newOutputJob(dhtsimProgram, buildSweepArgs(n)...) }),
		newScalingRow("report of a sweep", "runs", 1000, func(n int) job { return b.newReaderJob(buildSweepArgs(n), "report") }),
		newScalingRow("report of a run", "objects", 20, func(n int) job { return b.newReaderJob(buildQuickstartArgs(n), "report") }),
		newScalingRow("replay", "objects", 20, func(n int) job { return b.newReaderJob(buildQuickstartArgs(n), "replay") }),
		newScalingRow("inspect", "objects", 20, func(n int) job { return b.newReaderJob(buildQuickstartArgs(n), "inspect", "--object", "7") }),
		newScalingRow("risk", "graph nodes", 500, func(n int) job { return b.newGraphJob("risk", n) }),
		newScalingRow("defend", "graph nodes", 500, func(n int) job { return b.newGraphJob("defend", n) }),
		newScalingRow("reconfigure", "resources", 100, func(n int) job {
			return b.newCommandJob("reconfigure", filepath.Join(b.repository, "agents", "reconfig", "instances", problems[n]))
		}),
		newScalingRow("seal", "MiB", 50, func(n int) job { return b.newTestnetJob("seal", n) }),
		newScalingRow("open", "MiB", 50, func(n int) job { return b.newTestnetJob("open", n) }),
	}
}
