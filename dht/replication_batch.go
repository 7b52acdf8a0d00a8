package dht

// A replicationBatch sends values to one node. It requests a token if the profile
// needs one, and then sends the values in as few Stores as fit.
type replicationBatch struct {
	sender    *Node
	recipient ID
	inFlight  int32
	values    []*Value
	// dataLength is the length of the Data of every value, or -1 if they differ. It
	// saves a cache miss for each value.
	dataLength int
	next       *replicationBatch // starts when this one is complete
}

func (b *replicationBatch) startBatch() {
	if !b.sender.net.profile.Replication.NeedsToken {
		b.sendStores()
		return
	}
	b.inFlight++
	b.sender.sendRequest(b.sender.newRequest(Token, MaintenanceTraffic, b), b.recipient)
}

// sendStores splits the values into packets of at most WireSizes.MaxPacket, and sends them.
func (b *replicationBatch) sendStores() {
	p := &b.sender.net.profile
	headerBytes := p.Wire.Request[Store]
	overhead := p.getStoredValueOverhead()
	first := 0
	packetBytes := headerBytes
	for i, v := range b.values {
		valueBytes := overhead + b.dataLength
		if b.dataLength < 0 {
			valueBytes = overhead + len(v.Data)
		}
		if packetBytes+valueBytes > p.Wire.MaxPacket && i > first {
			b.sendStore(b.values[first:i], packetBytes)
			first = i
			packetBytes = headerBytes
		}
		packetBytes += valueBytes
	}
	b.sendStore(b.values[first:], packetBytes)
}

func (b *replicationBatch) sendStore(values []*Value, payloadBytes int) {
	pkt := b.sender.newRequest(Store, MaintenanceTraffic, b)
	b.sender.net.packets.setValues(pkt, values)
	b.inFlight++
	b.sender.transmitRequest(pkt, b.recipient, payloadBytes, b.sender.net.profile.StoreTimeout)
}

func (b *replicationBatch) handleReply(pkt *packet) {
	if pkt.rpc == Token {
		b.sendStores()
	}
	b.completeRequest()
}

func (b *replicationBatch) handleTimeout(*packet) { b.completeRequest() }

func (b *replicationBatch) handleOrphaned(*packet) {
	for ; b.next != nil; b.next = b.next.next {
		b.sender.net.replicator.batchPool.put(b.next)
	}
	b.completeRequest()
}

// completeRequest releases the batch and starts the next one once no request is in flight.
func (b *replicationBatch) completeRequest() {
	if b.inFlight--; b.inFlight > 0 {
		return
	}
	if b.next != nil {
		b.next.startBatch()
	}
	b.sender.net.replicator.batchPool.put(b)
}
