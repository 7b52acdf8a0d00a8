package risk

import (
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// pilotSamples is the number of outcomes that classify the gates as rare or common.
const pilotSamples = 2048

// An ImportanceSample is the [Model] for a graph whose risk is dominated by rare,
// valuable nodes. It estimates those from weighted derivations, and the other nodes
// with a positive value as a [Sample] does. Its results for nodes without a value
// are undefined.
type ImportanceSample struct {
	common            *Sample
	space             *derivationSpace
	batches           []*derivationBatch
	gateProbabilities []float64
	values            []lanes // buffer, by gate
}

// NewImportanceSample draws at least sampleCount derivations from a mixture with one
// component per entry of references, which are vectors of local probabilities. The
// model is most accurate near those. It is unbiased for any vector that is nowhere
// above one of the references. len(references) must be a power of two, at most 512.
func NewImportanceSample(g *graph.Graph, uncertain []bool, references [][]float64, sampleCount int, random sim.Stream) *ImportanceSample {
	pilot := NewSample(g, uncertain, pilotSamples, random.Fork(0))
	c := pilot.circuit
	isCommon := slices.Repeat([]bool{true}, len(c.gates))
	for _, local := range references {
		pilot.ComputeProbabilities(local, make([]float64, len(g.Nodes)))
		for i := range isCommon {
			isCommon[i] = isCommon[i] && !pilot.isRare(i)
		}
	}
	s := &ImportanceSample{space: newDerivationSpace(g, c, isCommon), values: make([]lanes, len(c.gates))}
	var proposals []proposal
	for _, local := range references {
		proposals = append(proposals, s.space.trainProposal(c.computeGateProbabilities(nil, local), random.Fork(1)))
	}
	for i := 0; i*batchSize < sampleCount && len(s.space.getTargetGates()) > 0; i++ {
		b := newDerivationBatch(s.space)
		b.sampleDerivations(proposals, random.Fork(uint64(3+i)))
		s.batches = append(s.batches, b)
	}
	withoutTargets := g.MapNodes(func(int, *graph.Node) {})
	for _, target := range s.space.getTargetGates() {
		withoutTargets.Nodes[c.gates[target].node].Value = 0
	}
	s.common = NewSample(PruneIrrelevant(withoutTargets), uncertain, sampleCount, random.Fork(2))
	return s
}

// ComputeProbabilities implements [Model].
func (s *ImportanceSample) ComputeProbabilities(local, probabilities []float64) {
	s.common.ComputeProbabilities(local, probabilities)
	gates := s.space.circuit.gates
	for _, target := range s.space.getTargetGates() {
		probabilities[gates[target].node] = 0
	}
	s.gateProbabilities = s.space.circuit.computeGateProbabilities(s.gateProbabilities, local)
	sampleCount := float64(len(s.batches) * batchSize)
	for _, b := range s.batches {
		b.computeWeights(s.gateProbabilities, s.values)
		for lane, weight := range &b.weights {
			probabilities[gates[b.derivations[lane].target].node] += weight / sampleCount
		}
	}
}

// EstimateWork implements [Model].
func (s *ImportanceSample) EstimateWork() int {
	work := s.common.EstimateWork()
	for _, b := range s.batches {
		work += 60 * len(s.values)
		for _, d := range &b.derivations {
			work += 4 + 2*len(d.factors) + 6*len(d.arcs)
		}
	}
	return work
}
