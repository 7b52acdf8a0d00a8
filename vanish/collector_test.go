package vanish

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"
)

// flipBit returns a copy of b with one bit changed.
func flipBit(b []byte, bit int) []byte {
	b = slices.Clone(b)
	b[bit/8] ^= 1 << (bit % 8)
	return b
}

func TestAddShare_RejectsForgedTruncatedAndMisplacedShares(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		random := newSeededRandom()
		random.Uint64()
		_, others := mustSeal(t, random, message, Params{Shares: 10, Threshold: 7, Cipher: object.Cipher})
		c := collectShares(object, shares[:6])
		assertRejected := func(reason string, index int, data []byte) {
			if c.AddShare(index, data) {
				t.Fatalf("accepted at %d: %s", index, reason)
			}
		}
		for i, share := range shares { // both held and missing ones
			for bit := range 8 * len(share.Data) {
				assertRejected("a changed bit", i, flipBit(share.Data, bit))
			}
			for size := range share.Data {
				assertRejected("truncated", i, share.Data[:size])
			}
			assertRejected("too long", i, append(share.Data, 0))
			assertRejected("of another object", i, others[i].Data)
			for index := -300; index < 300; index++ {
				if index != i {
					assertRejected("misplaced", index, share.Data)
				}
			}
		}
		assertOpenError(t, c, ErrTooFewShares)
		c.AddShare(9, shares[9].Data)
		assertPlaintext(t, c, message)
	})
}

// Under CBC one wrong key in 256 gives valid padding, so the test needs many forgeries.
func TestOpen_NeverReturnsWrongPlaintext(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		assertOpenError(t, collectShares(object, shares[:6]), ErrTooFewShares)

		mac := newShareMAC(object.deriveBytes(macLabel, macKeySize)) // as any holder of L can
		random := newSeededRandom()
		value := make([]byte, object.KeySize)
		for range 3000 {
			_, _ = random.Read(value) // ChaCha8 never fails
			c := collectShares(object, shares[:6])
			if !c.AddShare(6, mac.appendShare(nil, 6, value)) {
				t.Fatal("the forgery was rejected by the MAC")
			}
			assertOpenError(t, c, ErrDamaged)
		}
	})
}

func TestAddShare_CountsDuplicatesOnce(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		c := collectShares(object, shares[:6])
		for range 20 {
			if !c.AddShare(3, shares[3].Data) {
				t.Fatal("a replica was rejected")
			}
		}
		if c.ShareCount() != 6 || c.HasThreshold() {
			t.Errorf("found %d, has threshold %t", c.ShareCount(), c.HasThreshold())
		}
		assertOpenError(t, c, ErrTooFewShares)
	})
}

func TestReset_RemovesShares(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		c := collectShares(object, shares)
		assertPlaintext(t, c, message)
		c.Reset()
		for i := 9; i >= 3; i-- {
			assertOpenError(t, c, ErrTooFewShares)
			c.AddShare(i, shares[i].Data)
		}
		assertPlaintext(t, c, message)
	})
}

func TestKeyCollector_CopiesInputsAndOutputs(t *testing.T) {
	key := bytes.Repeat([]byte{7}, maxKeySize)
	ticket, shares, err := SplitKey(newSeededRandom(), key, 3, 2)
	if err != nil {
		t.Fatal(err)
	}
	c := ticket.NewKeyCollector()
	for i, share := range shares {
		c.AddShare(i, share.Data)
		clear(share.Data)
	}
	for range 2 {
		actual, err := c.RecoverKey()
		if err != nil || !bytes.Equal(actual, key) {
			t.Fatalf("actual %x, %v", actual, err)
		}
		clear(actual)
	}
}

func TestRecoverShares_ReturnsOriginalShares(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		c := object.NewCollector(nil)
		for i := 3; i < len(shares); i++ {
			if _, err := c.RecoverShares(); !errors.Is(err, ErrTooFewShares) {
				t.Fatalf("with %d shares the error is %v", i-3, err)
			}
			c.AddShare(i, shares[i].Data)
		}
		if actual := must(c.RecoverShares()); !reflect.DeepEqual(actual, shares) {
			t.Errorf("recovered %x, expected %x", actual, shares)
		}
	})
}

func TestAddShare_DoesNotAllocate(t *testing.T) {
	forEachCipher(t, func(t *testing.T, object *Object, shares []Share) {
		c := object.NewCollector(nil)
		allocations := testing.AllocsPerRun(10, func() {
			c.Reset()
			for i, share := range shares {
				c.AddShare(i, share.Data)
				c.AddShare(i, shares[0].Data)
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}
