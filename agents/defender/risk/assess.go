package risk

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// A Model evaluates one graph repeatedly with different local probabilities. It is
// not safe for concurrent use.
type Model interface {
	// ComputeProbabilities stores the marginal probability of each node in
	// probabilities. It does not write the entries of unreachable nodes.
	ComputeProbabilities(local, probabilities []float64)
	// EstimateWork returns the approximate cost of one ComputeProbabilities call in
	// nanoseconds. The result is deterministic.
	EstimateWork() int
}

// A Method is an inference algorithm.
type Method string

// The methods of [Assess].
const (
	Auto    Method = "auto" // Exact within a step limit, and otherwise Sampled
	Exact   Method = "exact"
	Sampled Method = "sample"
	Paper   Method = "paper" // Eqs. 4 and 5, which are incorrect with shared ancestors or cycles
)

// Methods lists all methods, the default first.
var Methods = []Method{Auto, Exact, Sampled, Paper}

// DefaultError is the default of Options.Error.
const DefaultError = 0.002

// smallGraphNodes is the node count below which Auto uses a higher step limit.
const smallGraphNodes = 100

// ErrTooComplex means that exact inference reached its step limit.
var ErrTooComplex = errors.New("exact inference exceeded the limit of BDD operations")

// Options are the parameters of [Assess]. The zero value selects the defaults.
type Options struct {
	Method Method
	// Error is the maximum 95% half-width of a sampled probability. Five times Error
	// is the target for the relative half-width of the risk.
	Error float64
	Seed  uint64
}

// An Assessment is the marginal probability of each node, and the resulting risk.
type Assessment struct {
	Method            Method // never Auto
	Samples           int
	ImportanceSamples int // in addition to Samples
	Probabilities     []float64
	// Errors are 0 for exact probabilities, and 95% half-widths for sampled ones. With
	// the method Paper they are the distance from the result of Auto.
	Errors []float64
	// Risk is the sum of probability × value over all nodes: the attack benefit of Eq. 12.
	Risk, RiskError float64
}

func newAssessment(g *graph.Graph, method Method) Assessment {
	return Assessment{Method: method, Probabilities: make([]float64, len(g.Nodes)), Errors: make([]float64, len(g.Nodes))}
}

// Assess computes the marginal probabilities of g for the local probabilities local.
// Only the method Exact can fail, with [ErrTooComplex].
func Assess(g *graph.Graph, local []float64, o Options) (Assessment, error) {
	switch o.Method {
	case Exact:
		if m := CompileDiagram(g, MarkUncertain(local), MaxStepLimit); m != nil {
			return m.Assess(g, local), nil
		}
		return Assessment{}, fmt.Errorf("%w (%d, for %d nodes)", ErrTooComplex, MaxStepLimit, len(g.Nodes))
	case Sampled:
		return SampleRisk(g, local, o.Error, o.Seed), nil
	case Paper:
		return assessPaperMethod(EstimateRisk(g, local, o.Error, o.Seed), g, local), nil
	}
	return EstimateRisk(g, local, o.Error, o.Seed), nil
}

// EstimateRisk is [Assess] with the method Auto. If only the nodes of [MarkRelevant]
// are within the step limit, those and the risk are exact, and the others are sampled.
func EstimateRisk(g *graph.Graph, local []float64, halfWidth float64, seed uint64) Assessment {
	steps := DefaultStepLimit
	if len(g.Nodes) < smallGraphNodes {
		steps = MaxStepLimit / 2
	}
	uncertain := MarkUncertain(local)
	pruned := PruneIrrelevant(g)
	diagram := CompileDiagram(pruned, uncertain, steps)
	if diagram == nil {
		return SampleRisk(g, local, halfWidth, seed)
	}
	exact := diagram.Assess(pruned, local)
	if pruned == g {
		return exact
	}
	if complete := CompileDiagram(g, uncertain, steps); complete != nil {
		return complete.Assess(g, local)
	}
	a, _ := sampleCrude(g, local, cmp.Or(halfWidth, DefaultError), seed)
	for node, relevant := range MarkRelevant(g) {
		if relevant {
			a.Probabilities[node] = exact.Probabilities[node]
			a.Errors[node] = 0
		}
	}
	a.Risk = exact.Risk
	a.RiskError = 0
	return a
}

// MarkUncertain marks the entries of local that are below 1.
func MarkUncertain(local []float64) []bool {
	uncertain := make([]bool, len(local))
	for i, p := range local {
		uncertain[i] = p < 1
	}
	return uncertain
}

// SumRisk returns the sum of probability × value over the nodes of g (Eq. 12).
func SumRisk(g *graph.Graph, probabilities []float64) float64 {
	total := 0.0
	for i, p := range probabilities {
		total += float64(p * g.Nodes[i].Value)
	}
	return total
}

// Assess returns the exact assessment. g must be the graph that m was compiled from.
func (m *Diagram) Assess(g *graph.Graph, local []float64) Assessment {
	a := newAssessment(g, Exact)
	m.ComputeProbabilities(local, a.Probabilities)
	a.Risk = SumRisk(g, a.Probabilities)
	return a
}

func assessPaperMethod(reference Assessment, g *graph.Graph, local []float64) Assessment {
	a := Assessment{Method: Paper, Probabilities: computePaperProbabilities(g, local), Errors: reference.Errors}
	for i, p := range a.Probabilities {
		// Rounding removes floating-point differences between equivalent formulas.
		a.Errors[i] += math.Round(math.Abs(p-reference.Probabilities[i])*1e12) / 1e12
	}
	a.Risk = SumRisk(g, a.Probabilities)
	a.RiskError = reference.RiskError + math.Abs(a.Risk-reference.Risk)
	return a
}
