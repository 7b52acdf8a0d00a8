package plan

import (
	"fmt"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// A builder generates a random problem.
type builder struct {
	Problem
	random   sim.Stream
	meshName string // Name of the next measures
}

func newBuilder(family string, measures int, seed uint64) *builder {
	return &builder{Graph: &graph.Graph{}, Delta: DefaultDelta, random: sim.NewStream(seed, family, measures)}
}

func (b *builder) sampleInt(lower, upper int) int { return lower + b.random.IntN(upper-lower+1) }
func (b *builder) sampleElement(nodes []int) int  { return nodes[b.random.IntN(len(nodes))] }
func (b *builder) sampleFraction(lower, upper int) float64 {
	return float64(b.sampleInt(lower, upper)) / 100
}

func (b *builder) addNode(kind graph.Kind, local, value float64, preconditions ...int) int {
	index := len(b.Graph.Nodes)
	b.Graph.Nodes = append(b.Graph.Nodes, graph.Node{ID: index + 1, Label: fmt.Sprint("n", index+1), Kind: kind, LocalProbability: local, Value: value, Preconditions: preconditions})
	return index
}

func (b *builder) addMeasure(cost int, factor float64, nodes ...int) {
	b.Measures = append(b.Measures, Measure{ID: fmt.Sprint("M", len(b.Measures)+1), Name: b.meshName, Cost: float64(cost), Factor: factor, Nodes: nodes})
}

// buildProblem truncates and shuffles the measures, and sets a budget that pays for
// about affordable of them.
func (b *builder) buildProblem(measures, affordable int) Problem {
	b.Measures = b.Measures[:measures]
	total := 0.0
	for i, m := range b.Measures {
		total += m.Cost
		j := b.random.IntN(i + 1)
		b.Measures[i] = b.Measures[j]
		b.Measures[j] = m
	}
	b.Budget = float64(int(total) * affordable / measures)
	return b.Problem
}

// generateZones returns a plant whose zones each have 2 to 5 inbound links with
// probability near 1, from the Internet or from earlier zones. Only cutting all links
// of a zone has a large gain; patches have a small immediate gain, which misleads a
// greedy search.
func generateZones(measures int, seed uint64) Problem {
	b := newBuilder("zones", measures, seed)
	internet := b.addNode(graph.Leaf, 1, 0)
	var zoneNodes []int
	for len(b.Measures) < measures {
		sources := []int{internet}
		if len(zoneNodes) > 0 && b.sampleInt(0, 2) == 0 {
			sources = append(sources, zoneNodes[max(len(zoneNodes)-3, 0):]...)
		}
		var links []int
		for range b.sampleInt(2, 5) {
			link := b.addNode(graph.Leaf, 1, 0)
			links = append(links, b.addNode(graph.And, b.sampleFraction(95, 100), 0, b.sampleElement(sources), link))
			b.addMeasure(b.sampleInt(8, 25), b.sampleFraction(0, 5), link)
		}
		zone := b.addNode(graph.Or, 1, 0, links...)
		zoneNodes = append(zoneNodes, zone)
		for host := range b.sampleInt(3, 8) {
			vulnerability := b.addNode(graph.Leaf, b.sampleFraction(50, 100), 0)
			b.addNode(graph.Or, 1, float64(b.sampleInt(40, 200)), b.addNode(graph.And, 0.9, 0, zone, vulnerability))
			if host < 2 {
				b.addMeasure(b.sampleInt(8, 25), b.sampleFraction(30, 60), vulnerability)
			}
		}
	}
	return b.buildProblem(measures, 4+measures/12)
}

// generateMeshes returns independent rings of hosts with chords, each with 2 to 4
// gateways. A measure cuts one or two links, and its Name identifies its mesh.
func generateMeshes(measures int, seed uint64) Problem {
	b := newBuilder("meshes", measures, seed)
	internet := b.addNode(graph.Leaf, 1, 0)
	for len(b.Measures) < measures {
		var hosts, rules []int
		b.meshName = fmt.Sprint("mesh ", len(b.Measures))
		for range b.sampleInt(3, 4) {
			hosts = append(hosts, b.addNode(graph.Or, 1, float64(b.sampleInt(50, 400))))
		}
		addLink := func(source, to int) {
			rule := b.addNode(graph.And, b.sampleFraction(85, 100), 0, source)
			b.Graph.Nodes[to].Preconditions = append(b.Graph.Nodes[to].Preconditions, rule)
			rules = append(rules, rule)
		}
		for range b.sampleInt(2, 4) {
			addLink(internet, b.sampleElement(hosts))
		}
		for i, host := range hosts {
			addLink(host, hosts[(i+1)%len(hosts)])
			addLink(b.sampleElement(hosts), host)
		}
		for _, rule := range rules {
			if other := b.sampleElement(rules); other != rule && b.sampleInt(0, 3) == 0 {
				b.addMeasure(b.sampleInt(15, 35), b.sampleFraction(0, 20), rule, other)
			} else {
				b.addMeasure(b.sampleInt(8, 25), b.sampleFraction(0, 20), rule)
			}
		}
	}
	return b.buildProblem(measures, 3+measures/15)
}

// generateRandomProblem returns a small random graph with measures on random nodes.
func generateRandomProblem(measures int, seed uint64) Problem {
	b := newBuilder("tangle", measures, seed)
	const leaves, nodes = 4, 14
	for i := range nodes {
		kind := graph.Leaf
		var preconditions []int
		if i >= leaves {
			kind = graph.And + graph.Kind(b.sampleInt(0, 1))
			preconditions = []int{b.sampleInt(0, i-1)}
			if other := b.sampleInt(0, nodes-1); other != preconditions[0] {
				preconditions = append(preconditions, other)
			}
		}
		b.addNode(kind, min(b.sampleFraction(40, 130), 1), float64(b.sampleInt(0, 80)), preconditions...)
	}
	for range measures {
		first := b.sampleInt(0, nodes-2)
		b.addMeasure(b.sampleInt(0, 20), b.sampleFraction(0, 100), []int{first, b.sampleInt(first+1, nodes-1)}[:b.sampleInt(1, 2)]...)
	}
	return b.buildProblem(measures, b.sampleInt(1, measures))
}
