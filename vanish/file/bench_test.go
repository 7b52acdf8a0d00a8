package file

import (
	"bytes"
	"io"
	"testing"
	"time"

	"filippo.io/age"
)

// BenchmarkAgainstAge compares the throughput on 30 nodes with that of age with a native key.
func BenchmarkAgainstAge(b *testing.B) {
	n := startNetwork(b, 30, time.Hour)
	options := SealOptions{Shares: 10, Threshold: 7}
	identity := must(age.GenerateHybridIdentity())
	plaintext := generateRandomBytes(256 << 20)
	sealed, _ := n.mustSeal(plaintext, options)
	var encrypted bytes.Buffer
	if err := encryptFile(&encrypted, bytes.NewReader(plaintext), identity.Recipient()); err != nil {
		b.Fatal(err)
	}
	runCase := func(name string, operation func() error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(plaintext)))
			for b.Loop() {
				if err := operation(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	runCase("age-encrypt", func() error { return encryptFile(io.Discard, bytes.NewReader(plaintext), identity.Recipient()) })
	runCase("seal", func() error {
		_, err := Seal(b.Context(), io.Discard, bytes.NewReader(plaintext), n.Network, options)
		return err
	})
	runCase("age-decrypt", func() error {
		_, err := io.Copy(io.Discard, must(age.Decrypt(bytes.NewReader(encrypted.Bytes()), identity)))
		return err
	})
	runCase("open", func() error { return Open(b.Context(), io.Discard, bytes.NewReader(sealed), n.Network) })
	runCase("verify-and-open", func() error {
		return VerifyAndOpen(b.Context(), io.Discard, io.NewSectionReader(bytes.NewReader(sealed), 0, int64(len(sealed))), n.Network)
	})
}
