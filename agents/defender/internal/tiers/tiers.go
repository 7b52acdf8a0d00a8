// Package tiers generates layered networks whose attack graphs are too dense for
// binary decision diagrams, and computes their exact risk by dynamic programming.
// It is a test oracle for the packages risk and plan.
package tiers

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// ruleProbability is the local probability of every rule.
const ruleProbability = graph.DefaultRuleProbability

// A Network has tiers of equally many hosts. The attacker reaches tier 0. Each later
// host is reachable from all hosts of the previous tier and of its own.
type Network struct {
	Graph *graph.Graph
	// Vulnerabilities and Hosts are the indexes of the vulExists and execCode nodes,
	// by tier and host.
	Vulnerabilities, Hosts [][]int
}

// Generate returns a network with exploit probabilities uniform in [minProbability,
// maxProbability]. Each host of the last tier has the given value, and all other
// nodes have none.
func Generate(depth, width int, minProbability, maxProbability, value float64, seed uint64) Network {
	random := sim.NewStream(seed, "tiers", 0)
	g := &graph.Graph{}
	addNode := func(label string, kind graph.Kind, probability float64, preconditions ...int) int {
		g.Nodes = append(g.Nodes, graph.Node{ID: len(g.Nodes) + 1, Label: label, Kind: kind, LocalProbability: probability, Preconditions: preconditions})
		return len(g.Nodes) - 1
	}
	n := Network{Graph: g, Vulnerabilities: make([][]int, depth), Hosts: make([][]int, depth)}
	previous := []int{addNode("attackerLocated(internet)", graph.Leaf, 1)}
	for tier := range depth {
		var accesses []int
		for host := range width {
			name := fmt.Sprintf("t%dh%d", tier, host)
			access := addNode("netAccess("+name+")", graph.Or, 1)
			vulnerability := addNode("vulExists("+name+",v)", graph.Leaf, minProbability+random.Float64()*(maxProbability-minProbability))
			exploit := addNode("RULE 2 (remote exploit)", graph.And, ruleProbability, access, vulnerability)
			accesses = append(accesses, access)
			n.Vulnerabilities[tier] = append(n.Vulnerabilities[tier], vulnerability)
			n.Hosts[tier] = append(n.Hosts[tier], addNode("execCode("+name+",root)", graph.Or, 1, exploit))
		}
		for host, access := range accesses {
			addLink := func(source int) {
				rule := addNode("RULE 5 (network access)", graph.And, ruleProbability, source)
				g.Nodes[access].Preconditions = append(g.Nodes[access].Preconditions, rule)
			}
			for _, source := range previous {
				addLink(source)
			}
			for other, source := range n.Hosts[tier] {
				if tier > 0 && other != host {
					addLink(source)
				}
			}
		}
		previous = n.Hosts[tier]
	}
	for _, host := range previous {
		g.Nodes[host].Value = value
	}
	return n
}

// ComputeRisk returns the exact risk. local may differ from the graph's local
// probabilities only at the vulnerabilities.
//
// All links have the same probability, so the state between tiers is the number of
// compromised hosts. Within a tier, the number of exploitable hosts follows a
// Poisson binomial distribution, and the spread among them is a Reed-Frost epidemic.
func (n Network) ComputeRisk(local []float64) float64 {
	width := len(n.Hosts[0])
	sources := make([]float64, width+1) // distribution of the compromised count in the previous tier
	sources[1] = 1                      // the attacker
	for tier, vulnerabilities := range n.Vulnerabilities {
		exploitable := make([]float64, width+1)
		exploitable[0] = 1
		for _, node := range vulnerabilities {
			p := local[node] * ruleProbability
			for count := width; count >= 0; count-- {
				exploitable[count] *= 1 - p
				if count > 0 {
					exploitable[count] += p * exploitable[count-1]
				}
			}
		}
		next := make([]float64, width+1)
		for sourceCount, p := range sources {
			for count, q := range exploitable {
				for compromised, r := range computeFinalSizes(sourceCount, count, tier > 0) {
					next[compromised] += p * q * r
				}
			}
		}
		sources = next
	}
	mean := 0.0
	for count, p := range sources {
		mean += float64(count) * p
	}
	return mean * n.Graph.Nodes[n.Hosts[len(n.Hosts)-1][0]].Value
}

type epidemic struct {
	infectious, susceptible int
	lateral                 bool
}

// finalSizes memoizes computeFinalSizes. The tests that use this package are sequential.
var finalSizes = map[epidemic][]float64{}

// computeFinalSizes returns the distribution of the number of susceptible hosts that
// the infectious hosts compromise, directly or, if lateral, through each other.
func computeFinalSizes(infectious, susceptible int, lateral bool) []float64 {
	key := epidemic{infectious, susceptible, lateral}
	if sizes, found := finalSizes[key]; found {
		return sizes
	}
	sizes := make([]float64, susceptible+1)
	escape := math.Pow(1-ruleProbability, float64(infectious))
	for count := range sizes {
		p := float64(combin.Binomial(susceptible, count)) * math.Pow(1-escape, float64(count)) * math.Pow(escape, float64(susceptible-count))
		if count == 0 || !lateral {
			sizes[count] += p
			continue
		}
		for later, q := range computeFinalSizes(count, susceptible-count, true) {
			sizes[count+later] += p * q
		}
	}
	finalSizes[key] = sizes
	return sizes
}
