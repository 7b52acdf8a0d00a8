package chart

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// hasPath reports whether edges contain a path between two nodes, according to gonum.
func hasPath(edges []metric.Edge, from, to int) bool {
	g := multi.NewDirectedGraph()
	for _, e := range edges {
		g.SetLine(g.NewLine(multi.Node(e.From), multi.Node(e.To)))
	}
	return topo.PathExistsIn(g, multi.Node(from), multi.Node(to))
}

func countCrossingsByBruteForce(l layering) (count int) {
	for _, layer := range l.layers {
		for _, a := range layer {
			for _, b := range layer {
				for _, fromA := range a.below {
					for _, fromB := range b.below {
						if a.x < b.x && fromA.x > fromB.x {
							count++
						}
					}
				}
			}
		}
	}
	return count
}

func TestLayOutGraph_RandomGraphSatisfiesInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		widths := rapid.SliceOfN(rapid.IntRange(8, 120), 1, 60).Draw(t, "widths")
		var edges []metric.Edge
		for node := rapid.IntRange(0, len(widths)-1); len(edges) < 2*len(widths) && rapid.IntRange(0, 30).Draw(t, "more") > 0; {
			edges = append(edges, metric.Edge{From: node.Draw(t, "from"), To: node.Draw(t, "to")})
		}
		l := layOutGraph(widths, edges)
		for _, layer := range l.layers {
			right := 0
			for _, v := range layer {
				if v.x-v.width/2 < right || v.x+v.width/2 > l.width {
					t.Fatalf("a vertex at %d overlaps another, or the edge", v.x)
				}
				right = v.x + v.width/2
			}
		}
		for i, e := range edges {
			from := l.nodes[e.From]
			to := l.nodes[e.To]
			if from.layer >= to.layer && !hasPath(edges, e.To, e.From) {
				t.Fatalf("%v is on no cycle, and does not point down", e)
			}
			if from != to && len(l.routes[i]) != 1+max(from.layer-to.layer, to.layer-from.layer) {
				t.Fatalf("%v skips a layer", e)
			}
		}
		if actual, expected := l.countCrossings(), countCrossingsByBruteForce(l); actual != expected {
			t.Fatalf("counted %d crossings of %d", actual, expected)
		}
	})
}

func TestLayOutGraph_TreeHasNoCrossings(t *testing.T) {
	var edges []metric.Edge
	for i := 1; i < 15; i++ {
		edges = append(edges, metric.Edge{From: i * 7 % 15, To: (i - 1) / 2 * 7 % 15})
	}
	if n := countCrossingsByBruteForce(layOutGraph(slices.Repeat([]int{40}, 15), edges)); n > 0 {
		t.Errorf("%d crossings", n)
	}
}

func TestAssignTracks_StacksOnlyOverlappingBars(t *testing.T) {
	f := frame{Max: newPoint(400, 0), x: scale{max: 10}}
	bars, tracks := assignTracks(f, []metric.Bar{{Start: 4, End: 6}, {End: 4}, {Start: 3, End: 5}, {Start: 6, End: 6, Label: "a moment"}, {Start: 6, End: 9}}, 0)
	var actual []int
	for _, b := range bars {
		actual = append(actual, b.track)
	}
	if expected := []int{0, 1, 0, 0, 1}; !slices.Equal(actual, expected) || tracks != 2 {
		t.Errorf("got tracks %v, expected %v", actual, expected)
	}
}
