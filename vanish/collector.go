package vanish

import (
	"crypto/subtle"
	"errors"
	"fmt"

	"github.com/dhtsim/dhtsim/vanish/shamir"
)

var (
	// ErrTooFewShares means that the collector has fewer than T authentic shares.
	// Either the others have expired, or they have not been added yet.
	ErrTooFewShares = shamir.ErrTooFewShares

	// ErrDamaged means that the object was modified, or that a holder of its access
	// key forged a share. Adding more shares does not resolve it.
	ErrDamaged = errors.New("the object is damaged")
)

// A KeyCollector collects the shares of one key from values that may be missing,
// duplicated or forged. It is not safe for concurrent use.
type KeyCollector struct {
	ticket     Ticket
	ticketErr  error // the ticket's validation error, or nil
	mac        *shareMAC
	present    []bool         // by index
	rawShares  []shamir.Share // the first Threshold distinct shares
	values     []byte         // backing array of the Y of rawShares
	shareCount int
}

// NewKeyCollector returns an empty collector. If t is invalid, the collector rejects
// every share and its RecoverKey returns [ErrDamaged].
func (t *Ticket) NewKeyCollector() *KeyCollector {
	if err := t.Validate(); err != nil {
		return &KeyCollector{ticketErr: err}
	}
	return &KeyCollector{
		ticket:    *t,
		mac:       newShareMAC(t.deriveBytes(macLabel, macKeySize)),
		present:   make([]bool, t.Shares),
		rawShares: make([]shamir.Share, 0, t.Threshold),
		values:    make([]byte, t.Threshold*t.KeySize),
	}
}

// AddShare reports whether data is the authentic share for the location at index,
// counted from zero. Duplicates are verified, but counted once. AddShare copies
// data and does not allocate.
func (c *KeyCollector) AddShare(index int, data []byte) bool {
	size := c.ticket.KeySize
	if index < 0 || index >= len(c.present) || len(data) != size+tagSize {
		return false
	}
	value := data[:size]
	if !c.mac.verifyTag(index, value, data[size:]) {
		return false
	}
	if c.present[index] {
		return true
	}
	if !c.HasThreshold() {
		stored := c.values[c.shareCount*size:][:size]
		copy(stored, value)
		c.rawShares = append(c.rawShares, shamir.Share{X: byte(index + 1), Y: stored})
	}
	c.present[index] = true
	c.shareCount++
	return true
}

// ShareCount returns the number of distinct authentic shares added.
func (c *KeyCollector) ShareCount() int {
	return c.shareCount
}

// HasThreshold reports whether at least T distinct authentic shares were added.
func (c *KeyCollector) HasThreshold() bool {
	return c.ticketErr == nil && c.shareCount >= c.ticket.Threshold
}

// RecoverKey combines the shares and verifies the key against the ticket's digest.
// The error is [ErrDamaged], or [ErrTooFewShares], after which shares may be added.
func (c *KeyCollector) RecoverKey() ([]byte, error) {
	if c.ticketErr != nil {
		return nil, wrapDamaged(c.ticketErr)
	}
	key, err := shamir.Combine(c.rawShares, c.ticket.Threshold)
	if err != nil {
		return nil, err
	}
	if digest := c.ticket.computeDigest(key); subtle.ConstantTimeCompare(digest[:], c.ticket.KeyDigest[:]) == 0 {
		return nil, wrapDamaged(errors.New("the recovered key does not match its digest"))
	}
	return key, nil
}

// RecoverShares recomputes all N shares that [SplitKey] returned. Its errors are those
// of [KeyCollector.RecoverKey].
func (c *KeyCollector) RecoverShares() ([]Share, error) {
	key, err := c.RecoverKey()
	if err != nil {
		return nil, err
	}
	clear(key)
	rawShares := make([]shamir.Share, c.ticket.Shares)
	for i := range rawShares {
		x := byte(i + 1)
		rawShares[i] = shamir.Share{X: x, Y: must(shamir.Interpolate(c.rawShares, c.ticket.Threshold, x))}
	}
	return c.ticket.authenticateShares(rawShares), nil
}

// Reset zeroes and removes the shares. It retains the buffers and the MAC key.
func (c *KeyCollector) Reset() {
	clear(c.present)
	clear(c.values)
	c.rawShares = c.rawShares[:0]
	c.shareCount = 0
}

func wrapDamaged(cause error) error {
	return fmt.Errorf("%w: %w", ErrDamaged, cause)
}
