package simplex

import "math"

// A basisInverse is the inverse of the basis matrix, stored densely. The bases of
// assignment problems are nearly triangular, so an update skips most entries as zero.
type basisInverse struct {
	size         int
	entries      []float64 // row-major
	squaredNorms []float64 // of the rows, for steepest edge pricing

	// Reused buffers.
	column   []float64
	nonzeros []Entry
}

func newBasisInverse(size int) basisInverse {
	b := basisInverse{
		size:         size,
		entries:      make([]float64, size*size),
		squaredNorms: make([]float64, size),
		column:       make([]float64, size),
	}
	b.setIdentity()
	return b
}

func (b *basisInverse) setIdentity() {
	clear(b.entries)
	for i := range b.size {
		b.entries[i*b.size+i] = 1
		b.squaredNorms[i] = 1
	}
}

func (b *basisInverse) getRow(i int) []float64 { return b.entries[i*b.size:][:b.size] }

// addColumn adds factor times column k of the inverse to sum.
func (b *basisInverse) addColumn(sum []float64, k int, factor float64) {
	for i := range sum {
		sum[i] += float64(factor * b.entries[i*b.size+k])
	}
}

// solveColumn returns the inverse times a sparse column. The result is valid until
// the next call.
func (b *basisInverse) solveColumn(entries []Entry) []float64 {
	for i := range b.column {
		b.column[i] = multiplyColumn(b.getRow(i), entries)
	}
	return b.column
}

// replaceColumn updates the inverse for a basis whose column at index row is
// replaced. column is the result of solveColumn for the new one. It returns the
// number of operations.
func (b *basisInverse) replaceColumn(row int, column []float64) (work int) {
	pivotRow := b.getRow(row)
	b.nonzeros = b.nonzeros[:0]
	b.squaredNorms[row] = 0
	for k, value := range pivotRow {
		if math.Abs(value) < zeroTolerance {
			pivotRow[k] = 0
			continue
		}
		value /= column[row]
		pivotRow[k] = value
		b.squaredNorms[row] += float64(value * value)
		b.nonzeros = append(b.nonzeros, Entry{k, value})
	}
	for i, factor := range column {
		if i == row || math.Abs(factor) < zeroTolerance {
			continue
		}
		target := b.getRow(i)
		product := 0.0
		for _, e := range b.nonzeros {
			product += float64(target[e.Row] * e.Value)
			target[e.Row] -= float64(factor * e.Value)
		}
		b.squaredNorms[i] += float64(factor * (float64(factor*b.squaredNorms[row]) - float64(2*product)))
		work += 2 * len(b.nonzeros)
	}
	return work
}
