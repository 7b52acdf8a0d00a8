package vanish

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/vanish/ibe"
)

var (
	recipient  = must(NewRecipient(rand.NewChaCha8([32]byte{1})))
	keyCentre  = must(ibe.NewAuthority(rand.NewChaCha8([32]byte{2})))
	timeServer = must(ibe.NewAuthority(rand.NewChaCha8([32]byte{3})))

	credentials = &Credentials{RecipientKey: recipient, IdentityKey: keyCentre.ExtractKey("alice"), ReleaseKey: timeServer.ExtractKey("12:00")}
)

func newParams(scheme Scheme, cipher Cipher) Params {
	p := Params{Shares: 10, Threshold: 7, Cipher: cipher, Scheme: scheme}
	if scheme == SafeVanish {
		p.Recipient = recipient.PublicKey()
	}
	if scheme.usesIdentity() {
		p.Identity = keyCentre.NewIdentity("alice")
	}
	if scheme == FullPP {
		p.ReleaseTime = timeServer.NewIdentity("12:00")
	}
	return p
}

func forEachScheme(t *testing.T, test func(t *testing.T, p Params)) {
	for _, scheme := range ListSchemes() {
		for _, cipher := range []Cipher{AES256GCM, AES128CBC} {
			t.Run(fmt.Sprint(scheme, " ", cipher), func(t *testing.T) { test(t, newParams(scheme, cipher)) })
		}
	}
}

func collectSharesAs(keys *Credentials, object *Object, shares []Share) *Collector {
	c := object.NewCollector(keys)
	for i, share := range shares {
		c.AddShare(i, share.Data)
	}
	return c
}

func TestSchemes_OpenAtThreshold(t *testing.T) {
	forEachScheme(t, func(t *testing.T, p Params) {
		for _, plaintext := range []string{"", message, strings.Repeat(message, 100)} {
			object, shares := mustSeal(t, newSeededRandom(), plaintext, p)
			assertOpenError(t, collectSharesAs(credentials, object, shares[:6]), ErrTooFewShares)
			assertPlaintext(t, collectSharesAs(credentials, object, shares[:7]), plaintext)
		}
	})
}

func TestSchemes_RejectForgedShares(t *testing.T) {
	forEachScheme(t, func(t *testing.T, p Params) {
		random := newSeededRandom()
		object, shares := mustSeal(t, random, message, p)
		_, others := mustSeal(t, random, message, p)
		c := object.NewCollector(credentials)
		for i, share := range shares {
			forgeries := [][]byte{nil, others[i].Data, shares[(i+1)%len(shares)].Data, append(slices.Clone(share.Data), 0)}
			for offset := range share.Data {
				changed := slices.Clone(share.Data)
				changed[offset] ^= 1
				forgeries = append(forgeries, changed, share.Data[:offset])
			}
			if slices.ContainsFunc(forgeries, func(data []byte) bool { return c.AddShare(i, data) }) || !c.AddShare(i, share.Data) {
				t.Fatalf("share %d: a forgery was accepted, or the share rejected", i)
			}
		}
		assertPlaintext(t, c, message)
	})
}

func TestSchemes_FailOnShortRandomRead(t *testing.T) {
	forEachScheme(t, func(t *testing.T, p Params) {
		var consumed bytes.Buffer
		mustSeal(t, io.TeeReader(newSeededRandom(), &consumed), message, p)
		for size := 0; size < consumed.Len(); size += consumed.Len()/8 + 1 {
			if _, _, err := Seal(bytes.NewReader(consumed.Bytes()[:size]), nil, p); err == nil {
				t.Fatalf("sealed with %d of %d random bytes", size, consumed.Len())
			}
		}
	})
}

func TestSafeVanish_RequiresRecipientKey(t *testing.T) {
	object, shares := mustSeal(t, newSeededRandom(), message, newParams(SafeVanish, ""))
	assertOpenError(t, collectShares(object, shares), ErrTooFewShares)
	assertOpenError(t, collectSharesAs(&Credentials{RecipientKey: must(NewRecipient(newSeededRandom()))}, object, shares), ErrTooFewShares)
	for _, object.Sender = range [][]byte{nil, make([]byte, 32)} { // missing, and of low order
		assertOpenError(t, collectSharesAs(credentials, object, shares), ErrDamaged)
	}
}

