package plan

import "github.com/dhtsim/dhtsim/agents/defender/graph"

// A Measure is one defence.
type Measure struct {
	ID, Name string
	Cost     float64  // rounded to millionths, so that sums are exact
	Factor   float64  // from 0 to 1
	Nodes    []int    // indexes of the nodes whose local probabilities it multiplies by Factor
	Required bool     // every plan must contain it
	Excludes []string // IDs of the measures that no plan may contain together with it
	Position string   // FILE:LINE, if it was read from a table
}

// Apply multiplies the local probabilities of the measure's nodes by its factor.
func (m Measure) Apply(local []float64) {
	for _, node := range m.Nodes {
		local[node] *= m.Factor
	}
}

// MaxCost bounds a budget, and the sum of all costs.
const MaxCost = graph.MaxValue

// actionWeights is the paper's Table 7: the weight of each action in Eq. 8.
var actionWeights = map[string]float64{"disable": 0.357, "disconnect": 0.286, "patch": 0.214, "install": 0.143}

// computeActionCost is the paper's Eq. 8. action must be a key of actionWeights.
func computeActionCost(action string, assetValue float64) float64 {
	return toFixedCost(actionWeights[action] * assetValue * 100).toFloat()
}
