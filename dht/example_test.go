package dht_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

func Example() {
	const seed, hostCount = 1, 100
	engine := sim.NewEngine(0, time.Minute)
	controller := dht.NewController(engine, network.New(network.Config{}, seed, hostCount), dht.Vuze2009(), seed, hostCount)
	var nodes []*dht.Node
	for host := range hostCount {
		nodes = append(nodes, controller.Net().Node(host))
		controller.AssignRandomID(nodes[host])
	}
	if err := controller.InitSteadyState(context.Background(), nodes, nil); err != nil {
		log.Fatal(err)
	}

	key := dht.Key{42}
	nodes[0].Put(key, []byte("hello"), dht.LookupOptions{})
	for engine.Run(30*time.Second, 1000) {
	}
	nodes[1].Get(key, dht.LookupOptions{OnValue: func(v *dht.Value) bool {
		fmt.Printf("%s\n", v.Data)
		return true
	}})
	for engine.Run(sim.Never, 1000) {
	}
	// Output: hello
}
