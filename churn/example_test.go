package churn_test

import (
	"fmt"
	"log"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/sim"
)

func Example() {
	trace, err := churn.ReadTrace("peers.csv", []byte("node,join,leave\na,0,90\na,120,\n"), churn.TraceOptions{})
	if err != nil {
		log.Fatal(err)
	}
	schedule := trace.ReplayFrom(time.Minute).NewSchedule(1, 0)
	online, change := schedule.InitialState(0)
	for change != sim.Never {
		online = !online
		fmt.Println(change, "online:", online)
		change = schedule.NextTransition(0, online, change)
	}
	// Output:
	// 30s online: false
	// 1m0s online: true
}

func ExampleRenewal() {
	online, offline := churn.KAD()
	fmt.Println(churn.Renewal(1000, online, offline).HostCount(), "hosts keep 1000 online")
	// Output: 4674 hosts keep 1000 online
}
