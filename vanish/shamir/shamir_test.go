package shamir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func newSeededRandom() *rand.ChaCha8 {
	return rand.NewChaCha8([32]byte{})
}

func readRandomBytes(random *rand.ChaCha8, size int) []byte {
	b := make([]byte, size)
	_, _ = random.Read(b) // ChaCha8 never fails
	return b
}

func mustSplit(t testing.TB, random io.Reader, secret []byte, n, threshold int) []Share {
	t.Helper()
	shares, err := Split(random, secret, n, threshold)
	if err != nil {
		t.Fatal(err)
	}
	return shares
}

func assertSecret(t *testing.T, shares []Share, threshold int, expected []byte) {
	t.Helper()
	if actual, err := Combine(shares, threshold); err != nil || !bytes.Equal(actual, expected) {
		t.Fatalf("threshold %d: actual %x, %v; expected %x", threshold, actual, err, expected)
	}
}

func assertErrorContains(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v, expected it to contain %q", err, text)
	}
}

func TestCombine_RecoversSecretFromAnyThresholdSubset(t *testing.T) {
	random := newSeededRandom()
	sampler := rand.New(random)
	sizes := [][2]int{{1, 1}, {MaxShares, 1}, {MaxShares, MaxShares}}
	for range 200 {
		n := 1 + sampler.IntN(MaxShares)
		sizes = append(sizes, [2]int{n, 1 + sampler.IntN(n)})
	}
	for _, size := range sizes {
		n := size[0]
		threshold := size[1]
		secret := readRandomBytes(random, sampler.IntN(41))
		shares := mustSplit(t, random, secret, n, threshold)
		sampler.Shuffle(n, func(i, j int) { shares[i], shares[j] = shares[j], shares[i] })
		assertSecret(t, shares[:threshold], threshold, secret)
		assertSecret(t, shares, threshold, secret)
		if y, err := Interpolate(shares, threshold, shares[n-1].X); err != nil || !bytes.Equal(y, shares[n-1].Y) {
			t.Fatalf("%d of %d: the share at x = %d is interpolated as %x, %v", threshold, n, shares[n-1].X, y, err)
		}
		if _, err := Combine(shares[:threshold-1], threshold); !errors.Is(err, ErrTooFewShares) {
			t.Fatalf("with %d - 1 shares the error is %v", threshold, err)
		}
	}
}

func TestSplit_EvaluatesPolynomials(t *testing.T) {
	const size, threshold = 13, 9
	rows := readRandomBytes(newSeededRandom(), threshold*size)
	for _, share := range mustSplit(t, bytes.NewReader(rows[size:]), rows[:size], MaxShares, threshold) {
		for i, actual := range share.Y {
			var expected byte
			for d := threshold - 1; d >= 0; d-- {
				expected = multiplyBitwise(expected, share.X) ^ rows[d*size+i]
			}
			if actual != expected {
				t.Fatalf("byte %d at x = %d is %d, expected %d", i, share.X, actual, expected)
			}
		}
	}
}

func TestShareX_IsNeverZero(t *testing.T) {
	shares := mustSplit(t, newSeededRandom(), []byte("secret"), MaxShares, 2)
	if slices.ContainsFunc(shares, func(s Share) bool { return s.X == 0 }) {
		t.Error("a share has x = 0")
	}
	_, err := Split(newSeededRandom(), []byte("secret"), MaxShares+1, 2)
	assertErrorContains(t, err, "shares is 256")
	_, err = Combine([]Share{shares[0], {X: 0, Y: []byte("chosen")}}, 2)
	assertErrorContains(t, err, "x = 0")
}

func TestCombine_IgnoresDuplicateShares(t *testing.T) {
	secret := []byte("secret")
	shares := mustSplit(t, newSeededRandom(), secret, MaxShares, 3)
	for i, share := range shares {
		if int(share.X) != i+1 {
			t.Fatalf("share %d has x = %d", i, share.X)
		}
	}
	replicas := slices.Repeat(shares[:2], 200)
	_, err := Combine(replicas, 3)
	assertErrorContains(t, err, "too few shares: 2 of the 3 needed")
	assertSecret(t, append(replicas, shares[2]), 3, secret)

	_, err = Combine([]Share{shares[0], shares[1], shares[2], {X: 1, Y: shares[1].Y}}, 3)
	assertErrorContains(t, err, "two different shares have x = 1")
}

// Over all values of the coefficients, threshold − 1 shares must take each possible
// value exactly once, for any secret. They are then independent of the secret.
func TestSplit_SharesBelowThresholdAreUniform(t *testing.T) {
	const sampleCount = 1 << 16 // one byte of the secret for each pair of coefficients
	coefficients := make([]byte, 2*sampleCount)
	for i := range sampleCount {
		coefficients[i] = byte(i)
		coefficients[sampleCount+i] = byte(i >> 8)
	}
	for _, secret := range []byte{0, 1, 0x5a, 0xff} {
		shares := mustSplit(t, bytes.NewReader(coefficients), bytes.Repeat([]byte{secret}, sampleCount), 5, 3)
		var occurred [256][256]bool
		for i := range sampleCount {
			a := shares[1].Y[i]
			b := shares[4].Y[i]
			if occurred[a][b] {
				t.Fatalf("secret %d gives shares (%d, %d) twice, so another pair never", secret, a, b)
			}
			occurred[a][b] = true
		}
	}
}

func TestSplitAndCombine_RejectInvalidArguments(t *testing.T) {
	for _, c := range []struct {
		n, threshold int
		expected     string
	}{
		{0, 0, "shares is 0"},
		{-1, 1, "shares is -1"},
		{3, 0, "threshold is 0"},
		{3, 4, "threshold is 4"},
		{3, 3, "reading random coefficients"},
	} {
		_, err := Split(strings.NewReader("short"), []byte("secret"), c.n, c.threshold)
		assertErrorContains(t, err, c.expected)
	}
	_, err := Combine([]Share{{1, []byte("ab")}, {2, []byte("a")}}, 2)
	assertErrorContains(t, err, "share 2 has 1 bytes, but share 1 has 2")
	_, err = Combine(nil, 0)
	assertErrorContains(t, err, "threshold is 0")
}

func BenchmarkSplitAndCombine(b *testing.B) {
	for _, size := range [][2]int{{10, 7}, {50, 45}} {
		n := size[0]
		threshold := size[1]
		random := newSeededRandom()
		secret := readRandomBytes(random, 32)
		b.Run(fmt.Sprintf("split/%d-of-%d", threshold, n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Split(random, secret, n, threshold); err != nil {
					b.Fatal(err)
				}
			}
		})
		shares := mustSplit(b, random, secret, n, threshold)[:threshold]
		b.Run(fmt.Sprintf("combine/%d-of-%d", threshold, n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Combine(shares, threshold); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
