package risk

import "github.com/dhtsim/dhtsim/sim"

// lanes has one bit per outcome of a batch, and fills one cache line.
type lanes [8]uint64

const batchSize = 64 * len(lanes{})

// A batch is 512 outcomes of every variable. A variable is true where a fixed uniform
// sample is below its probability (common random numbers), so lowering a probability
// never changes an outcome from false to true.
type batch struct {
	random        sim.Stream
	variables     []lanes   // by gate
	probabilities []float64 // by gate: the parameter with which variables was sampled
	forced        []lanes   // by gate: outcomes in which the variable is always true; may be nil
}

func newBatch(c *circuit) *batch {
	return &batch{variables: make([]lanes, len(c.gates)), probabilities: make([]float64, len(c.gates))}
}

// reseedOutcomes replaces the outcomes of the batch, from the next call of sampleVariables.
func (b *batch) reseedOutcomes(random sim.Stream) {
	b.random = random
	for i := range b.probabilities {
		b.probabilities[i] = -1
	}
}

// sampleVariables updates the variables whose entry in probabilities has changed.
func (b *batch) sampleVariables(probabilities []float64) {
	for i, p := range probabilities {
		if p == b.probabilities[i] {
			continue
		}
		b.probabilities[i] = p
		for word := range b.variables[i] {
			b.variables[i][word] = sampleBernoulli64(p, b.random.Fork(uint64(i*len(lanes{})+word)))
			if b.forced != nil {
				b.variables[i][word] |= b.forced[i][word]
			}
		}
	}
}

// updateGate recomputes the outcomes of g, and reports whether they changed. The loop
// over words is unrolled to keep them in registers, which doubles the speed.
func (l *lanes) updateGate(g *gate, variable *lanes, values []lanes) bool {
	var a, b, c, d, e, f, h, k uint64
	if g.isOr {
		for _, input := range g.inputs {
			n := &values[input]
			a |= n[0]
			b |= n[1]
			c |= n[2]
			d |= n[3]
			e |= n[4]
			f |= n[5]
			h |= n[6]
			k |= n[7]
		}
	} else {
		a = ^a
		b = ^b
		c = ^c
		d = ^d
		e = ^e
		f = ^f
		h = ^h
		k = ^k
		for _, input := range g.inputs {
			n := &values[input]
			a &= n[0]
			b &= n[1]
			c &= n[2]
			d &= n[3]
			e &= n[4]
			f &= n[5]
			h &= n[6]
			k &= n[7]
		}
	}
	a &= variable[0]
	b &= variable[1]
	c &= variable[2]
	d &= variable[3]
	e &= variable[4]
	f &= variable[5]
	h &= variable[6]
	k &= variable[7]
	changed := (a^l[0])|(b^l[1])|(c^l[2])|(d^l[3])|(e^l[4])|(f^l[5])|(h^l[6])|(k^l[7]) != 0
	l[0], l[1], l[2], l[3], l[4], l[5], l[6], l[7] = a, b, c, d, e, f, h, k
	return changed
}

// sampleBernoulli64 returns 64 bits that are each set with probability p. It compares 64
// uniform samples with p one binary digit at a time, which takes about 7 random words.
func sampleBernoulli64(p float64, random sim.Stream) (bitsSet uint64) {
	if p >= 1 {
		return ^uint64(0)
	}
	undecided := ^uint64(0)
	for digits := int64(p*(1<<63)) << 1; undecided != 0 && digits != 0; digits <<= 1 {
		digit := uint64(digits >> 63)
		randomBits := random.Uint64()
		bitsSet |= undecided & digit &^ randomBits
		undecided &^= digit ^ randomBits
	}
	return bitsSet
}
