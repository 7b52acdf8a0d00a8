package vanish

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// A sealedSample is an object with its shares, and the key and the complete ciphertext
// of its message.
type sealedSample struct {
	object          *Object
	shares          []Share
	key, ciphertext []byte
}

func sealSample(t *testing.T, scheme Scheme, cipher Cipher) sealedSample {
	plaintext := strings.Repeat(message, 10)
	// The same random bytes give the same key and ciphertext under every scheme.
	plain, plainShares := mustSeal(t, newSeededRandom(), plaintext, newParams(Plain, cipher))
	s := sealedSample{key: must(collectShares(plain, plainShares).RecoverKey()), ciphertext: plain.Ciphertext}
	s.object, s.shares = mustSeal(t, newSeededRandom(), plaintext, newParams(scheme, cipher))
	return s
}

func (s sealedSample) opensWith(c *Credentials, shares []Share) bool {
	_, err := collectSharesAs(c, s.object, shares).Open()
	return err == nil
}

// leaksToCorrectKey reports whether the key decrypts any part of the message from the
// object alone, at any alignment of the ciphertext.
func (s sealedSample) leaksToCorrectKey() bool {
	suite := must(s.object.Cipher.lookUpSuite())
	for missingCount := range extractSize + 1 {
		padded := slices.Concat(make([]byte, missingCount), s.object.Ciphertext)
		plaintext, _ := suite.decrypt(s.key, padded[:suite.ivSize], padded[suite.ivSize:])
		if bytes.Contains(plaintext, []byte(message)) {
			return true
		}
	}
	return false
}

func (s sealedSample) containsCiphertextBlock() bool {
	for offset := range len(s.ciphertext) - 7 {
		if bytes.Contains(s.object.Ciphertext, s.ciphertext[offset:][:8]) {
			return true
		}
	}
	return false
}

// The first six rows of Table 1 of "Reinforcement Learning Based Data Self-Destruction
// Scheme for Secured Data Management". Package experiment measures the other two. The
// columns are Vanish, SafeVanish, SSDD, ISS and FullPP.
func TestSchemes_HavePropertiesOfTable1(t *testing.T) {
	beforeRelease := &Credentials{RecipientKey: credentials.RecipientKey, IdentityKey: credentials.IdentityKey}
	for _, row := range []struct {
		name, expected string
		hasProperty    func(s sealedSample) bool
	}{
		// The paper has YYYYN, which holds only for an attacker with the recipient's key.
		{"assumes no attack on the object before expiry", "YNYNN", func(s sealedSample) bool { return s.opensWith(nil, s.shares) }},
		{"assumes that, given the recipient's key, before release", "YYYYN", func(s sealedSample) bool { return s.opensWith(beforeRelease, s.shares) }},
		{"the key is encrypted", "NYNYY", func(s sealedSample) bool {
			secret, _ := collectShares(s.object, s.shares).RecoverKey()
			return !bytes.Contains(secret, s.key)
		}},
		{"a part of the ciphertext expires", "NNYYY", func(s sealedSample) bool {
			secret := must(collectSharesAs(credentials, s.object, s.shares).RecoverKey())
			return bytes.HasSuffix(secret, s.ciphertext[:extractSize]) && len(s.object.Ciphertext) == len(s.ciphertext)-extractSize
		}},
		{"the key expires", "YYYYY", func(s sealedSample) bool {
			return s.opensWith(credentials, s.shares[:7]) && !s.opensWith(credentials, s.shares[:6])
		}},
		{"resists cryptanalysis", "NNYYY", func(s sealedSample) bool { return !s.containsCiphertextBlock() }},
		{"resists brute force", "NNYYY", func(s sealedSample) bool { return !s.leaksToCorrectKey() }},
	} {
		for _, cipher := range []Cipher{AES256GCM, AES128CBC} {
			for i, scheme := range ListSchemes() {
				if actual := row.hasProperty(sealSample(t, scheme, cipher)); actual != (row.expected[i] == 'Y') {
					t.Errorf("%s with %s: %q is %t", scheme, cipher, row.name, actual)
				}
			}
		}
	}
}
