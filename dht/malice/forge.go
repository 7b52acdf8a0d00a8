package malice

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// Forge is the attack that returns corrupt values.
var Forge = Behaviour("malice.forge", "Nodes that answer every get with a wrong value: the stored one with a bit flipped, or else a fabricated one.", WithoutConfig(newForgeHooks))

// fabricatedBytes is the size of a Vanish share under the default cipher.
const fabricatedBytes = 48

func newForgeHooks(w *world.World) *dht.Hooks {
	random := w.Stream("forgeries", 0)
	fabricated := make([]byte, fabricatedBytes)
	return &dht.Hooks{
		See: w.Capture,
		Answer: func(n *dht.Node, reply *dht.Message) {
			if reply.RPC != dht.FindValue || reply.Key == (dht.Key{}) {
				return // an obfuscated request does not reveal the key to forge
			}
			for i, genuine := range reply.Values {
				forged := *genuine
				forged.Data = slices.Clone(genuine.Data)
				if len(forged.Data) > 0 {
					forged.Data[random.IntN(len(forged.Data))] ^= 1 << random.IntN(8)
				}
				reply.Values[i] = &forged
			}
			if len(reply.Values) == 0 {
				reply.Contacts = reply.Contacts[:0]
				reply.Values = append(reply.Values, &dht.Value{Key: reply.Key, Publisher: n.ID(), Created: w.Now(), Data: fabricated})
			}
		},
	}
}
