package explain

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Timestamp is a simulated time. It is encoded in JSON as seconds, or as null for
// [sim.Never].
type Timestamp time.Duration

// MarshalJSON implements json.Marshaler.
func (m Timestamp) MarshalJSON() ([]byte, error) {
	if time.Duration(m) == sim.Never {
		return []byte("null"), nil
	}
	return []byte(metric.Format(time.Duration(m).Seconds())), nil
}

func (m Timestamp) String() string {
	d := time.Duration(m)
	if d != sim.Never && d.Abs() >= time.Minute {
		d = d.Truncate(time.Second)
	} else if d != sim.Never {
		d = d.Truncate(time.Millisecond)
	}
	return setting.FormatDuration(d)
}

// An Identity is a host with one of its node IDs.
type Identity struct {
	Node      int    `json:"node"` // the host index, as in --node
	ID        string `json:"id"`
	Malicious bool   `json:"hostile"`
}

func (p Identity) String() string { return fmt.Sprintf("node %d (%s)", p.Node, p.ID) }

func formatKey(key dht.Key) string { return hex.EncodeToString(key[:]) }
