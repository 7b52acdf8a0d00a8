package vanish

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"slices"
)

// A Cipher identifies the symmetric cipher of a message. The zero value means [AES256GCM].
type Cipher string

const (
	// AES256GCM is authenticated encryption, and the default.
	AES256GCM Cipher = "aes-256-gcm"
	// AES128CBC is not authenticated. Use it only to reproduce published experiments.
	AES128CBC Cipher = "aes-128-cbc"
)

// A cipherSuite holds a cipher's sizes and operations. The operations panic unless
// len(key) is keySize and len(iv) is ivSize.
type cipherSuite struct {
	name            Cipher
	keySize, ivSize int
	encrypt         func(key, iv, plaintext []byte) []byte // returns iv, then the ciphertext
	decrypt         func(key, iv, ciphertext []byte) ([]byte, error)
}

func (c Cipher) lookUpSuite() (cipherSuite, error) {
	switch c {
	case AES256GCM, "":
		return cipherSuite{AES256GCM, 32, nonceSize, encryptGCM, decryptGCM}, nil
	case AES128CBC:
		return cipherSuite{AES128CBC, 16, aes.BlockSize, encryptCBC, decryptCBC}, nil
	}
	return cipherSuite{}, fmt.Errorf("cipher is %q, must be %s or %s", c, AES256GCM, AES128CBC)
}

func encryptGCM(key, nonce, plaintext []byte) []byte {
	out := append(make([]byte, 0, len(nonce)+len(plaintext)+tagSize), nonce...)
	return newGCM(key).Seal(out, nonce, plaintext, nil)
}

func decryptGCM(key, nonce, ciphertext []byte) ([]byte, error) {
	return newGCM(key).Open(nil, nonce, ciphertext, nil)
}

func encryptCBC(key, iv, plaintext []byte) []byte {
	out := slices.Concat(iv, plaintext, makePadding(aes.BlockSize-len(plaintext)%aes.BlockSize))
	cipher.NewCBCEncrypter(newAES(key), iv).CryptBlocks(out[len(iv):], out[len(iv):])
	return out
}

func decryptCBC(key, iv, ciphertext []byte) ([]byte, error) {
	if len(ciphertext) == 0 || len(ciphertext)%aes.BlockSize != 0 {
		return nil, fmt.Errorf("ciphertext has %d bytes, expected a positive multiple of %d", len(ciphertext), aes.BlockSize)
	}
	padded := make([]byte, len(ciphertext))
	cipher.NewCBCDecrypter(newAES(key), iv).CryptBlocks(padded, ciphertext)
	n := int(padded[len(padded)-1])
	if n < 1 || n > aes.BlockSize || !bytes.HasSuffix(padded, makePadding(n)) {
		return nil, errors.New("invalid PKCS #7 padding")
	}
	return padded[:len(padded)-n], nil
}

// makePadding returns n bytes of PKCS #7 padding.
func makePadding(n int) []byte {
	return bytes.Repeat([]byte{byte(n)}, n)
}

func newAES(key []byte) cipher.Block {
	return must(aes.NewCipher(key))
}

func newGCM(key []byte) cipher.AEAD {
	return must(cipher.NewGCM(newAES(key)))
}

// must panics if err is not nil. It wraps constructors that fail only on invalid
// sizes, which are constants in this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
