package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
	"github.com/dhtsim/dhtsim/setting"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Sweep two network sizes with three seeds, resume the sweep, and read its results.
func Example() {
	path := must(os.MkdirTemp("", "sweep"))
	defer func() { _ = os.RemoveAll(path) }()
	source := must(scenarios.Parse("example", []byte("{duration: 1m, workload: {lookups: {count: 5}}}")))
	sizes := must(setting.ParseVariation("example", "network.nodes=10,20"))
	grid := must(sweep.NewGrid(source, nil, []setting.Variation{sizes}, 3))
	dir := must(sweep.OpenOrCreate(path, grid))
	for range 2 {
		outcome := must(dir.Run(context.Background(), sweep.Options{}))
		fmt.Println("executed", outcome.ExecutedCount, "and reused", outcome.ReusedCount)
	}
	for _, point := range must(sweep.Open(path)).Points {
		estimate := point.Results["nodes_online_mean"]
		fmt.Printf("%v %g ± %g\n", point.Values, estimate.Mean, estimate.CI95)
	}
	// Output:
	// executed 6 and reused 0
	// executed 0 and reused 6
	// [10] 10 ± 0
	// [20] 20 ± 0
}
