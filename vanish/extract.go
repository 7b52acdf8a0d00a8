package vanish

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
)

// extractSize is the length of the ciphertext prefix that [SSDD] moves into the DHT.
// Every ciphertext has at least this length, and starts with a random nonce or IV.
const extractSize = nonceSize + tagSize

const maskLabel = "vanish 1 ciphertext mask"

// applyMask XORs rest, the remainder of a ciphertext, with a keystream derived from
// extract. It is its own inverse.
//
// Removing the prefix alone is insufficient: given the key, CBC decrypts any later block.
func applyMask(extract, rest []byte) []byte {
	key := must(hkdf.Key(sha256.New, extract, nil, maskLabel, 32))
	masked := make([]byte, len(rest))
	cipher.NewCTR(newAES(key), make([]byte, aes.BlockSize)).XORKeyStream(masked, rest)
	return masked
}
