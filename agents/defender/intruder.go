package defender

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/dht/world"
)

// An intruder applies the rules of a graph in simulated time. One uniform sample is drawn
// per node, and the exploit of node i succeeds if uniformSamples[i] < localProbabilities[i].
// Retries therefore have no effect, and the limiting probability of compromise is the
// one that package risk computes.
type intruder struct {
	world              *world.World
	graph              *graph.Graph
	successors         [][]int
	localProbabilities []float64 // with the deployed measures applied
	onChange           func(node int)

	uniformSamples     []float64
	ruleDurations      []time.Duration
	compromised        []bool
	sequenceNumbers    []int // order of compromise; a node's derivation has lower numbers
	nextSequenceNumber int
	inProgress         []bool
	attempts           []attempt // by descending endTime
	timer              *world.Timer
}

type attempt struct {
	rule    int
	endTime time.Duration
}

// newIntruder returns an intruder with no compromised nodes. It calls onChange after each
// change of compromised[node].
func newIntruder(w *world.World, g *graph.Graph, meanStepTime time.Duration, onChange func(node int)) *intruder {
	n := len(g.Nodes)
	in := &intruder{world: w, graph: g, successors: g.Successors(), onChange: onChange, compromised: make([]bool, n), sequenceNumbers: make([]int, n), inProgress: make([]bool, n)}
	in.timer = w.NewTimer(in.finishAttempt)
	for node := range n {
		random := w.Stream("intruder", node)
		in.uniformSamples = append(in.uniformSamples, random.Float64())
		// Clamping to just beyond the run's duration prevents overflow.
		millis := min(math.Round(random.Exp()*float64(meanStepTime.Milliseconds())), float64(w.Config.Duration.Milliseconds()+1))
		in.ruleDurations = append(in.ruleDurations, time.Duration(millis)*time.Millisecond)
	}
	return in
}

// updateProbabilities replaces the local probabilities. The intruder loses the nodes that
// are no longer derivable, and attempts those that have become exploitable.
func (in *intruder) updateProbabilities(localProbabilities []float64) {
	in.localProbabilities = localProbabilities
	retained := make([]bool, len(in.compromised))
	for _, node := range in.graph.DeriveNodes(func(node int) bool { return in.compromised[node] && in.isExploitable(node) }) {
		retained[node] = true
		in.sequenceNumbers[node] = in.nextSequenceNumber
		in.nextSequenceNumber++
	}
	for node := range in.compromised {
		if in.compromised[node] && !retained[node] {
			in.compromised[node] = false
			in.onChange(node)
		}
	}
	for node := range in.compromised {
		in.attemptNode(node)
	}
}

func (in *intruder) isExploitable(node int) bool {
	return in.uniformSamples[node] < in.localProbabilities[node]
}

func (in *intruder) canCompromise(node int) bool {
	if in.compromised[node] || !in.isExploitable(node) {
		return false
	}
	n := &in.graph.Nodes[node]
	if n.Kind == graph.Or {
		return slices.ContainsFunc(n.Preconditions, func(precondition int) bool { return in.compromised[precondition] })
	}
	return !slices.ContainsFunc(n.Preconditions, func(precondition int) bool { return !in.compromised[precondition] })
}

// attemptNode compromises a fact immediately, and schedules the completion of a rule.
func (in *intruder) attemptNode(node int) {
	switch {
	case in.inProgress[node] || !in.canCompromise(node):
	case in.graph.Nodes[node].Kind != graph.And:
		in.compromiseNode(node)
	default:
		endTime := in.world.Now() + in.ruleDurations[node]
		index := sort.Search(len(in.attempts), func(i int) bool { return in.attempts[i].endTime <= endTime })
		in.attempts = slices.Insert(in.attempts, index, attempt{node, endTime})
		in.inProgress[node] = true
		in.setTimer()
	}
}

func (in *intruder) setTimer() {
	if len(in.attempts) > 0 {
		in.timer.Set(in.attempts[len(in.attempts)-1].endTime)
	}
}

func (in *intruder) finishAttempt() {
	last := len(in.attempts) - 1
	rule := in.attempts[last].rule
	in.attempts = in.attempts[:last]
	in.inProgress[rule] = false
	in.setTimer()
	if in.canCompromise(rule) {
		in.compromiseNode(rule)
	}
}

func (in *intruder) compromiseNode(node int) {
	in.compromised[node] = true
	in.sequenceNumbers[node] = in.nextSequenceNumber
	in.nextSequenceNumber++
	in.onChange(node)
	for _, successor := range in.successors[node] {
		in.attemptNode(successor)
	}
}

// walkDerivation visits a compromised node and, recursively, the preconditions that were
// compromised before it. It does not descend from a node for which visit returns false.
func (in *intruder) walkDerivation(node int, visit func(node int) bool) {
	if !visit(node) {
		return
	}
	for _, precondition := range in.graph.Nodes[node].Preconditions {
		if in.compromised[precondition] && in.sequenceNumbers[precondition] < in.sequenceNumbers[node] {
			in.walkDerivation(precondition, visit)
		}
	}
}
