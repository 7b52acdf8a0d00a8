package shamir

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxShares is the number of non-zero points in the field.
const MaxShares = groupOrder

// ErrTooFewShares means that fewer distinct shares than the threshold were given.
var ErrTooFewShares = errors.New("too few shares")

// A Share is the value of the secret's polynomials at one point.
type Share struct {
	X byte   // never zero: the value there is the secret
	Y []byte // as long as the secret
}

// Validate returns an error unless 1 ≤ threshold ≤ shares ≤ [MaxShares].
func Validate(shares, threshold int) error {
	if shares < 1 || shares > MaxShares {
		return fmt.Errorf("shares is %d, must be from 1 to %d", shares, MaxShares)
	}
	if threshold < 1 || threshold > shares {
		return fmt.Errorf("threshold is %d, must be from 1 to the number of shares, %d", threshold, shares)
	}
	return nil
}

// Split returns n shares of secret, at X = 1 to n, of which any threshold recover
// it. Their secrecy requires that random is unpredictable.
func Split(random io.Reader, secret []byte, n, threshold int) ([]Share, error) {
	if err := Validate(n, threshold); err != nil {
		return nil, err
	}
	// Row d holds the coefficients of degree d. Zero must be a possible coefficient:
	// otherwise threshold − 1 shares would exclude one value of the secret.
	size := len(secret)
	rows := make([]byte, threshold*size)
	defer clear(rows)
	copy(rows, secret)
	if _, err := io.ReadFull(random, rows[size:]); err != nil {
		return nil, fmt.Errorf("reading random coefficients: %w", err)
	}

	shares := make([]Share, n)
	values := make([]byte, n*size)
	powers := make([]byte, n*threshold)
	for i := range shares {
		shares[i] = Share{X: byte(i + 1), Y: values[i*size:][:size:size]}
		for d := range threshold {
			powers[i*threshold+d] = exp[int(log[i+1])*d%groupOrder]
		}
	}
	var coefficients [MaxShares]vector
	for offset := 0; offset < size; offset += vectorSize {
		for d := range threshold {
			coefficients[d] = loadVector(rows[d*size:][offset:size])
		}
		for i, share := range shares {
			computeWeightedSum(powers[i*threshold:][:threshold], coefficients[:]).storeBytes(share.Y[offset:])
		}
	}
	return shares, nil
}

// Combine recovers a secret from the first threshold distinct shares, ignoring
// duplicates. The shares must be authentic, and threshold at least that of [Split].
func Combine(shares []Share, threshold int) ([]byte, error) { return Interpolate(shares, threshold, 0) }

// Interpolate returns the Y of the share at x, or the secret if x is 0. Its other
// parameters are those of [Combine].
func Interpolate(shares []Share, threshold int, x byte) ([]byte, error) {
	if threshold < 1 || threshold > MaxShares {
		return nil, fmt.Errorf("threshold is %d, must be from 1 to %d", threshold, MaxShares)
	}
	var points [MaxShares]byte
	var values [MaxShares + 1][]byte // by X
	distinctCount := 0
	for _, share := range shares {
		switch previous := values[share.X]; {
		case share.X == 0:
			return nil, errors.New("a share has x = 0, must be from 1 to 255")
		case len(share.Y) != len(shares[0].Y):
			return nil, fmt.Errorf("share %d has %d bytes, but share %d has %d", share.X, len(share.Y), shares[0].X, len(shares[0].Y))
		case !slices.Contains(points[:distinctCount], share.X):
			points[distinctCount] = share.X
			values[share.X] = share.Y
			distinctCount++
		case subtle.ConstantTimeCompare(previous, share.Y) == 0:
			return nil, fmt.Errorf("two different shares have x = %d", share.X)
		}
	}
	if distinctCount < threshold {
		return nil, fmt.Errorf("%w: %d of the %d needed", ErrTooFewShares, distinctCount, threshold)
	}
	if slices.Contains(points[:threshold], x) {
		return slices.Clone(values[x]), nil
	}
	return evaluateAt(x, points[:threshold], &values), nil
}

// evaluateAt returns the value at target of the polynomials that have values[x] at
// each x of points. target must not be in points.
func evaluateAt(target byte, points []byte, values *[MaxShares + 1][]byte) []byte {
	var weights [MaxShares]byte
	for i, x := range points {
		weights[i] = computeLagrangeWeight(target, x, points)
	}
	result := make([]byte, len(values[points[0]]))
	var terms [MaxShares]vector
	for offset := 0; offset < len(result); offset += vectorSize {
		for i, x := range points {
			terms[i] = loadVector(values[x][offset:])
		}
		computeWeightedSum(weights[:len(points)], terms[:]).storeBytes(result[offset:])
	}
	return result
}

// computeLagrangeWeight returns the product of (p − target) / (p − x) over all p ≠ x.
func computeLagrangeWeight(target, x byte, points []byte) byte {
	exponent := 0
	for _, p := range points {
		if p != x {
			exponent += groupOrder + int(log[p^target]) - int(log[p^x])
		}
	}
	return exp[exponent%groupOrder]
}
