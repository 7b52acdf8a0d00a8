package risk

import (
	"math"
	"math/bits"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// rareProbability is the marginal probability below which a gate is estimated by
// importance sampling, if its value makes that necessary.
const rareProbability = 0.2

// z95 is the 97.5% quantile of the standard normal distribution.
const z95 = 1.96

// A sampler counts the outcomes in which each gate is true (crude Monte Carlo).
type sampler struct {
	circuit           *circuit
	gateProbabilities []float64
	values            []lanes // buffer, by gate
	counts            []int   // by gate
	sampleCount       int
}

func newSampler(c *circuit) sampler {
	return sampler{circuit: c, values: make([]lanes, len(c.gates)), counts: make([]int, len(c.gates))}
}

// resetCounts clears the counts and sets the local probabilities.
func (s *sampler) resetCounts(local []float64) {
	clear(s.counts)
	s.sampleCount = 0
	s.gateProbabilities = s.circuit.computeGateProbabilities(s.gateProbabilities, local)
}

// addBatch adds the outcomes of b to the counts.
func (s *sampler) addBatch(b *batch) {
	b.sampleVariables(s.gateProbabilities)
	values := s.values
	gates := s.circuit.gates
	clear(values)
	s.circuit.solveFixedPoint(func(i int) bool { return values[i].updateGate(&gates[i], &b.variables[i], values) })
	for i := range values {
		count := 0
		for _, word := range &values[i] {
			count += bits.OnesCount64(word)
		}
		s.counts[i] += count
	}
	s.sampleCount += batchSize
}

func (s *sampler) fillProbabilities(local, probabilities []float64) {
	for i, count := range s.counts {
		probabilities[s.circuit.gates[i].node] = float64(count) / float64(s.sampleCount)
	}
	s.circuit.fillLeaves(local, probabilities)
}

func (s *sampler) isRare(gate int) bool {
	return float64(s.counts[gate]) < rareProbability*float64(s.sampleCount)
}

// computeHalfWidth returns the 95% half-width of the Agresti-Coull interval of a gate,
// which is positive even if the gate was never true.
func (s *sampler) computeHalfWidth(gate int) float64 {
	n := float64(s.sampleCount + 4)
	p := float64(s.counts[gate]+2) / n
	return z95 * math.Sqrt(p*(1-p)/n)
}

// EstimateRareError returns the sum of value × half-width over the rare derived nodes
// of g in the last evaluation. Unlike a sample variance, it accounts for valuable
// nodes that were never true.
func (s *sampler) EstimateRareError(g *graph.Graph) (sum float64) {
	for i := range s.counts {
		if n := &g.Nodes[s.circuit.gates[i].node]; n.Kind != graph.Leaf && n.Value > 0 && s.isRare(i) {
			sum += float64(n.Value * s.computeHalfWidth(i))
		}
	}
	return sum
}

// A Sample is the Monte Carlo [Model]. It stores its outcomes, so that different
// local probabilities are compared with common random numbers.
type Sample struct {
	sampler
	batches []*batch
}

// NewSample draws at least sampleCount outcomes. Only nodes with uncertain[node] set
// may later have a probability below 1.
func NewSample(g *graph.Graph, uncertain []bool, sampleCount int, random sim.Stream) *Sample {
	s := &Sample{sampler: newSampler(newCircuit(g, uncertain))}
	for i := 0; i*batchSize < sampleCount; i++ {
		b := newBatch(s.circuit)
		b.reseedOutcomes(random.Fork(uint64(i)))
		s.batches = append(s.batches, b)
	}
	return s
}

// ComputeProbabilities implements [Model].
func (s *Sample) ComputeProbabilities(local, probabilities []float64) {
	s.resetCounts(local)
	for _, b := range s.batches {
		s.addBatch(b)
	}
	s.fillProbabilities(local, probabilities)
}

// EstimateWork implements [Model].
func (s *Sample) EstimateWork() int { return 50*len(s.batches)*len(s.counts) + len(s.circuit.leaves) }
