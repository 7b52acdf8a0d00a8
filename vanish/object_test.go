package vanish

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

const message = "burn after reading"

func newSeededRandom() *rand.ChaCha8 {
	return rand.NewChaCha8([32]byte{})
}

func mustSeal(t testing.TB, random io.Reader, plaintext string, p Params) (*Object, []Share) {
	t.Helper()
	object, shares, err := Seal(random, []byte(plaintext), p)
	if err != nil {
		t.Fatal(err)
	}
	return object, shares
}

// collectShares returns a collector that contains the given shares.
func collectShares(object *Object, shares []Share) *Collector {
	c := object.NewCollector(nil)
	for i, share := range shares {
		c.AddShare(i, share.Data)
	}
	return c
}

// forEachCipher runs test on a 7-of-10 object under each cipher.
func forEachCipher(t *testing.T, test func(t *testing.T, object *Object, shares []Share)) {
	for _, cipher := range []Cipher{AES256GCM, AES128CBC} {
		t.Run(string(cipher), func(t *testing.T) {
			object, shares := mustSeal(t, newSeededRandom(), message, Params{Shares: 10, Threshold: 7, Cipher: cipher})
			test(t, object, shares)
		})
	}
}

func assertPlaintext(t *testing.T, c *Collector, expected string) {
	t.Helper()
	if actual, err := c.Open(); err != nil || string(actual) != expected || !c.HasThreshold() {
		t.Fatalf("actual %q, %v, has threshold %t; expected %q", actual, err, c.HasThreshold(), expected)
	}
}

func assertOpenError(t *testing.T, c *Collector, expected error) {
	t.Helper()
	actual, err := c.Open()
	if actual != nil || !errors.Is(err, expected) || errors.Is(err, ErrDamaged) == errors.Is(err, ErrTooFewShares) {
		t.Fatalf("actual %q, %v; expected only the error %q", actual, err, expected)
	}
}

func TestOpen_RequiresExactlyThresholdShares(t *testing.T) {
	random := newSeededRandom()
	sampler := rand.New(random)
	params := []Params{{Shares: 1, Threshold: 1, Cipher: ""}, {Shares: MaxShares, Threshold: 1, Cipher: ""}, {Shares: MaxShares, Threshold: MaxShares, Cipher: AES128CBC}}
	for i := range 200 {
		n := 1 + sampler.IntN(60)
		params = append(params, Params{Shares: n, Threshold: 1 + sampler.IntN(n), Cipher: []Cipher{AES256GCM, AES128CBC}[i%2]})
	}
	used := map[Location]bool{}
	for i, p := range params {
		plaintext := strings.Repeat("\x01", i/2) // looks like padding
		object, shares := mustSeal(t, random, plaintext, p)
		locations := object.Locations()
		c := object.NewCollector(nil)
		for found, index := range sampler.Perm(p.Shares) {
			if found < p.Threshold {
				assertOpenError(t, c, ErrTooFewShares)
			}
			share := shares[index]
			if share.Location != locations[index] || used[share.Location] {
				t.Fatalf("%+v: location %d is wrong or repeated", p, index)
			}
			used[share.Location] = true
			if !c.AddShare(index, share.Data) || c.ShareCount() != found+1 || c.HasThreshold() != (found+1 >= p.Threshold) {
				t.Fatalf("%+v: after %d shares, found %d, has threshold %t", p, found+1, c.ShareCount(), c.HasThreshold())
			}
		}
		assertPlaintext(t, c, plaintext)
	}
}

// The expected values were computed from the package documentation with Python's
// cryptography library, for a reader that yields the bytes 0, 1, 2 and so on.
func TestSeal_MatchesIndependentTestVectors(t *testing.T) {
	counting := make([]byte, 256)
	for i := range counting {
		counting[i] = byte(i)
	}
	for _, c := range []struct {
		cipher                                      Cipher
		ciphertext, digest, lastLocation, lastShare string
	}{
		{
			cipher:       AES256GCM,
			ciphertext:   "202122232425262728292a2bb04fd41e4cf97c7a7f0e62bca4799090be2edf543c6536d25090be56c93a7ae07430",
			digest:       "4a16a02d0ff9d540c716ec2880e98dacdc56cb408a8001af3488223ac7bd2ff3",
			lastLocation: "cb088ce5aac97bfd78e392a9fa1f6747142b7b25",
			lastShare:    "d4d6d0d2f4f6f0f2f4f6f0f2e4e6e0e2f4f6f0f2b4b6b0b2b4b6b0b2a4a6a0a233b5317322e1276b8d9cfc88389423ae",
		},
		{
			cipher:       AES128CBC,
			ciphertext:   "101112131415161718191a1b1c1d1e1f7d1def9cdbe55866a68aa62c2ada6bafeb6e8ac6d06f6ef976d614066e5ee08b",
			digest:       "c434081d9f89854ea88bd5f22e59c593df726ffb60cd04bf30296134ca7e2101",
			lastLocation: "5aa10c8be8897af5455ef9f3351b109aaf09397d",
			lastShare:    "c0c2c4c6c8caccced0d2d4d6d8dadcdea7b4f3142fbcc22c82cf1c8e9461a385",
		},
	} {
		object, shares := mustSeal(t, bytes.NewReader(counting), message, Params{Shares: 3, Threshold: 2, Cipher: c.cipher})
		compare := func(name string, actual []byte, expected string) {
			if hex.EncodeToString(actual) != expected {
				t.Errorf("%s: %s is %x, expected %s", c.cipher, name, actual, expected)
			}
		}
		compare("ciphertext", object.Ciphertext, c.ciphertext)
		compare("digest", object.KeyDigest[:], c.digest)
		compare("location", shares[2].Location[:], c.lastLocation)
		compare("share", shares[2].Data, c.lastShare)
	}
}

