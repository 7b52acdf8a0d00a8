package experiment

import (
	"bytes"
	"errors"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/vanish"
)

func getInitialBatch(w *world.World) *batch {
	e, _ := findActor[*experiment](&w.Config)
	return e.initialBatch
}

// CountDecryptable is the reference implementation of the census for scenarios whose
// malicious nodes serve nothing: it decrypts each object from the honest stores.
func CountDecryptable(w *world.World) (count int) {
	values := map[dht.Key][]*dht.Value{}
	for node := range w.HonestNodes {
		for v := range node.Values() {
			values[v.Key] = append(values[v.Key], v)
		}
	}
	for _, o := range getInitialBatch(w).objects {
		collector := o.sealed.NewCollector(&getInitialBatch(w).credentials)
		for i, key := range o.Keys {
			for _, v := range values[key] {
				collector.AddShare(i, v.Data)
			}
		}
		if plaintext, err := collector.Open(); err == nil && bytes.Equal(plaintext, o.plaintext) {
			count++
		}
	}
	return count
}

// OpenCounts counts the values that clients received, and the results of decrypting.
type OpenCounts struct {
	Forged         int // values that differ from the published share
	WrongVerdict   int // values on which the MAC and that comparison disagree
	Correct        int
	WrongPlaintext int
	Damaged        int
}

// StartOpeningAll gets every object, verifies each value's MAC, and tries to decrypt
// after each value. The result is updated while the world runs.
func StartOpeningAll(w *world.World) *OpenCounts {
	counts := &OpenCounts{}
	random := w.Stream("test", 0)
	for _, o := range getInitialBatch(w).objects {
		client := w.HonestNode(&random)
		collector := o.sealed.NewCollector(&getInitialBatch(w).credentials)
		for i, key := range o.Keys {
			client.Get(key, dht.LookupOptions{OnValue: func(v *dht.Value) bool {
				authentic := bytes.Equal(v.Data, o.shares[i].data)
				if !authentic {
					counts.Forged++
				}
				if collector.AddShare(i, v.Data) != authentic {
					counts.WrongVerdict++
				}
				switch plaintext, err := collector.Open(); {
				case errors.Is(err, vanish.ErrDamaged):
					counts.Damaged++
				case err == nil && bytes.Equal(plaintext, o.plaintext):
					counts.Correct++
				case err == nil:
					counts.WrongPlaintext++
				}
				return false
			}})
		}
	}
	return counts
}
