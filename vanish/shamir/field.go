package shamir

import "encoding/binary"

const (
	// reduction is x⁸ in libgfshare's field, whose modulus is x⁸ + x⁴ + x³ + x² + 1.
	// The AES field has a different modulus, and would not interoperate.
	reduction = 0x1d

	// groupOrder is the order of the multiplicative group, whose generator is 2.
	groupOrder = 255
)

// The tables are indexed only by points and weights, which are public.
var exp, log = buildLogTables()

func buildLogTables() (exp [groupOrder]byte, log [groupOrder + 1]byte) {
	power := vector(1)
	for i := range exp {
		exp[i] = byte(power)
		log[power] = byte(i)
		power = power.multiplyByTwo()
	}
	return exp, log
}

// A vector packs eight field elements, for parallel constant-time arithmetic.
type vector uint64

const vectorSize = 8

// loadVector reads the first eight bytes of b, padded with zeros if b is shorter.
func loadVector(b []byte) vector {
	if len(b) >= vectorSize {
		return vector(binary.LittleEndian.Uint64(b))
	}
	var padded [vectorSize]byte
	copy(padded[:], b)
	return vector(binary.LittleEndian.Uint64(padded[:]))
}

// storeBytes writes the first min(len(b), 8) elements of v to b.
func (v vector) storeBytes(b []byte) {
	var buffer [vectorSize]byte
	binary.LittleEndian.PutUint64(buffer[:], uint64(v))
	copy(b, buffer[:])
}

func (v vector) multiplyByTwo() vector {
	overflow := v & 0x8080808080808080
	return (v^overflow)<<1 ^ (overflow>>7)*reduction
}

// computeWeightedSum returns the sum of weights[i] · terms[i]. It applies Horner's
// rule to the bits of all weights together, so it needs only eight doublings.
func computeWeightedSum(weights []byte, terms []vector) vector {
	terms = terms[:len(weights)]
	var sum vector
	for bit := 7; bit >= 0; bit-- {
		sum = sum.multiplyByTwo()
		for i, weight := range weights {
			sum ^= terms[i] & -(vector(weight) >> bit & 1)
		}
	}
	return sum
}
