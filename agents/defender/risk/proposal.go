package risk

import (
	"math"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// A derivationSpace is the set of choices from which derivations are sampled. Its arcs
// are the inputs of the OR gates, and of a virtual root gate whose inputs are the
// targets: the rare derived nodes with a positive value.
type derivationSpace struct {
	circuit    *circuit
	isCommon   []bool    // by gate: derivations end here, and the gate is sampled without forcing
	values     []float64 // by gate
	arcOffsets []int     // the arcs into gate i are arcOffsets[i] to arcOffsets[i+1] − 1
	arcSources []int     // gate index by arc
	cycleGates [][]int   // by arc: the arc closes a cycle if one of these gates is on the stack
}

func newDerivationSpace(g *graph.Graph, c *circuit, isCommon []bool) *derivationSpace {
	s := &derivationSpace{circuit: c, isCommon: isCommon}
	var targets []int
	for i, gate := range c.gates {
		n := &g.Nodes[gate.node]
		s.values = append(s.values, n.Value)
		s.arcOffsets = append(s.arcOffsets, len(s.arcSources))
		if gate.isOr {
			s.arcSources = append(s.arcSources, gate.inputs...)
		}
		if !isCommon[i] && n.Value > 0 && n.Kind != graph.Leaf {
			targets = append(targets, i)
		}
	}
	s.arcOffsets = append(s.arcOffsets, len(s.arcSources), len(s.arcSources)+len(targets))
	s.arcSources = append(s.arcSources, targets...)
	s.cycleGates = s.listCycleGates()
	return s
}

// listCycleGates returns, by arc, its source if that is an OR gate, and otherwise the
// inputs of its source. It omits the gates of earlier strongly connected components,
// which cannot be on the stack of a walk that has reached the arc.
func (s *derivationSpace) listCycleGates() [][]int {
	cycleGates := make([][]int, len(s.arcSources))
	start := 0
	for _, end := range s.circuit.componentEnds {
		for arc := s.arcOffsets[start]; arc < s.arcOffsets[end]; arc++ {
			required := s.arcSources[arc : arc+1]
			if source := &s.circuit.gates[required[0]]; !source.isOr {
				required = source.inputs
			}
			for _, gate := range required {
				if gate >= start {
					cycleGates[arc] = append(cycleGates[arc], gate)
				}
			}
		}
		start = end
	}
	return cycleGates
}

func (s *derivationSpace) getRootGate() int      { return len(s.circuit.gates) }
func (s *derivationSpace) getTargetGates() []int { return s.arcSources[s.arcOffsets[s.getRootGate()]:] }

// A proposal is a probability distribution over derivations: for each arc of a
// derivationSpace, the probability of choosing it among the arcs into the same gate.
type proposal []float64

func (p proposal) sumWeights(arcs []int) (sum float64) {
	for _, arc := range arcs {
		sum += p[arc]
	}
	return sum
}

const (
	trainingRounds  = 4
	trainingBatches = 8 // per round
	// backArcWeight discounts an input that is evaluated after its gate, because it has
	// credit only in the outcomes in which all earlier inputs are false.
	backArcWeight = 0.2
	// defensiveWeight is the weight of a flatter distribution in each choice. It bounds
	// the sample weights where training has underestimated an arc.
	defensiveWeight = 0.1
	// minNormal is the smallest normal float64, which replaces a divisor of 0.
	minNormal = 0x1p-1022
)

// trainProposal fits a proposal to gateProbabilities by the cross-entropy method. It
// starts from the probability of the most likely derivation through each arc.
func (s *derivationSpace) trainProposal(gateProbabilities []float64, random sim.Stream) proposal {
	p := s.estimateArcWeights(gateProbabilities)
	if len(s.getTargetGates()) == 0 {
		return p
	}
	defensive := make(proposal, len(p))
	for arc, weight := range p {
		defensive[arc] = math.Sqrt(weight)
	}
	s.normalizeWeights(p)
	s.normalizeWeights(defensive)
	mixture := make(proposal, len(p))
	b := newDerivationBatch(s)
	values := make([]lanes, len(s.circuit.gates))
	for round := 0; ; round++ {
		for arc := range p {
			mixture[arc] = float64((1-defensiveWeight)*p[arc]) + float64(defensiveWeight*defensive[arc])
		}
		if round == trainingRounds {
			return mixture
		}
		moments := make([]moments, len(p))
		for i := range trainingBatches {
			b.sampleDerivations([]proposal{mixture}, random.Fork(uint64(round*trainingBatches+i)))
			b.computeWeights(gateProbabilities, values)
			for lane, d := range &b.derivations {
				for _, arc := range d.arcs {
					moments[arc].addSample(float64(b.weights[lane] * s.values[d.target]))
				}
			}
		}
		s.updateProposal(p, moments)
	}
}

// estimateArcWeights returns unnormalized weights by max-product propagation, which
// converges on cycles. A weight is 0 only if the source of the arc cannot be true.
func (s *derivationSpace) estimateArcWeights(gateProbabilities []float64) proposal {
	best := make([]float64, len(s.circuit.gates))
	s.circuit.solveFixedPoint(func(i int) bool {
		g := &s.circuit.gates[i]
		product := 1.0
		maximum := 0.0
		for _, input := range g.inputs {
			product *= best[input]
			maximum = max(maximum, best[input])
		}
		if g.isOr {
			product = maximum
		}
		previous := best[i]
		best[i] = product * gateProbabilities[i]
		return best[i] != previous
	})
	weights := make(proposal, len(s.arcSources))
	for gate := range s.getRootGate() + 1 {
		for arc := s.arcOffsets[gate]; arc < s.arcOffsets[gate+1]; arc++ {
			source := s.arcSources[arc]
			weights[arc] = best[source]
			if gate == s.getRootGate() {
				weights[arc] *= s.values[source]
			} else if source > gate {
				weights[arc] *= backArcWeight
			}
		}
	}
	return weights
}

// normalizeWeights scales the weights of the arcs into each gate to sum to 1, or 0.
func (s *derivationSpace) normalizeWeights(p proposal) {
	for gate := range s.getRootGate() + 1 {
		weights := p[s.arcOffsets[gate]:s.arcOffsets[gate+1]]
		sum := minNormal
		for _, weight := range weights {
			sum += weight
		}
		for k := range weights {
			weights[k] /= sum
		}
	}
}

// updateProposal moves each choice of p towards the distribution of the sampled risk
// over its arcs. The previous distribution counts as one effective sample per arc.
func (s *derivationSpace) updateProposal(p proposal, arcMoments []moments) {
	for gate := range s.getRootGate() + 1 {
		start := s.arcOffsets[gate]
		end := s.arcOffsets[gate+1]
		var total moments
		for _, m := range arcMoments[start:end] {
			total.addMoments(m)
		}
		if total.sumOfSquares == 0 {
			continue
		}
		effectiveCount := total.sum * total.sum / total.sumOfSquares
		rate := effectiveCount / (effectiveCount + float64(end-start))
		for arc := start; arc < end; arc++ {
			p[arc] = float64((1-rate)*p[arc]) + float64(rate*(arcMoments[arc].sum/total.sum))
		}
	}
}

// moments accumulates non-negative samples.
type moments struct {
	sum, sumOfSquares float64
	positiveCount     int
}

func (m *moments) addSample(x float64) {
	if x > 0 {
		m.addMoments(moments{x, float64(x * x), 1})
	}
}

func (m *moments) addMoments(other moments) {
	m.sum += other.sum
	m.sumOfSquares += other.sumOfSquares
	m.positiveCount += other.positiveCount
}

// computeHalfWidth returns the 95% half-width of the mean of sampleCount samples, of
// which those that were not added are 0.
func (m moments) computeHalfWidth(sampleCount int) float64 {
	n := float64(sampleCount)
	return z95 * math.Sqrt(max(m.sumOfSquares-m.sum*m.sum/n, 0)) / n
}
