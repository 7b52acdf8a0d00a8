package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
)

// newStartupJob returns a job that runs `dhtsim version` count times.
func (b *benchmark) newStartupJob(count int) job {
	return func() (total sample, err error) {
		for range count {
			s, err := b.newCommandJob("version")()
			if err != nil {
				return sample{}, err
			}
			total.cpuSeconds += s.cpuSeconds
			total.peakMiB = s.peakMiB
		}
		return total, nil
	}
}

// newReaderJob returns a job that measures command on the output directory of writerArgs.
func (b *benchmark) newReaderJob(writerArgs []string, command ...string) job {
	return func() (sample, error) {
		directory := b.newPath()
		if _, err := b.newCommandJob(append(writerArgs, "--out", directory)...)(); err != nil {
			return sample{}, err
		}
		return b.newCommandJob(append(command, directory)...)()
	}
}

// newFileJob returns a job that generates an input file and runs newJob on its path.
// The file is streamed, because a child's peak RSS starts at that of its parent. write
// may ignore errors, which Flush reports.
func (b *benchmark) newFileJob(write func(io.Writer, *rand.Rand), newJob func(path string) job) job {
	return func() (sample, error) {
		file, err := os.Create(b.newPath() + ".csv")
		if err != nil {
			return sample{}, err
		}
		buffer := bufio.NewWriter(file)
		write(buffer, rand.New(rand.NewPCG(1, 2)))
		if err := errors.Join(buffer.Flush(), file.Close()); err != nil {
			return sample{}, err
		}
		return newJob(file.Name())()
	}
}

// newIdleRunJob returns a job that only loads a scenario with the given override.
func (b *benchmark) newIdleRunJob(set string) job {
	return b.newRunJob("lookups", "duration=1s", "workload=null", "network=null", set)
}

func (b *benchmark) newTraceJob(sessionCount int) job {
	const nodeCount = 1000
	return b.newFileJob(func(w io.Writer, random *rand.Rand) {
		_, _ = fmt.Fprintln(w, "node,join,leave")
		for i := range sessionCount {
			join := i/nodeCount*3600 + random.IntN(1200)
			_, _ = fmt.Fprintf(w, "n%d,%d,%d\n", i%nodeCount, join, join+1+random.IntN(2300))
		}
	}, func(path string) job {
		return b.newIdleRunJob(fmt.Sprintf("churn={model: trace, file: %q, unit: s, start: 2h}", path))
	})
}

func (b *benchmark) newMatrixJob(cellCount int) job {
	siteCount := int(math.Sqrt(float64(cellCount)))
	return b.newFileJob(func(w io.Writer, random *rand.Rand) {
		for i := range siteCount * siteCount {
			separator := ","
			if (i+1)%siteCount == 0 {
				separator = "\n"
			}
			_, _ = fmt.Fprintf(w, "%.2f%s", 1+300*random.Float64(), separator)
		}
	}, func(path string) job {
		return b.newIdleRunJob(fmt.Sprintf("network={latency: {model: matrix, file: %q, unit: ms}}", path))
	})
}

// newGraphJob returns a job that runs command on a MulVAL attack graph of about
// nodeCount nodes. Each host has two exploits, each from one of the five hosts before it.
func (b *benchmark) newGraphJob(command string, nodeCount int) job {
	const nodesPerHost = 7
	return b.newFileJob(func(w io.Writer, random *rand.Rand) {
		_, _ = fmt.Fprintln(w, "1,attackerLocated(internet),LEAF,1")
		var arcs [][2]int // from a node to its precondition
		for host := 1; host <= nodeCount/nodesPerHost; host++ {
			goal := 1 + host*nodesPerHost
			_, _ = fmt.Fprintf(w, "%d,\"execCode(h%d,root)\",OR,0\n", goal, host)
			for rule := goal + 1; rule < goal+nodesPerHost; rule += 3 {
				source := max(0, host-1-random.IntN(5))
				_, _ = fmt.Fprintf(w, "%d,RULE 2 (remote exploit of a server program),AND,%.2f\n", rule, 0.4+0.5*random.Float64())
				_, _ = fmt.Fprintf(w, "%d,\"vulExists(h%d,'CVE-2020-%d',s%[3]d,remoteExploit,privEscalation)\",LEAF,1\n", rule+1, host, 1000+rule)
				_, _ = fmt.Fprintf(w, "%d,\"hacl(h%d,h%d,tcp,%d)\",LEAF,1\n", rule+2, source, host, rule)
				arcs = append(arcs, [2]int{goal, rule}, [2]int{rule, rule + 1}, [2]int{rule, rule + 2}, [2]int{rule, 1 + source*nodesPerHost})
			}
		}
		for _, arc := range arcs {
			_, _ = fmt.Fprintf(w, "%d,%d,-1\n", arc[0], arc[1])
		}
	}, func(path string) job { return b.newCommandJob(command, path) })
}

// newTestnetJob returns a job that measures command, "seal" or "open", on a file of
// sizeMiB, against a test network that it starts on loopback.
func (b *benchmark) newTestnetJob(command string, sizeMiB int) job {
	return func() (sample, error) {
		executable, err := b.buildProgram(dhtsimProgram)
		if err != nil {
			return sample{}, err
		}
		testnet := exec.Command(executable, "testnet", "--listen", "127.0.0.1:0", "--json")
		stdout, err := testnet.StdoutPipe()
		if err = errors.Join(err, testnet.Start()); err != nil {
			return sample{}, err
		}
		defer func() {
			_ = testnet.Process.Kill() // fails only if it has already exited
			_ = testnet.Wait()
		}()
		var ready struct{ Bootstrap string }
		plaintextPath := b.newPath()
		sealedPath := b.newPath()
		err = errors.Join(json.NewDecoder(stdout).Decode(&ready), os.WriteFile(plaintextPath, nil, 0o600), os.Truncate(plaintextPath, int64(sizeMiB)<<20))
		if err != nil {
			return sample{}, err
		}
		s, err := b.newCommandJob("seal", plaintextPath, "--bootstrap", ready.Bootstrap, "--out", sealedPath)()
		if err != nil || command == "seal" {
			return s, err
		}
		return b.newOutputJob(dhtsimProgram, "open", sealedPath, "--bootstrap", ready.Bootstrap)()
	}
}
