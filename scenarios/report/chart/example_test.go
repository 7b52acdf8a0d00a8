package chart_test

import (
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

func Example() {
	c, err := chart.New(metric.Figure{Lines: []metric.Line{{X: []float64{1, 2, 3}, Y: []float64{1, 4, 9}}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.54s\n", c.RenderSVG())
	// Output: <svg xmlns="http://www.w3.org/2000/svg" width="324pt"
}
