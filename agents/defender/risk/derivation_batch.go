package risk

import (
	"math/bits"
	"slices"

	"github.com/dhtsim/dhtsim/sim"
)

// A derivation is one importance sample: a target gate, and one chosen input for each
// OR gate on the paths from the target back to the leaves or to common gates.
//
// The sample forces the variables of its gates to true, and leaves all others random.
// Its weight is
//
//	P(forced variables) × credit / density
//
// where credit is the product, over its OR gates, of 1/k if the chosen input is among
// the k inputs that are true when the gate becomes true, and of 0 otherwise. In every
// outcome the credits of all derivations of a true gate sum to 1, so the mean weight
// is an unbiased estimate of the target's probability, also with cycles and shared
// ancestors. Small probabilities enter as exact factors, so the relative error does
// not grow as they approach 0.
type derivation struct {
	target  int
	density float64 // probability of this derivation under the proposal; 0 if it is cyclic
	factors []int32 // the forced gates that have variables
	arcs    []int32 // the chosen arcs, as indexes into a proposal
}

// A derivationBatch is 512 derivations, one per outcome of a batch.
type derivationBatch struct {
	*batch
	space       *derivationSpace
	derivations [batchSize]derivation
	chosen      []lanes // by arc: the derivations that contain it
	weights     [batchSize]float64
}

func newDerivationBatch(space *derivationSpace) *derivationBatch {
	b := &derivationBatch{batch: newBatch(space.circuit), space: space, chosen: make([]lanes, len(space.arcSources))}
	b.forced = make([]lanes, len(space.circuit.gates))
	return b
}

// sampleDerivations replaces the batch with samples from the equal mixture of proposals.
func (b *derivationBatch) sampleDerivations(proposals []proposal, random sim.Stream) {
	b.reseedOutcomes(random.Fork(0))
	clear(b.forced)
	clear(b.chosen)
	w := derivationWalk{
		derivationBatch: b, proposals: proposals, stream: random.Fork(1),
		densities: make([]float64, len(proposals)), onStack: make([]bool, len(b.forced)),
	}
	for lane := range batchSize {
		w.sampleDerivation(lane)
	}
}

// computeWeights sets b.weights for the given gate probabilities. It overwrites values.
func (b *derivationBatch) computeWeights(gateProbabilities []float64, values []lanes) {
	for lane := range b.derivations {
		d := &b.derivations[lane]
		b.weights[lane] = 0
		if d.density > 0 {
			probability := 1.0
			for _, gate := range d.factors {
				probability *= gateProbabilities[gate]
			}
			b.weights[lane] = probability / d.density
		}
	}
	b.sampleVariables(gateProbabilities)
	gates := b.space.circuit.gates
	clear(values)
	b.space.circuit.solveFixedPoint(func(i int) bool {
		g := &gates[i]
		if !g.isOr || len(g.inputs) < 2 {
			return values[i].updateGate(g, &b.variables[i], values)
		}
		next := values[i]
		if !next.updateGate(g, &b.variables[i], values) {
			return false
		}
		for word := range next {
			if activated := next[word] &^ values[i][word] & b.forced[i][word]; activated != 0 {
				b.applyCredit(i, word, activated, values)
			}
		}
		values[i] = next
		return true
	})
	for lane := range b.derivations {
		if values[b.derivations[lane].target][lane/64]>>(lane%64)&1 == 0 {
			b.weights[lane] = 0
		}
	}
}

// applyCredit multiplies the weights by the credit of one OR gate, in the outcomes of
// one word in which the gate has just become true.
func (b *derivationBatch) applyCredit(gate, word int, activated uint64, values []lanes) {
	var competitorCounts [64]int32
	var supported, contested uint64
	chosen := b.chosen[b.space.arcOffsets[gate]:]
	for k, input := range b.space.circuit.gates[gate].inputs {
		active := values[input][word] & activated
		supported |= active & chosen[k][word]
		competitors := active &^ chosen[k][word]
		contested |= competitors
		for ; competitors != 0; competitors &= competitors - 1 {
			competitorCounts[bits.TrailingZeros64(competitors)]++
		}
	}
	weights := b.weights[word*64:]
	for rest := activated &^ supported; rest != 0; rest &= rest - 1 {
		weights[bits.TrailingZeros64(rest)] = 0
	}
	for rest := supported & contested; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(rest)
		weights[bit] /= float64(competitorCounts[bit] + 1)
	}
}

