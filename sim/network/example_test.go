package network_test

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/sim/network"
)

func Example() {
	config := network.Config{Latency: network.Constant(200 * time.Millisecond), Unreachable: 0.25}
	links := network.New(config, 1, 100)
	reachableCount := 0
	for host := range 100 {
		if links.Reachable(host) {
			reachableCount++
		}
	}
	fmt.Println(links.Delay(0, 1), "one way;", reachableCount, "hosts are reachable")
	// Output: 100ms one way; 75 hosts are reachable
}
