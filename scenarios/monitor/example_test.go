package monitor_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"regexp"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/monitor"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Serve a run's metrics on a free loopback port, and scrape them.
func Example() {
	source := must(scenarios.Parse("example", []byte("{duration: 1m, network: {nodes: 20}, workload: {lookups: {count: 25}}}")))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	var m monitor.Monitor
	m.Serve(listener)
	defer m.Close()
	must(m.Run(context.Background(), must(source.Scenario()), nil))

	response := must(http.Get("http://" + listener.Addr().String() + "/metrics"))
	defer func() { _ = response.Body.Close() }()
	fmt.Printf("%s\n", regexp.MustCompile(`(?m)^dhtsim_lookups_total .*`).Find(must(io.ReadAll(response.Body))))
	// Output: dhtsim_lookups_total 25
}