func TestDefaultCipher_DetectsEveryBitFlip(t *testing.T) {
	object, shares := mustSeal(t, newSeededRandom(), message, Params{Shares: 3, Threshold: 2})
	if object.Cipher != AES256GCM {
		t.Errorf("the default cipher is %q", object.Cipher)
	}
	for bit := range 8 * len(object.Ciphertext) {
		changed := *object
		changed.Ciphertext = flipBit(object.Ciphertext, bit)
		assertOpenError(t, collectShares(&changed, shares), ErrDamaged)
	}
}

func TestOpen_ReportsDamagedObjects(t *testing.T) {
	damages := map[string]func(*Object){
		"zero value":        func(o *Object) { *o = Object{} },
		"negative shares":   func(o *Object) { o.Shares = -1 },
		"too many shares":   func(o *Object) { o.Shares = 1 << 30 },
		"no threshold":      func(o *Object) { o.Threshold = 0 },
		"lowered threshold": func(o *Object) { o.Threshold-- },
		"huge key":          func(o *Object) { o.KeySize = 1 << 30 },
		"changed digest":    func(o *Object) { o.KeyDigest[31]++ },
		"unknown cipher":    func(o *Object) { o.Cipher = "rot13" },
		"the other cipher":  func(o *Object) { o.Cipher = map[Cipher]Cipher{AES256GCM: AES128CBC}[o.Cipher] },
		"no ciphertext":     func(o *Object) { o.Ciphertext = nil },
		"only a block":      func(o *Object) { o.Ciphertext = o.Ciphertext[:16] },
		"a byte missing":    func(o *Object) { o.Ciphertext = o.Ciphertext[1:] },
		"a block missing":   func(o *Object) { o.Ciphertext = o.Ciphertext[:32] },
		"uneven padding":    func(o *Object) { o.Ciphertext = flipBit(o.Ciphertext, 8*30) },
	}
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		for name, damage := range damages {
			t.Run(name, func(t *testing.T) {
				changed := *object
				damage(&changed)
				assertOpenError(t, collectShares(&changed, shares), ErrDamaged)
				if changed.Validate() != nil && (changed.Locations() != nil || changed.NewCollector(nil).HasThreshold()) {
					t.Error("an invalid object has locations, or enough shares")
				}
			})
		}
	})
}

func TestSeal_RejectsInvalidParams(t *testing.T) {
	for expected, p := range map[string]Params{
		"shares is 0, must be from 1 to 255":   {},
		"shares is 256, must be from 1 to 255": {Shares: 256, Threshold: 7},
		"threshold is 0":                       {Shares: 10, Threshold: 0},
		"threshold is 11":                      {Shares: 10, Threshold: 11},
		`cipher is "des"`:                      {Shares: 10, Threshold: 7, Cipher: "des"},
	} {
		_, _, err := Seal(newSeededRandom(), nil, p)
		for _, err := range []error{err, p.Validate()} {
			if err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%+v: actual %v, expected %q", p, err, expected)
			}
		}
	}
	for _, size := range []int{0, minKeySize - 1, maxKeySize + 1} {
		if _, _, err := SplitKey(newSeededRandom(), make([]byte, size), 3, 2); err == nil {
			t.Errorf("a key of %d bytes was split", size)
		}
	}
}

func TestSeal_FailsOnShortRandomRead(t *testing.T) {
	const needed = 32 + 12 + 32 + 32 // key, nonce, access key, coefficients
	for size := range int64(needed + 1) {
		_, _, err := Seal(io.LimitReader(newSeededRandom(), size), nil, Params{Shares: 3, Threshold: 2})
		if (err == nil) != (size == needed) {
			t.Errorf("%d random bytes: actual %v", size, err)
		}
	}
}
