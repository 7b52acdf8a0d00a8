package vanish

import (
	"fmt"
	"slices"
)

// A Scheme determines what is stored in the DHT. The zero value means [Plain].
type Scheme string

const (
	// Plain is the original Vanish: unencrypted shares of the key.
	Plain Scheme = "vanish"
	// SafeVanish pads each share to a random length, and encrypts it to the
	// recipient's public key.
	SafeVanish Scheme = "safevanish"
	// SSDD removes a prefix of the ciphertext, without which the remainder cannot
	// be decrypted, and shares it together with the key.
	SSDD Scheme = "ssdd"
	// ISS is SSDD with the key encrypted to the recipient's identity.
	ISS Scheme = "iss"
	// FullPP is ISS with the key also encrypted to a release time.
	FullPP Scheme = "fullpp"
)

// ListSchemes returns all schemes, the default first.
func ListSchemes() []Scheme { return []Scheme{Plain, SafeVanish, SSDD, ISS, FullPP} }

// HasRecipient reports whether decryption requires the recipient's private key.
func (s Scheme) HasRecipient() bool { return s == SafeVanish || s.usesIdentity() }

func (s Scheme) usesIdentity() bool { return s == ISS || s == FullPP }

func (s Scheme) extractsCiphertext() bool { return s == SSDD || s.usesIdentity() }

func (s Scheme) validateScheme() error {
	if s != "" && !slices.Contains(ListSchemes(), s) {
		return fmt.Errorf("scheme is %q, must be one of %v", s, ListSchemes())
	}
	return nil
}
