package dht

import (
	"testing"
	"time"
)

func TestGet_WaitsForQuorumOfEqualCopies(t *testing.T) {
	for _, profile := range []Profile{Kademlia(), Vuze2009(), Mainline()} {
		for _, quorum := range []int{1, 2, 5} {
			profile.Quorum = quorum
			net, client := newNetWithValue(t, profile)
			closest := net.findClosest(testKey.ID(), 2)
			net.NodeByID(closest[0]).Attach(&Hooks{Answer: func(_ *Node, m *Message) {
				m.Values = []*Value{{Key: testKey, Data: []byte("forged")}}
			}})
			copyCount := 0
			net.Observe(func(e Event) {
				if m := e.Message; e.Kind == Replied && m.RPC == FindValue && len(m.Values) > 0 && m.To != closest[0] {
					copyCount++
				}
			})
			acceptedCount := 0
			countAtEnd := 0
			client.Get(testKey, LookupOptions{
				OnValue: func(v *Value) bool {
					if string(v.Data) == "share" {
						acceptedCount++
					}
					return acceptedCount > 0
				},
				OnDone: func(*Lookup) { countAtEnd = copyCount },
			})
			net.runFor(time.Minute)
			if countAtEnd != quorum || acceptedCount != 1 {
				t.Errorf("%s, quorum %d: the get ended after %d copies, and OnValue accepted %d", profile.Name, quorum, countAtEnd, acceptedCount)
			}
		}
	}
}
