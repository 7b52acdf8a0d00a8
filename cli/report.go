package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Draw the report and figures of a run or a sweep again",
		Long: `Draw report.html and figures/ again from a run or sweep directory, without
simulating. The results are not modified.

--metric and --x select additional figures, which come first on the page.`,
		Example: `  dhtsim report results/quickstart-1 --format pdf
  dhtsim report results/quickstart-1 --metric vanish_stored_ratio
  dhtsim report my-sweep --metric vanish_similarity --x malice.drop.share --format png
  dhtsim report my-sweep --metric lookup_seconds_p90 --x upkeep_bytes_per_node_second`,
		Args:              requireArgCount(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	var selection report.Selection
	cmd.Flags().StringSliceVar(&selection.Metrics, "metric", nil, "draw the metric `NAME`; may be repeated")
	cmd.Flags().StringVar(&selection.X, "x", "", "put `KEY` on the x axis: time, a varied key or a result metric of a sweep, or a series metric of a run")
	formatName := cmd.Flags().String("format", "svg", "save the figures as `svg`, pdf or png")
	out := cmd.Flags().String("out", "", "save in `DIR`, which must be new or empty, instead of in the results directory")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format := chart.Format(strings.ToLower(*formatName))
		if !slices.Contains(chart.Formats, format) {
			return fmt.Errorf("--format %.80q: expected svg, pdf or png", *formatName)
		}
		dir := args[0]
		results, err := openResults(dir)
		if err != nil {
			return err
		}
		page, selectedCount, err := report.ComposePage(results, selection)
		if err != nil {
			return err
		}
		write := func(dir string) error { return report.Export(dir, page, selectedCount, format) }
		if *out == "" {
			err = write(dir)
		} else if outputDir, dirErr := rundir.NewOutputDir(*out, ""); dirErr != nil {
			return dirErr
		} else {
			dir, err = outputDir.WriteAtomic(write)
		}
		if err != nil {
			return markFailure(err)
		}
		return printReportFiles(cmd, dir, report.ListFigureFiles(page.Figures, format)[:selectedCount], *asJSON)
	}
	return cmd
}

// openResults reads the run directory or sweep directory at path.
func openResults(path string) (report.Results, error) {
	if sweep.IsDir(path) {
		return sweep.Open(path)
	}
	dir, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	return dir.LoadReport()
}

func printReportFiles(cmd *cobra.Command, dir string, figures []string, asJSON bool) error {
	saved := struct {
		Report  string   `json:"report"`
		Figures []string `json:"figures"`
	}{filepath.Join(dir, report.PageFile), []string{}}
	for _, file := range figures {
		saved.Figures = append(saved.Figures, filepath.Join(dir, filepath.FromSlash(file)))
	}
	if asJSON {
		return printJSON(cmd, saved)
	}
	return printText(cmd, terminal.Sanitize(strings.Join(append(saved.Figures, saved.Report), "\n"))+"\n")
}
