package problem_test

import (
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

func Example() {
	p, err := problem.Parse("login.yaml", []byte(`
limits: {time: 10, cpu: 10, memory: 10, energy: 10}
devices: [{id: card, slots: 1}]
steps:
  - {id: first, function: hash}
  - {id: second, function: hash, after: [first]}
resources:
  - {id: soft, function: hash, security: 128, time: 4, cpu: 4, memory: 1, energy: 3}
  - {id: hard, function: hash, security: 128, time: 1, cpu: 1, memory: 1, energy: 1, device: card}`))
	if err != nil {
		log.Fatal(err)
	}
	const (
		soft = 0
		hard = 1
	)
	fmt.Printf("%.2f\n", p.Evaluate(problem.Plan{hard, soft}).Efficiency)
	fmt.Println(p.Evaluate(problem.Plan{hard, hard}).Violations)
	// Output:
	// 0.58
	// [the slots of device "card" (uses 2, allows 1)]
}
