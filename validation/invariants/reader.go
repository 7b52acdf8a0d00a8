package invariants

import (
	"fmt"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish"
)

// ReaderKind returns a kind of actor that seals one object, opens it from the values
// that its gets return, and records a wrong plaintext as a violation.
func (c *Checker) ReaderKind() world.Kind {
	return world.Kind{Key: "agents.reader", Read: func(*setting.Section, *world.Config) world.Actor { return reader{c} }}
}

type reader struct{ checker *Checker }

func (r reader) Start(w *world.World) {
	random := w.Stream("reader", 0)
	plaintext := fmt.Append(nil, "message ", w.Config.Seed)
	cipher := []vanish.Cipher{vanish.AES256GCM, vanish.AES128CBC}[random.IntN(2)]
	object, shares, err := vanish.Seal(random.ChaCha8(), plaintext, vanish.Params{Shares: 3, Threshold: 2, Cipher: cipher})
	r.checker.recordError(err)
	if publisher := w.HonestNode(&random); publisher != nil {
		for _, share := range shares {
			publisher.Put(dht.Key(share.Location), share.Data, dht.LookupOptions{Class: dht.WorkloadTraffic})
		}
	}
	w.NewTimer(func() {
		client := w.HonestNode(&random)
		collector := object.NewCollector(nil)
		for i := 0; client != nil && i < len(shares); i++ {
			client.Get(dht.Key(shares[i].Location), dht.LookupOptions{Class: dht.ProbeTraffic, OnValue: func(v *dht.Value) bool {
				collector.AddShare(i, v.Data)
				opened, err := collector.Open()
				r.checker.recordError(checkOpened(plaintext, opened, err))
				return false
			}})
		}
	}).Set(w.Config.Duration / 4)
}
