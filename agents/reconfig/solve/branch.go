package solve

import (
	"math"
	"slices"
)

// A branch is one side of a split of a domain: on a literal, or on the makespan.
type branch struct {
	// column is a literal or the makespan column. The up branch excludes the other
	// literals of the variable, or requires a makespan of at least value. The down
	// branch excludes the literal, or requires a makespan below value.
	column int
	isUp   bool
	value  float64 // for a literal, its value in the parent's relaxation
}

func (x *relaxation) applyBranch(d *domain, b branch) {
	switch {
	case b.column == x.makespanColumn && b.isUp:
		d.minMakespan = max(d.minMakespan, b.value)
	case b.column == x.makespanColumn:
		d.maxMakespan = min(d.maxMakespan, b.value-1.0/gridScale)
	default:
		first := b.column
		end := b.column + 1
		if b.isUp {
			first = x.firstLiteral[x.literals[b.column].variable]
			end = x.firstLiteral[x.literals[b.column].variable+1]
		}
		low, _ := slices.BinarySearch(d.live, first)
		high, _ := slices.BinarySearch(d.live, end)
		if b.isUp && slices.Contains(d.live[low:high], b.column) {
			d.live[low] = b.column
			low++
		}
		d.live = slices.Delete(d.live, low, high)
	}
}

// A pseudocost is the mean increase of the bound per unit by which a branch moves a
// column. Index 0 is the down branch and 1 the up branch.
type pseudocost [2]struct{ sum, count float64 }

// getDistance returns the index of b in a pseudocost, and the amount by which b
// moves its column.
func (t *tree) getDistance(b branch) (direction int, distance float64) {
	distance = b.value
	if b.isUp {
		direction = 1
		distance = 1 - b.value
	}
	if b.column == t.makespanColumn {
		distance = 1
	}
	return direction, max(distance, integralityTolerance)
}

// recordGain adds an observed increase of the bound to the pseudocosts.
func (t *tree) recordGain(b branch, gain float64) {
	direction, distance := t.getDistance(b)
	if distance < 0.01 {
		return // dividing by it would give an outlier
	}
	for _, p := range []*pseudocost{&t.pseudocosts[b.column], &t.meanPseudocost} {
		p[direction].sum += gain / distance
		p[direction].count++
	}
}

// scoreBranch returns the product of the estimated gains of both sides of b. The mean
// over all columns counts as one observation.
func (t *tree) scoreBranch(b branch) float64 {
	score := 1.0
	for _, b.isUp = range [2]bool{false, true} {
		direction, distance := t.getDistance(b)
		own := t.pseudocosts[b.column][direction]
		all := t.meanPseudocost[direction]
		score *= distance * (own.sum + (all.sum+optimalityTolerance)/(all.count+1)) / (own.count + 1)
	}
	return score
}

const integralityTolerance = 1e-6

// selectBranch returns the up side of the best split of t.domain, whose relaxation
// has just been solved. It returns false if the domain contains only one plan.
func (t *tree) selectBranch() (best branch, exists bool) {
	bestScore := math.Inf(-1)
	makespan := t.solver.GetValue(t.makespanColumn)
	t.overruns = t.overruns[:0]
	t.fractionalCount = 0
	for _, j := range t.domain.live {
		l := &t.literals[j]
		b := branch{j, true, t.solver.GetValue(j)}
		score := b.value - 2 // an integral literal is a last resort
		if b.value > integralityTolerance && b.value < 1-integralityTolerance {
			t.fractionalCount++
			score = t.scoreBranch(b)
			if l.resource == nil {
				score += 1e6 // choices and ties come first, as a step's up branch may still skip it
			} else if overrun := t.computeMinMakespan(l); overrun > makespan+integralityTolerance {
				t.overruns = append(t.overruns, overrun)
			}
		}
		if t.sizes[l.variable] > 1 && score > bestScore {
			best = b
			bestScore = score
			exists = true
		}
	}
	// The relaxation mixes resources that are too slow for its makespan with faster
	// ones. In parallel steps, one split on the makespan excludes many such mixtures.
	if len(t.overruns) > 1 && t.timeWeight > 0 {
		slices.Sort(t.overruns)
		b := branch{t.makespanColumn, true, t.overruns[(len(t.overruns)-1)/2]}
		if t.scoreBranch(b) > bestScore {
			return b, true
		}
	}
	return best, exists
}
