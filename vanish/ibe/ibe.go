package ibe

import (
	"fmt"
	"io"
	"slices"

	"github.com/drand/kyber"
	bls "github.com/drand/kyber-bls12381"
	"github.com/drand/kyber/encrypt/ibe"
)

// pointSize is the size of a compressed point of G1.
const pointSize = 48

// An Authority holds a master key pair.
type Authority struct {
	masterSecret kyber.Scalar
	masterPublic kyber.Point // in G1
}

// NewAuthority generates a master key pair from random.
func NewAuthority(random io.Reader) (*Authority, error) {
	var seed [64]byte // twice the size of the group order, which makes the bias negligible
	if _, err := io.ReadFull(random, seed[:]); err != nil {
		return nil, fmt.Errorf("reading a random master key: %w", err)
	}
	group := bls.NewBLS12381Suite().G1()
	secret := group.Scalar().SetBytes(seed[:])
	return &Authority{secret, group.Point().Mul(secret, nil)}, nil
}

// An Identity is a public key: a name, and the master public key of its authority.
type Identity struct {
	masterPublic kyber.Point
	name         string
}

// NewIdentity returns the public key for name. It does not use the master secret.
func (a *Authority) NewIdentity(name string) *Identity { return &Identity{a.masterPublic, name} }

// A PrivateKey decrypts the messages to one identity.
type PrivateKey struct{ point kyber.Point } // in G2

// ExtractKey returns the private key for name.
func (a *Authority) ExtractKey(name string) *PrivateKey {
	point := bls.NewBLS12381Suite().G2().Point().(kyber.HashablePoint).Hash([]byte(name))
	return &PrivateKey{point.Mul(a.masterSecret, point)}
}

// CiphertextSize returns the size of the encryption of messageSize bytes.
func CiphertextSize(messageSize int) int { return pointSize + 2*messageSize }

// Encrypt encrypts a message of 16 to 32 bytes. The library reads as many random bytes
// as the message has from crypto/rand.
func (i *Identity) Encrypt(message []byte) ([]byte, error) {
	if len(message) < 16 {
		return nil, fmt.Errorf("the message has %d bytes, expected at least 16", len(message))
	}
	c, err := ibe.EncryptCCAonG1(bls.NewBLS12381Suite(), i.masterPublic.Clone(), []byte(i.name), message)
	if err != nil {
		return nil, err
	}
	point, err := c.U.MarshalBinary()
	return slices.Concat(point, c.V, c.W), err
}

// Decrypt returns an error if ciphertext was modified, or is for another identity.
func (k *PrivateKey) Decrypt(ciphertext []byte) ([]byte, error) {
	messageSize := (len(ciphertext) - pointSize) / 2
	if messageSize <= 0 || len(ciphertext) != CiphertextSize(messageSize) {
		return nil, fmt.Errorf("ciphertext has %d bytes, expected %d plus twice the message size", len(ciphertext), pointSize)
	}
	suite := bls.NewBLS12381Suite()
	c := ibe.Ciphertext{U: suite.G1().Point(), V: ciphertext[pointSize:][:messageSize], W: ciphertext[pointSize+messageSize:]}
	if err := c.U.UnmarshalBinary(ciphertext[:pointSize]); err != nil {
		return nil, err
	}
	return ibe.DecryptCCAonG1(suite, k.point.Clone(), &c)
}
