package risk

import (
	"cmp"
	"math"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

const (
	// minBatches is enough for the variance between batches to estimate the error of a sum.
	minBatches = 32
	// relativeErrorRatio converts Options.Error to the target for RiskError / Risk.
	relativeErrorRatio = 5
	// maxImportanceRatio bounds the importance samples, as a multiple of the crude samples.
	maxImportanceRatio = 2
	// minHits is the number of non-zero samples below which an estimate is unreliable.
	minHits = 16
)

// SampleRisk is [Assess] with the method Sampled. halfWidth is Options.Error.
func SampleRisk(g *graph.Graph, local []float64, halfWidth float64, seed uint64) Assessment {
	halfWidth = cmp.Or(halfWidth, DefaultError)
	a, crude := sampleCrude(g, local, halfWidth, seed)
	if relativeError := relativeErrorRatio * halfWidth; crude.EstimateRareError(g) > relativeError*a.Risk {
		a.refineRareNodes(g, crude, relativeError, sim.NewStream(seed, "risk derivations", 0))
	}
	return a
}

// sampleCrude draws enough outcomes to reach halfWidth at a probability of 0.5, where
// the variance is highest.
func sampleCrude(g *graph.Graph, local []float64, halfWidth float64, seed uint64) (Assessment, *sampler) {
	root := z95 / 2 / halfWidth
	batchCount := max(int(math.Ceil(root*root/float64(batchSize))), minBatches)
	a := newAssessment(g, Sampled)
	s := newSampler(newCircuit(g, MarkUncertain(local)))
	b := newBatch(s.circuit)
	s.resetCounts(local)
	squaredDeviations := 0.0 // of the risks of the batches
	for i := range batchCount {
		b.reseedOutcomes(sim.NewStream(seed, "risk", i))
		s.addBatch(b)
		s.fillProbabilities(local, a.Probabilities)
		// Welford's update, in terms of the change of the mean.
		mean := SumRisk(g, a.Probabilities)
		squaredDeviations += float64(float64(i) * float64(i+1) * (mean - a.Risk) * (mean - a.Risk))
		a.Risk = mean
	}
	a.Samples = s.sampleCount
	a.RiskError = z95 * math.Sqrt(squaredDeviations/float64(batchCount)/float64(batchCount-1))
	for i, gate := range s.circuit.gates {
		if g.Nodes[gate.node].Kind != graph.Leaf {
			a.Errors[gate.node] = s.computeHalfWidth(i)
		}
	}
	return a, &s
}

// refineRareNodes estimates the rare nodes with a positive value by importance
// sampling, and replaces their crude estimates in a where that lowers the error.
func (a *Assessment) refineRareNodes(g *graph.Graph, crude *sampler, relativeError float64, random sim.Stream) {
	gates := crude.circuit.gates
	isCommon := make([]bool, len(gates))
	for i := range gates {
		isCommon[i] = !crude.isRare(i)
	}
	space := newDerivationSpace(g, crude.circuit, isCommon)
	byTarget, sampleCount := sampleTargets(space, crude, relativeError, random)
	var refinedRisk moments
	crudeErrorBound := 0.0
	for i, m := range byTarget {
		node := gates[i].node
		value := g.Nodes[node].Value
		halfWidth := m.computeHalfWidth(sampleCount)
		isTarget := !isCommon[i] && value > 0 && g.Nodes[node].Kind != graph.Leaf
		if !isTarget || crude.counts[i] >= minHits && (m.positiveCount < minHits || halfWidth >= a.Errors[node]) {
			crudeErrorBound += float64(value * a.Errors[node])
			continue
		}
		a.Probabilities[node] = m.sum / float64(sampleCount)
		if m.positiveCount >= minHits {
			a.Errors[node] = halfWidth
		}
		refinedRisk.addMoments(moments{sum: float64(value * m.sum), sumOfSquares: float64(value * value * m.sumOfSquares)})
	}
	a.ImportanceSamples = sampleCount
	a.Risk = SumRisk(g, a.Probabilities)
	// Nodes are positively correlated, so the error of the total also bounds that of a subset.
	crudeError := min(crudeErrorBound, a.RiskError)
	refinedError := refinedRisk.computeHalfWidth(sampleCount)
	a.RiskError = math.Sqrt(float64(crudeError*crudeError) + float64(refinedError*refinedError))
}

// sampleTargets returns the moments of the derivation weights by gate. It samples until
// the targets' risk has relativeError, or maxImportanceRatio is reached.
func sampleTargets(space *derivationSpace, crude *sampler, relativeError float64, random sim.Stream) (byTarget []moments, sampleCount int) {
	proposals := []proposal{space.trainProposal(crude.gateProbabilities, random.Fork(0))}
	byTarget = make([]moments, len(space.values))
	b := newDerivationBatch(space)
	var total moments
	for i := 1; sampleCount < maxImportanceRatio*crude.sampleCount; i++ {
		b.sampleDerivations(proposals, random.Fork(uint64(i)))
		b.computeWeights(crude.gateProbabilities, crude.values)
		for lane, weight := range &b.weights {
			target := b.derivations[lane].target
			byTarget[target].addSample(weight)
			total.addSample(float64(weight * space.values[target]))
		}
		sampleCount += batchSize
		if i >= minBatches && total.computeHalfWidth(sampleCount) < relativeError*total.sum/float64(sampleCount) {
			break
		}
	}
	return byTarget, sampleCount
}
