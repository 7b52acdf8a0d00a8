package vanish

import (
	"fmt"
	"testing"
)

func forEachSetting(b *testing.B, bench func(b *testing.B, p Params, object *Object, shares []Share)) {
	for _, p := range []Params{{Shares: 10, Threshold: 7, Cipher: AES256GCM}, {Shares: 10, Threshold: 7, Cipher: AES128CBC}, {Shares: 50, Threshold: 45, Cipher: AES256GCM}} {
		b.Run(fmt.Sprintf("%d-of-%d/%s", p.Threshold, p.Shares, p.Cipher), func(b *testing.B) {
			b.ReportAllocs()
			object, shares := mustSeal(b, newSeededRandom(), message, p)
			bench(b, p, object, shares)
		})
	}
}

func BenchmarkSeal(b *testing.B) {
	forEachSetting(b, func(b *testing.B, p Params, _ *Object, _ []Share) {
		random := newSeededRandom()
		for b.Loop() {
			if _, _, err := Seal(random, []byte(message), p); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkNewCollector(b *testing.B) {
	forEachSetting(b, func(b *testing.B, _ Params, object *Object, _ []Share) {
		for b.Loop() {
			object.NewCollector(nil)
		}
	})
}

func BenchmarkAddShare(b *testing.B) {
	forEachSetting(b, func(b *testing.B, _ Params, object *Object, shares []Share) {
		c := object.NewCollector(nil)
		for b.Loop() {
			if c.ShareCount() == len(shares) {
				c.Reset()
			}
			if i := c.ShareCount(); !c.AddShare(i, shares[i].Data) {
				b.Fatal("a share was rejected")
			}
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	forEachSetting(b, func(b *testing.B, _ Params, object *Object, shares []Share) {
		c := collectShares(object, shares)
		for b.Loop() {
			if _, err := c.Open(); err != nil {
				b.Fatal(err)
			}
		}
	})
}
