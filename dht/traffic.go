package dht

// A TrafficClass is the purpose for which a message is counted.
type TrafficClass uint8

// The traffic classes.
const (
	MaintenanceTraffic TrafficClass = iota // joins, refreshes, pings and replication
	WorkloadTraffic                        // the operations of users
	ProbeTraffic                           // gets that measure availability
	AttackerTraffic                        // what malicious nodes send beyond the protocol
	TrafficClassCount
)

// String returns the name of the class in metrics and traces.
func (c TrafficClass) String() string {
	return [TrafficClassCount]string{"upkeep", "workload", "probes", "attackers"}[c]
}

// Traffic counts the messages sent, whether or not they were delivered.
type Traffic struct {
	Messages [TrafficClassCount][RPCCount]uint64
	Bytes    [TrafficClassCount]uint64
}

func (t *Traffic) addMessage(p *packet, byteCount int) {
	class := p.class % TrafficClassCount
	t.Messages[class][p.rpc]++
	t.Bytes[class] += uint64(byteCount)
}
