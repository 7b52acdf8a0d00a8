package vanish

import (
	"crypto/cipher"
	"encoding/binary"
)

const (
	macKeySize = 32
	nonceSize  = 12
	tagSize    = 16
)

// A shareMAC authenticates the shares of one key with AES-GMAC (GCM with an empty
// plaintext). GMAC must never tag two values under one key and nonce. That holds
// because each split has a new access key, and the nonce is the share's index.
type shareMAC struct {
	gcm   cipher.AEAD
	nonce indexNonce
}

func newShareMAC(key []byte) *shareMAC {
	return &shareMAC{gcm: newGCM(key)}
}

// appendShare appends value and its tag to dst.
func (m *shareMAC) appendShare(dst []byte, index int, value []byte) []byte {
	return m.gcm.Seal(append(dst, value...), m.nonce.encodeIndex(index), nil, value)
}

func (m *shareMAC) verifyTag(index int, value, tag []byte) bool {
	_, err := m.gcm.Open(nil, m.nonce.encodeIndex(index), tag, value)
	return err == nil
}

// An indexNonce is a reusable buffer for a share's index as a GCM nonce. A local
// variable would escape to the heap on every call.
type indexNonce [nonceSize]byte

func (n *indexNonce) encodeIndex(index int) []byte {
	binary.BigEndian.PutUint32(n[nonceSize-4:], uint32(index))
	return n[:]
}
