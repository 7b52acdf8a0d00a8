package vanish

import (
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// maxEnvelopeSize is the maximum size of a value in Vuze.
const maxEnvelopeSize = 512

const envelopeLabel = "vanish 1 share envelope"

// NewRecipient generates an X25519 key for [SafeVanish]. Unlike the standard
// library's generator, it reads all its randomness from random.
func NewRecipient(random io.Reader) (*ecdh.PrivateKey, error) {
	var secret [32]byte
	defer clear(secret[:])
	if _, err := io.ReadFull(random, secret[:]); err != nil {
		return nil, fmt.Errorf("reading a random X25519 key: %w", err)
	}
	return ecdh.X25519().NewPrivateKey(secret[:])
}

// An envelopeCipher encrypts the shares of one object with AES-GCM, under a key that
// an ephemeral sender agrees with the recipient. The nonce is the share's index.
type envelopeCipher struct {
	gcm    cipher.AEAD
	nonce  indexNonce
	buffer []byte
}

// newEnvelopeCipher derives the cipher from one party's privateKey and the other
// party's peerKey. sender and recipient are the public keys of the two.
func newEnvelopeCipher(privateKey *ecdh.PrivateKey, peerKey, sender, recipient *ecdh.PublicKey) (*envelopeCipher, error) {
	shared, err := privateKey.ECDH(peerKey)
	if err != nil {
		return nil, err
	}
	defer clear(shared)
	salt := slices.Concat(sender.Bytes(), recipient.Bytes())
	return &envelopeCipher{gcm: newGCM(must(hkdf.Key(sha256.New, shared, salt, envelopeLabel, 32)))}, nil
}

// encryptShares pads and encrypts shares in place, and returns the sender's public key.
func encryptShares(random io.Reader, shares []Share, recipient *ecdh.PublicKey) ([]byte, error) {
	sender, err := NewRecipient(random)
	if err != nil {
		return nil, err
	}
	e, err := newEnvelopeCipher(sender, recipient, sender.PublicKey(), recipient)
	if err != nil {
		return nil, fmt.Errorf("the recipient's key: %w", err)
	}
	lengths := make([]byte, 4*len(shares))
	if _, err := io.ReadFull(random, lengths); err != nil {
		return nil, fmt.Errorf("reading random padding lengths: %w", err)
	}
	for i, share := range shares {
		maxPadding := maxEnvelopeSize - tagSize - len(share.Data)
		size := len(share.Data) + int(binary.BigEndian.Uint32(lengths[4*i:])%uint32(maxPadding+1))
		padded := make([]byte, size, size+tagSize)
		copy(padded, share.Data)
		clear(share.Data)
		shares[i].Data = e.gcm.Seal(padded[:0], e.nonce.encodeIndex(i), padded, nil)
	}
	return sender.PublicKey().Bytes(), nil
}

// decryptShare returns the first size bytes of the decrypted envelope, or nil if it
// is not authentic. The result is valid until the next call.
func (e *envelopeCipher) decryptShare(index int, envelope []byte, size int) []byte {
	padded, err := e.gcm.Open(e.buffer[:0], e.nonce.encodeIndex(index), envelope, nil)
	if err != nil || len(padded) < size {
		return nil
	}
	e.buffer = padded
	return padded[:size]
}
