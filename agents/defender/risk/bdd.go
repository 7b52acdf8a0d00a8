package risk

// A formula is a Boolean function of the variables, as an index into bdd.nodes.
type formula int32

const (
	falseFormula formula = iota
	trueFormula
)

// A bddNode tests one variable. Variables with a higher level are closer to the root.
type bddNode struct {
	level     int32
	low, high formula
}

// A bdd stores reduced ordered binary decision diagrams (Bryant, 1986), in which
// equal functions have equal indexes. Once isExhausted is true, all results are invalid.
type bdd struct {
	nodes  []bddNode    // children before parents
	unique []formula    // open-addressing hash set of nodes
	cache  []cacheEntry // direct-mapped
	steps  int          // remaining
}

// A cacheEntry memoizes one call of applyOperator.
type cacheEntry struct{ dominant, a, b, result formula }

func newBDD(steps int) *bdd {
	const slots = 1 << 10
	return &bdd{nodes: []bddNode{falseFormula: {level: -1}, trueFormula: {level: -1}}, unique: make([]formula, slots), cache: make([]cacheEntry, slots/2), steps: steps}
}

func (d *bdd) isExhausted() bool { return d.steps <= 0 }

func (d *bdd) newVariable(level int) formula {
	return d.internNode(bddNode{int32(level), falseFormula, trueFormula})
}
func (d *bdd) and(a, b formula) formula { return d.applyOperator(falseFormula, a, b) }
func (d *bdd) or(a, b formula) formula  { return d.applyOperator(trueFormula, a, b) }

// applyOperator returns a AND b if dominant is falseFormula, and a OR b if it is trueFormula.
func (d *bdd) applyOperator(dominant, a, b formula) formula {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == dominant || a == b:
		return a
	case a <= trueFormula:
		return b
	}
	key := hashOperands(int32(dominant), a, b)
	if r := d.cache[key&(len(d.cache)-1)]; r.a == a && r.b == b && r.dominant == dominant {
		return r.result
	}
	d.steps--
	if d.isExhausted() {
		return falseFormula
	}
	x := d.nodes[a]
	y := d.nodes[b]
	if x.level < y.level {
		x = bddNode{y.level, a, a}
	} else if y.level < x.level {
		y = bddNode{x.level, b, b}
	}
	result := d.internNode(bddNode{x.level, d.applyOperator(dominant, x.low, y.low), d.applyOperator(dominant, x.high, y.high)})
	d.cache[key&(len(d.cache)-1)] = cacheEntry{dominant, a, b, result}
	return result
}

// internNode returns the unique formula for b, and adds it if necessary.
func (d *bdd) internNode(b bddNode) formula {
	if b.low == b.high {
		return b.high
	}
	if 2*len(d.nodes) > len(d.unique) {
		d.growTables()
	}
	slot := d.findSlot(b)
	if *slot == falseFormula {
		*slot = formula(len(d.nodes))
		d.nodes = append(d.nodes, b)
	}
	return *slot
}

func (d *bdd) findSlot(b bddNode) *formula {
	for i := hashOperands(b.level, b.low, b.high); ; i++ {
		if slot := &d.unique[i&(len(d.unique)-1)]; *slot == falseFormula || d.nodes[*slot] == b {
			return slot
		}
	}
}

func (d *bdd) growTables() {
	d.cache = make([]cacheEntry, len(d.unique)/2)
	d.unique = make([]formula, 2*len(d.unique))
	for f := trueFormula + 1; int(f) < len(d.nodes); f++ {
		*d.findSlot(d.nodes[f]) = f
	}
}

func hashOperands(tag int32, a, b formula) int {
	h := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return int((h ^ h>>32 + uint64(tag)) * 0xbf58476d1ce4e5b9 >> 33)
}

// extractReachable returns the nodes that are reachable from roots, and rewrites
// roots as indexes into the result.
func (d *bdd) extractReachable(roots []formula) []bddNode {
	kept := []bddNode{falseFormula: {}, trueFormula: {}}
	newIndexes := make([]formula, len(d.nodes))
	var copyNode func(f formula) formula
	copyNode = func(f formula) formula {
		if f <= trueFormula {
			return f
		}
		if newIndexes[f] == falseFormula {
			b := d.nodes[f]
			b.low = copyNode(b.low)
			b.high = copyNode(b.high)
			newIndexes[f] = formula(len(kept))
			kept = append(kept, b)
		}
		return newIndexes[f]
	}
	for i, root := range roots {
		roots[i] = copyNode(root)
	}
	return kept
}
