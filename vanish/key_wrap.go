package vanish

import (
	"crypto/ecdh"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dhtsim/dhtsim/vanish/ibe"
)

// ErrCredentials means that the shares are intact, but that an identity-based key is
// missing or belongs to another identity or release time.
var ErrCredentials = errors.New("the credentials do not decrypt the key")

// Credentials holds a reader's private keys. A scheme ignores those that it does not use.
type Credentials struct {
	RecipientKey *ecdh.PrivateKey // for SafeVanish
	IdentityKey  *ibe.PrivateKey  // for ISS and FullPP
	ReleaseKey   *ibe.PrivateKey  // for FullPP; the time server publishes it at the release time
}

// wrapKey returns key as the scheme shares it. Under FullPP, key is the XOR of two
// parts, which are encrypted to p.Identity and to p.ReleaseTime.
func (p Params) wrapKey(random io.Reader, key []byte) ([]byte, error) {
	if !p.Scheme.usesIdentity() {
		return key, nil
	}
	if p.Scheme == ISS {
		return p.Identity.Encrypt(key)
	}
	part := make([]byte, len(key))
	defer clear(part)
	if _, err := io.ReadFull(random, part); err != nil {
		return nil, fmt.Errorf("reading a random part of the key: %w", err)
	}
	first, firstErr := p.Identity.Encrypt(part)
	subtle.XORBytes(part, part, key)
	second, secondErr := p.ReleaseTime.Encrypt(part)
	return slices.Concat(first, second), errors.Join(firstErr, secondErr)
}

// unwrapKey is the inverse of wrapKey for a key of keySize bytes. The error is
// [ErrDamaged] or [ErrCredentials].
func (c Credentials) unwrapKey(scheme Scheme, wrapped []byte, keySize int) ([]byte, error) {
	privateKeys := map[Scheme][]*ibe.PrivateKey{ISS: {c.IdentityKey}, FullPP: {c.IdentityKey, c.ReleaseKey}}[scheme]
	partSize := ibe.CiphertextSize(keySize)
	if expected := max(keySize, len(privateKeys)*partSize); len(wrapped) != expected {
		return nil, wrapDamaged(fmt.Errorf("the shared key has %d bytes, expected %d", len(wrapped), expected))
	}
	if privateKeys == nil {
		return wrapped, nil
	}
	if slices.Contains(privateKeys, nil) {
		return nil, ErrCredentials
	}
	key := make([]byte, keySize)
	for i, privateKey := range privateKeys {
		part, err := privateKey.Decrypt(wrapped[i*partSize:][:partSize])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrCredentials, err)
		}
		subtle.XORBytes(key, key, part)
		clear(part)
	}
	return key, nil
}
