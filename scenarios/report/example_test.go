package report_test

import (
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// Write a page with one figure, and export the figure as PDF too. The examples of
// packages rundir and sweep build pages from stored results.
func Example() {
	dir, err := os.MkdirTemp("", "report")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	page := report.Page{Title: "Squares", Figures: []metric.Figure{{
		Name: "squares", Title: "Squares", X: metric.Axis{Label: "n"}, Y: metric.Axis{Label: "n²"},
		Lines: []metric.Line{{X: []float64{1, 2, 3}, Y: []float64{1, 4, 9}}},
	}}}
	if err := report.Export(dir, page, len(page.Figures), chart.PDF); err != nil {
		fmt.Println(err)
	}
	fmt.Println(fs.Glob(os.DirFS(dir), "figures/*"))
	// Output: [figures/squares.pdf figures/squares.svg] <nil>
}