// The test reimplements the documented construction with the standard library.
func TestSafeVanish_EncryptsPlainShares(t *testing.T) {
	p := newParams(SafeVanish, "")
	p.Shares = MaxShares
	object, shares := mustSeal(t, newSeededRandom(), message, p)
	_, plain := mustSeal(t, newSeededRandom(), message, Params{Shares: p.Shares, Threshold: p.Threshold})
	shared := must(recipient.ECDH(must(ecdh.X25519().NewPublicKey(object.Sender))))
	key := must(hkdf.Key(sha256.New, shared, slices.Concat(object.Sender, p.Recipient.Bytes()), "vanish 1 share envelope", 32))
	gcm := must(cipher.NewGCM(must(aes.NewCipher(key))))
	var sizes []int
	for i, share := range shares {
		padded := must(gcm.Open(nil, []byte{11: byte(i)}, share.Data, nil))
		if !bytes.HasPrefix(padded, plain[i].Data) || bytes.Contains(share.Data, plain[i].Data[:8]) {
			t.Fatalf("share %d is not the plain one, encrypted", i)
		}
		sizes = append(sizes, len(share.Data))
	}
	if slices.Sort(sizes); sizes[0] < 64 || sizes[0] > 80 || slices.Max(sizes) < 496 || slices.Max(sizes) > 512 {
		t.Errorf("shares have %d to %d bytes, expected them spread over 64 to 512", sizes[0], slices.Max(sizes))
	}
}

func TestFullPP_RequiresKeysOfRecipientAndReleaseTime(t *testing.T) {
	object, shares := mustSeal(t, newSeededRandom(), message, newParams(FullPP, ""))
	for name, c := range map[string]*Credentials{
		"no keys":              nil,
		"no release key":       {IdentityKey: credentials.IdentityKey},
		"an earlier time":      {IdentityKey: credentials.IdentityKey, ReleaseKey: timeServer.ExtractKey("11:59")},
		"the key centre alone": {IdentityKey: credentials.IdentityKey, ReleaseKey: keyCentre.ExtractKey("12:00")},
		"another identity":     {IdentityKey: keyCentre.ExtractKey("bob"), ReleaseKey: credentials.ReleaseKey},
	} {
		if plaintext, err := collectSharesAs(c, object, shares).Open(); !errors.Is(err, ErrCredentials) {
			t.Errorf("with %s, Open returned %q, %v", name, plaintext, err)
		}
	}
}

func TestOpen_FailsIfSchemeIsModified(t *testing.T) {
	forEachScheme(t, func(t *testing.T, p Params) {
		object, shares := mustSeal(t, newSeededRandom(), message, p)
		for _, object.Scheme = range append(ListSchemes(), "unknown") {
			if plaintext, err := collectSharesAs(credentials, object, shares).Open(); (err == nil) != (object.Scheme == p.Scheme) {
				t.Errorf("as %s: actual %q, %v", object.Scheme, plaintext, err)
			}
		}
	})
}

func TestSeal_RejectsMismatchedSchemeAndRecipient(t *testing.T) {
	p256 := must(ecdh.P256().NewPrivateKey([]byte{31: 1})).PublicKey()
	for _, p := range []Params{
		{Scheme: "unknown"}, {Scheme: SafeVanish}, {Scheme: SafeVanish, Recipient: p256}, {Recipient: recipient.PublicKey()},
		{Scheme: ISS}, {Scheme: FullPP, Identity: keyCentre.NewIdentity("alice")}, {Identity: keyCentre.NewIdentity("alice")},
	} {
		p.Shares = 3
		p.Threshold = 2
		if _, _, err := Seal(newSeededRandom(), nil, p); err == nil {
			t.Errorf("sealed with %+v", p)
		}
	}
}
