package ibe

import (
	"crypto/rand"
	"slices"
	"testing"
)

func TestDecrypt_RejectsModifiedCiphertextAndOtherAuthority(t *testing.T) {
	authority, _ := NewAuthority(rand.Reader)
	other, _ := NewAuthority(rand.Reader)
	ciphertext, err := authority.NewIdentity("name").Encrypt(make([]byte, 32))
	key := authority.ExtractKey("name")
	if _, decryptErr := key.Decrypt(ciphertext); err != nil || decryptErr != nil || len(ciphertext) != CiphertextSize(32) {
		t.Fatalf("the ciphertext has %d bytes; the errors are %v and %v", len(ciphertext), err, decryptErr)
	}
	if _, err := other.ExtractKey("name").Decrypt(ciphertext); err == nil {
		t.Error("the key of another authority decrypted the message")
	}
	for offset := 0; offset < len(ciphertext); offset += 7 {
		modified := slices.Clone(ciphertext)
		modified[offset] ^= 1
		for _, invalid := range [][]byte{modified, ciphertext[:offset]} {
			if _, err := key.Decrypt(invalid); err == nil {
				t.Errorf("a ciphertext that was modified or truncated at offset %d was decrypted", offset)
			}
		}
	}
}
