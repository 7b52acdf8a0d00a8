package main

import (
	"fmt"
	"os"
	"os/exec"
)

// A revisionCase is a run that is compared between two revisions. Its overrides must
// be valid in both.
type revisionCase struct {
	name, builtin string
	sets          []string
	tags          string // for both builds
}

func listRevisionCases() []revisionCase {
	cases := []revisionCase{
		{name: "vuze-2009", builtin: "vuze-2009"},
		{name: "paper", builtin: "paper"},
		{name: "unvanish", builtin: "unvanish"},
		{name: "tuner, 20 batches", builtin: "tuner", sets: []string{"agents.tuner.batches=20", "duration=21h30m"}},
		{name: "defender", builtin: "defender"},
		{name: "reconfig", builtin: "reconfig"},
		{name: "mainline with values", builtin: "vuze-2009", sets: []string{"dht.profile=mainline", "workload={values: {count: 1000}}", "duration=6h"}},
		{name: "lookups, 1000 nodes", builtin: "lookups"},
		{name: "lookups, 10000 nodes", builtin: "lookups", sets: []string{"network.nodes=10000"}},
		{name: "lookups, 100000 nodes", builtin: "lookups", sets: []string{"network.nodes=100000"}},
		{name: "vuze-2009, 10000 nodes, 15m", builtin: "vuze-2009", sets: []string{"network.nodes=10000", "duration=15m"}},
		{name: "vuze-2009, 100000 nodes, 1m", builtin: "vuze-2009", sets: []string{"network.nodes=100000", "duration=1m"}},
		{name: "purego vuze-2009", builtin: "vuze-2009", tags: "purego"},
		{name: "purego paper", builtin: "paper", tags: "purego"},
	}
	for _, k := range []int{4, 8, 16, 21, 33, 64, 200} {
		sets := []string{fmt.Sprint("dht.k=", k), "duration=1h", "workload.vanish.objects=200"}
		cases = append(cases, revisionCase{name: fmt.Sprint("k ", k), builtin: "vuze-2009", sets: sets})
	}
	return cases
}

// tablesOnly are the overrides that leave a run no work but building its initial tables.
var tablesOnly = []string{"network.nodes=1000000", "duration=1s", "workload=null", "malice=null"}

func (b *benchmark) newRevisionTable() table {
	t := table{name: "revision", columns: comparisonColumns}
	if b.baseRevision == "" {
		return t
	}
	for _, c := range listRevisionCases() {
		t.rows = append(t.rows, b.newRevisionRow(c, messageRate))
	}
	t.rows = append(t.rows, b.newRevisionRow(revisionCase{name: "tables of 1000000 nodes", builtin: "lookups", sets: tablesOnly}, wallRate))
	return t
}

// newRevisionRow compares the working tree with baseRevision. Both run the base's text
// of the built-in, so that an edit to a built-in does not change the comparison.
func (b *benchmark) newRevisionRow(c revisionCase, r rate) row {
	subject := program{directory: dhtsimProgram.directory, tags: c.tags}
	reference := program{directory: dhtsimProgram.directory, tags: c.tags, revision: b.baseRevision}
	scenarioPath := b.newPath() + ".yaml"
	args := buildRunArgs(scenarioPath, c.sets)
	comparison := b.newComparisonRow(c.name, b.newOutputJob(subject, args...), b.newOutputJob(reference, args...), r)
	return row{c.name, func() ([]string, error) {
		if err := b.saveBuiltin(reference, c.builtin, scenarioPath); err != nil {
			return nil, err
		}
		return comparison.measure()
	}}
}

// saveBuiltin writes p's built-in scenario of the given name to path.
func (b *benchmark) saveBuiltin(p program, name, path string) error {
	executable, err := b.buildProgram(p)
	if err != nil {
		return err
	}
	text, err := readOutput(exec.Command(executable, "scenarios", name))
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
