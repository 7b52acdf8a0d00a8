package chart

import (
	"cmp"
	"slices"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// This file implements the Sugiyama-Tagawa-Toda layout of a directed graph: cycle removal,
// layer assignment, crossing minimization and coordinate assignment. It uses integers, so the
// result is the same on every processor.

const (
	maxLayerSize = 9   // nodes; a wider graph would be illegible on a page
	graphWidth   = 800 // points; exceeded only if a single layer is wider
	nodeGap      = 8
	sweepCount   = 16
)

// A vertex is a node, or a zero-width dummy vertex where an edge crosses a layer.
type vertex struct {
	layer, rank  int // indexes from the top and from the left
	x, width     int
	above, below []*vertex
}

// A layering is the result of the layout.
type layering struct {
	nodes  []*vertex
	routes [][]*vertex // per edge, from top to bottom; nil for a self-loop
	layers [][]*vertex
	width  int
}

// layOutGraph computes the layout of a graph in which node i has width widths[i].
func layOutGraph(widths []int, edges []metric.Edge) layering {
	var l layering
	order, acyclicEdges := breakCycles(len(widths), edges)
	for node, layer := range assignLayers(order, acyclicEdges) {
		l.nodes = append(l.nodes, &vertex{layer: layer, width: widths[node]})
	}
	for _, node := range order {
		l.addVertex(l.nodes[node])
	}
	for _, e := range acyclicEdges {
		l.routes = append(l.routes, l.routeEdge(l.nodes[e.From], l.nodes[e.To]))
	}
	l.minimizeCrossings()
	l.assignCoordinates()
	return l
}

// breakCycles runs a depth-first search from the sources. It returns the reverse postorder,
// and edges with the back edges reversed.
func breakCycles(nodeCount int, edges []metric.Edge) (order []int, acyclicEdges []metric.Edge) {
	successors := make([][]int, nodeCount)
	hasPredecessor := make([]bool, nodeCount)
	for _, e := range edges {
		if e.From != e.To {
			successors[e.From] = append(successors[e.From], e.To)
			hasPredecessor[e.To] = true
		}
	}
	visited := make([]bool, nodeCount)
	finishIndex := make([]int, nodeCount)
	var visit func(int)
	visit = func(node int) {
		if visited[node] {
			return
		}
		visited[node] = true
		for _, n := range successors[node] {
			visit(n)
		}
		finishIndex[node] = len(order)
		order = append(order, node)
	}
	for _, sourcesOnly := range []bool{true, false} {
		for node := range nodeCount {
			if !sourcesOnly || !hasPredecessor[node] {
				visit(node)
			}
		}
	}
	for _, e := range edges {
		if finishIndex[e.From] < finishIndex[e.To] {
			e.From, e.To = e.To, e.From
		}
		acyclicEdges = append(acyclicEdges, e)
	}
	slices.Reverse(order)
	return order, acyclicEdges
}

// assignLayers returns each node's layer. It assigns the lowest feasible layer, so that a
// source is adjacent to its successors, and then raises nodes whose in-degree exceeds their
// out-degree.
func assignLayers(order []int, acyclicEdges []metric.Edge) []int {
	parents := make([][]int, len(order))
	children := make([][]int, len(order))
	for _, e := range acyclicEdges {
		if e.From != e.To {
			parents[e.To] = append(parents[e.To], e.From)
			children[e.From] = append(children[e.From], e.To)
		}
	}
	level := make([]int, len(order))
	levelSizes := make([]int, len(order)+1) // levels count from the bottom
	for _, node := range slices.Backward(order) {
		for _, child := range children[node] {
			level[node] = max(level[node], level[child]+1)
		}
		for levelSizes[level[node]] == maxLayerSize {
			level[node]++
		}
		levelSizes[level[node]]++
	}
	top := slices.Max(level)
	for _, node := range order {
		if len(parents[node]) <= len(children[node]) {
			continue
		}
		to := top
		for _, parent := range parents[node] {
			to = min(to, level[parent]-1)
		}
		for levelSizes[level[node]]--; levelSizes[to] == maxLayerSize; {
			to--
		}
		level[node] = to
		levelSizes[to]++
	}
	for node := range level {
		level[node] = top - level[node]
	}
	return level
}

func (l *layering) addVertex(v *vertex) {
	for len(l.layers) <= v.layer {
		l.layers = append(l.layers, nil)
	}
	v.rank = len(l.layers[v.layer])
	l.layers[v.layer] = append(l.layers[v.layer], v)
}

func (l *layering) routeEdge(from, to *vertex) []*vertex {
	if from == to {
		return nil
	}
	route := []*vertex{from}
	for from != to {
		next := to
		if from.layer+1 < to.layer {
			next = &vertex{layer: from.layer + 1}
			l.addVertex(next)
		}
		from.below = append(from.below, next)
		next.above = append(next.above, from)
		route = append(route, next)
		from = next
	}
	return route
}

// minimizeCrossings applies the barycentre heuristic in alternating downward and upward
// sweeps, and keeps the order with the fewest crossings.
func (l *layering) minimizeCrossings() {
	var best [][]*vertex
	var minCrossings int
	for sweep := range sweepCount {
		for i := range l.layers {
			if sweep%2 == 0 {
				sortLayer(l.layers[i], func(v *vertex) []*vertex { return v.above })
			} else {
				sortLayer(l.layers[len(l.layers)-1-i], func(v *vertex) []*vertex { return v.below })
			}
		}
		if crossings := l.countCrossings(); best == nil || crossings < minCrossings {
			best = nil
			minCrossings = crossings
			for _, layer := range l.layers {
				best = append(best, slices.Clone(layer))
			}
		}
	}
	l.layers = best
	for _, layer := range best {
		for rank, v := range layer {
			v.rank = rank
		}
	}
}

// sortLayer sorts vertices by the mean rank of their neighbours. A vertex without neighbours
// keeps its rank.
func sortLayer(layer []*vertex, neighbours func(*vertex) []*vertex) {
	type barycentre struct {
		*vertex
		sum, count int
	}
	var barycentres []barycentre
	var ranks []int
	for rank, v := range layer {
		p := barycentre{vertex: v}
		for _, n := range neighbours(v) {
			p.sum += n.rank
			p.count++
		}
		if p.count > 0 {
			barycentres = append(barycentres, p)
			ranks = append(ranks, rank)
		}
	}
	slices.SortStableFunc(barycentres, func(a, b barycentre) int { return cmp.Compare(a.sum*b.count, b.sum*a.count) })
	for i, p := range barycentres {
		p.rank = ranks[i]
		layer[ranks[i]] = p.vertex
	}
}

func (l *layering) countCrossings() (count int) {
	for i, layer := range l.layers[:len(l.layers)-1] {
		ends := make([]int, len(l.layers[i+1])) // per rank, the number of edges from vertices further left
		for _, v := range layer {
			for _, to := range v.below {
				for _, n := range ends[to.rank+1:] {
					count += n
				}
			}
			for _, to := range v.below {
				ends[to.rank]++
			}
		}
	}
	return count
}
