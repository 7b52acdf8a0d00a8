package rundir_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Run a scenario, save it, replay it, and load its report.
func Example() {
	ctx := context.Background()
	path := must(os.MkdirTemp("", "run"))
	defer func() { _ = os.RemoveAll(path) }()
	source := must(scenarios.Parse("example", []byte("{duration: 1m, network: {nodes: 20}, workload: {lookups: {count: 25}}}")))
	scenario := must(source.Scenario())

	output := must(rundir.NewOutputDir(path, scenario.Name))
	savedPath := must(output.Save(scenario, must(scenario.Run(ctx, nil))))

	dir := must(rundir.Open(savedPath))
	fmt.Println("lookups:", dir.Result.Metrics["lookups_total"])
	fmt.Println("replay agrees:", must(must(dir.LoadReplay()).Run(ctx)) == nil)
	fmt.Println("first headline:", must(dir.LoadReport()).BuildPage().Headlines[0].Label)
	// Output:
	// lookups: 25
	// replay agrees: true
	// first headline: Exact lookups
}