// A derivationWalk samples derivations depth-first, from the target towards the leaves.
type derivationWalk struct {
	*derivationBatch
	proposals []proposal
	stream    sim.Stream

	lane       int
	densities  []float64 // of the choices so far, by proposal
	onStack    []bool    // by gate
	candidates []int     // buffer of arcs
}

func (w *derivationWalk) sampleDerivation(lane int) {
	w.lane = lane
	d := &w.derivations[lane]
	*d = derivation{factors: d.factors[:0], arcs: d.arcs[:0]}
	for k := range w.densities {
		w.densities[k] = 1
	}
	target, ok := w.chooseInput(w.space.getRootGate())
	if !ok || !w.expandGate(target) {
		return
	}
	d.target = target
	for _, density := range w.densities {
		d.density += density / float64(len(w.densities))
	}
}

// expandGate adds gate i and its ancestors to the derivation. It returns false if the
// derivation is cyclic or cannot be completed.
func (w *derivationWalk) expandGate(i int) bool {
	forced := &w.forced[i][w.lane/64]
	bit := uint64(1) << (w.lane % 64)
	if w.space.isCommon[i] || *forced&bit != 0 {
		return !w.onStack[i]
	}
	*forced |= bit
	g := &w.space.circuit.gates[i]
	if d := &w.derivations[w.lane]; len(g.variables) > 0 {
		d.factors = append(d.factors, int32(i))
	}
	w.onStack[i] = true
	defer func() { w.onStack[i] = false }()
	if g.isOr && len(g.inputs) > 1 {
		input, ok := w.chooseInput(i)
		return ok && w.expandGate(input)
	}
	return !slices.ContainsFunc(g.inputs, func(input int) bool { return !w.expandGate(input) })
}

// chooseInput samples an arc into gate among those that do not close a cycle
// immediately, and returns its source. It updates the density of every proposal.
func (w *derivationWalk) chooseInput(gate int) (input int, ok bool) {
	activeIndex := w.lane % len(w.proposals)
	active := w.proposals[activeIndex]
	activeSum := w.collectCandidates(gate, active)
	remaining := float64(w.stream.Float64() * activeSum)
	index := slices.IndexFunc(w.candidates, func(arc int) bool {
		remaining -= active[arc]
		return remaining < 0
	})
	if index < 0 {
		return 0, false
	}
	arc := w.candidates[index]
	for k, p := range w.proposals {
		sum := activeSum
		if k != activeIndex {
			sum = p.sumWeights(w.candidates)
		}
		w.densities[k] *= p[arc] / max(sum, minNormal)
	}
	d := &w.derivations[w.lane]
	d.arcs = append(d.arcs, int32(arc))
	w.chosen[arc][w.lane/64] |= 1 << (w.lane % 64)
	return w.space.arcSources[arc], true
}

// collectCandidates sets w.candidates to the arcs into gate that do not close a cycle
// immediately, and returns the sum of their weights in p.
func (w *derivationWalk) collectCandidates(gate int, p proposal) (sum float64) {
	candidates := w.candidates[:0]
	onStack := w.onStack
	firstArc := w.space.arcOffsets[gate]
arcs:
	for i, cycleGates := range w.space.cycleGates[firstArc:w.space.arcOffsets[gate+1]] {
		for _, cycleGate := range cycleGates {
			if onStack[cycleGate] {
				continue arcs
			}
		}
		candidates = append(candidates, firstArc+i)
		sum += p[firstArc+i]
	}
	w.candidates = candidates
	return sum
}
