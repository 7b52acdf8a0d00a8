package main

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// highsCPUSeconds is enforced with ulimit, because HiGHS's own limit is wall time.
const highsCPUSeconds = 10

// measureCommand runs cmd in a temporary directory that contains files, and returns
// its output and CPU time.
func measureCommand(cmd *exec.Cmd, files map[string]string) (output []byte, cpuSeconds float64, err error) {
	cmd.Dir, err = os.MkdirTemp("", "study")
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(cmd.Dir)) }()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(text), 0o666); err != nil {
			return nil, 0, err
		}
	}
	output, err = cmd.Output()
	if cmd.ProcessState == nil {
		return nil, 0, err
	}
	return output, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), nil
}

// incumbentPattern matches the column BestSol of HiGHS's log, and its final report.
var incumbentPattern = regexp.MustCompile(`(?:% +\S+|Primal bound) +(0\.\d+)\s`)

// printHiGHSResults prints a row of highs.csv for each name. HiGHS runs on one thread
// with its default relative gap of 0.01%. An efficiency of 0 means no plan.
func printHiGHSResults(highs string, names []string) error {
	for _, name := range names {
		p, err := parseGenerated(name)
		if err != nil {
			return err
		}
		cmd := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -t %d && exec "$0" --options_file options problem.lp`, highsCPUSeconds), highs)
		output, cpuSeconds, err := measureCommand(cmd, map[string]string{"problem.lp": formatProgram(p), "options": "threads=1\n"})
		if err != nil || !strings.Contains(string(output), "HiGHS") {
			return errors.Join(fmt.Errorf("%s did not run on %s", highs, name), err)
		}
		efficiency := "0"
		for _, match := range incumbentPattern.FindAllSubmatch(output, -1) {
			efficiency = string(match[1])
		}
		status := "time_limit"
		if strings.Contains(string(output), "Solving report") {
			status = "finished"
		}
		fmt.Printf("%s,%s,%s,%.2f\n", name, efficiency, status, cpuSeconds)
	}
	return nil
}

func parseGenerated(name string) (*problem.Problem, error) {
	data, err := generateProblem(name)
	if err != nil {
		return nil, err
	}
	return problem.Parse(name, data)
}

// printFamilies compares whole processes of dhtsim, with default flags, with highs.csv.
func printFamilies(dhtsim string) error {
	references, err := readReferences(filepath.Join(instanceDirectory, "highs.csv"))
	if err != nil {
		return err
	}
	printHeader("problem", "efficiency", "gap", "CPU seconds", "HiGHS: efficiency", "CPU seconds")
	for _, r := range references {
		data, err := generateProblem(r.name)
		if err != nil {
			return err
		}
		output, cpuSeconds, err := measureCommand(exec.Command(dhtsim, "reconfigure", "problem.json", "--json"), map[string]string{"problem.json": string(data)})
		if err != nil {
			return err
		}
		var result struct {
			Efficiency float64 `json:"efficiency"`
			Gap        float64 `json:"gap"`
			Proved     bool    `json:"proved"`
		}
		gap := "-"
		if len(output) > 0 { // there is none without a plan
			if err := json.Unmarshal(output, &result); err != nil {
				return err
			}
			gap = formatPercent(result.Gap, 3)
		}
		if result.Proved {
			gap = "proved"
		}
		printRow(r.name, formatEfficiency(result.Efficiency), gap, fmt.Sprintf("%.2f", cpuSeconds), formatEfficiency(r.efficiency), r.cells[3])
	}
	return nil
}

func formatEfficiency(efficiency float64) string {
	if efficiency == 0 {
		return "no plan"
	}
	return strconv.FormatFloat(efficiency, 'f', 5, 64)
}
