package shamir

import "testing"

// multiplyBitwise multiplies two polynomials bit by bit, then divides by the modulus.
func multiplyBitwise(a, b byte) byte {
	product := 0
	for bit := range 8 {
		if b>>bit&1 == 1 {
			product ^= int(a) << bit
		}
	}
	for bit := 14; bit >= 8; bit-- {
		if product>>bit&1 == 1 {
			product ^= 0x11d << (bit - 8)
		}
	}
	return byte(product)
}

func TestWeightedSum_MatchesBitwiseMultiplicationInEveryLane(t *testing.T) {
	for weight := range 256 {
		for first := range 256 {
			var lanes, actual [vectorSize]byte
			for i := range lanes {
				lanes[i] = byte(first + 37*i)
			}
			computeWeightedSum([]byte{byte(weight)}, []vector{loadVector(lanes[:])}).storeBytes(actual[:])
			for i, lane := range lanes {
				if expected := multiplyBitwise(byte(weight), lane); actual[i] != expected {
					t.Fatalf("lane %d: %d · %d = %d, expected %d", i, weight, lane, actual[i], expected)
				}
			}
		}
	}
}

func TestLogTables_MatchBitwiseMultiplication(t *testing.T) {
	for a := 1; a < 256; a++ {
		for b := 1; b < 256; b++ {
			actual := exp[(int(log[a])+int(log[b]))%groupOrder]
			if expected := multiplyBitwise(byte(a), byte(b)); actual != expected {
				t.Fatalf("%d · %d = %d, expected %d", a, b, actual, expected)
			}
		}
	}
}
