package solve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
)

func Example() {
	p, err := problem.Read("../problem/testdata/example.json")
	if err != nil {
		log.Fatal(err)
	}
	result, err := solve.Solve(context.Background(), p, solve.Options{Parameters: solve.DefaultParameters(solve.Priced), MaxEvaluations: 1000})
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range p.BuildSchedule(result.Plan) {
		fmt.Println(task.Step.ID, task.Resource.ID)
	}
	fmt.Printf("%.2f\n", result.Efficiency)
	// Output:
	// kx ecdh-sw
	// id sha256
	// seal gcm-hw
	// 0.53
}
