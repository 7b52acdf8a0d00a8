package mainline

import (
	"bytes"
	"crypto/subtle"
	"net"
	"slices"
	"time"

	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
)

// answerLookup replies to a find_node or get with the K closest of contacts and, for a
// get, with a token and the stored item.
//
// The library's own reply omits the buckets that are deeper than the target's, and
// contacts that have only sent queries. In a small or new network, lookups from two
// bootstrap nodes would then end at different nodes.
func (s *storageConn) answerLookup(request *krpc.Msg, from net.Addr, contacts []krpc.NodeInfo) {
	target := ID(request.A.Target)
	contacts = slices.DeleteFunc(contacts, func(c krpc.NodeInfo) bool { return c.ID == request.A.ID })
	slices.SortFunc(contacts, func(a, b krpc.NodeInfo) int { return compareDistances(ID(a.ID), ID(b.ID), target) })
	reply := krpc.Msg{T: request.T, Y: krpc.YResponse, R: &krpc.Return{ID: krpc.ID(s.config.ID), Nodes: contacts[:min(K, len(contacts))]}}
	var packet []byte
	if request.Q == "get" {
		reply.R.Token = new(string(s.secret.issueToken(toAddrPort(from).Addr(), time.Now())))
		s.store.visitItem(target, func(stored *item) { packet = encodeReplyWithItem(&reply, stored) })
	}
	if packet == nil {
		packet = bencode.MustMarshal(reply)
	}
	_, _ = s.WriteTo(packet, from) // equivalent to packet loss if it fails
	clear(packet)
}

// compareDistances compares the XOR distances of a and b from target.
func compareDistances(a, b, target ID) int {
	subtle.XORBytes(a[:], a[:], target[:])
	subtle.XORBytes(b[:], b[:], target[:])
	return bytes.Compare(a[:], b[:])
}

// encodeReplyWithItem encodes reply with the fields of stored. The value replaces a
// placeholder after encoding, so the result is its only new copy.
func encodeReplyWithItem(reply *krpc.Msg, stored *item) []byte {
	reply.R.Bep44Return = krpc.Bep44Return{V: bencode.Bytes("0:"), K: stored.publicKey, Sig: stored.signature, Seq: &stored.sequence}
	encoded := bencode.MustMarshal(reply)
	placeholder := rawValue(encoded).findField("r").findField("v")
	offset := cap(encoded) - cap(placeholder)
	return concatBytewise(encoded[:offset], stored.value, encoded[offset+len(placeholder):])
}
