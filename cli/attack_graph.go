package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// attackGraphFlags are the flags that risk and defend share.
type attackGraphFlags struct {
	cmd         *cobra.Command
	ratingsPath string
	value       float64
	seed        uint64
}

func addAttackGraphFlags(cmd *cobra.Command) *attackGraphFlags {
	f := &attackGraphFlags{cmd: cmd}
	cmd.Flags().StringVar(&f.ratingsPath, "ratings", "", "read probabilities, EPSS scores, CVSS vectors and values, by node or CVE, from the table `FILE`")
	cmd.Flags().Float64Var(&f.value, "value", graph.DefaultValue, "give each node the value `V`, unless --ratings gives another")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "use the random seed `N`")
	return f
}

// loadGraph reads the graph at path, and applies --value and --ratings.
func (f *attackGraphFlags) loadGraph(path string) (*graph.Graph, error) {
	if err := checkRange("value", f.value, 0, graph.MaxValue); err != nil {
		return nil, err
	}
	if f.cmd.Flags().Changed("ratings") && f.ratingsPath == "" {
		return nil, errors.New("--ratings: found nothing, expected the path of a table")
	}
	g, err := graph.Load(path)
	if err != nil {
		return nil, err
	}
	g = g.WithValue(f.value)
	if f.ratingsPath == "" {
		return g, nil
	}
	ratings, err := graph.ReadFile(f.ratingsPath)
	if err != nil {
		return nil, err
	}
	return g.ApplyRatings(ratings)
}

func checkRange(flag string, value, minValue, maxValue float64) error {
	if value >= minValue && value <= maxValue {
		return nil
	}
	return fmt.Errorf("--%s: found %v, expected a number from %v to %v", flag, value, minValue, maxValue)
}

// formatEstimate formats value with four decimals, or with three significant digits if
// it is below 0.001. It appends halfWidth unless that is 0.
func formatEstimate(value, halfWidth float64) string {
	small := value > 0 && value < 0.001
	switch {
	case small && halfWidth > 0:
		return fmt.Sprintf("%.2e ± %.1e", value, halfWidth)
	case small:
		return fmt.Sprintf("%.2e", value)
	case halfWidth > 0:
		return fmt.Sprintf("%.4f ± %.4f", value, math.Ceil(halfWidth*1e4)/1e4)
	}
	return fmt.Sprintf("%.4f", value)
}
