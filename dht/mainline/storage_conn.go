package mainline

import (
	"crypto/rand"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
	"golang.org/x/time/rate"
)

// maxPacketSize exceeds the size of every valid message.
const maxPacketSize = 2048

// A storageConn implements a node's storage between its socket and anacrolix/dht. It
// handles puts before the library reads them, and replies to gets instead of it. So a
// value exists only in buffers that are overwritten after use.
type storageConn struct {
	net.PacketConn
	config  Config
	store   *itemStore
	secret  tokenSecret
	limiter peerLimiter // used only by ReadFrom, which the library calls from one goroutine

	acceptedCount, notAllowedCount, rateLimitedCount, malformedCount atomic.Uint64 // packets
	storedCount, rejectedCount                                       atomic.Uint64 // puts
}

func newStorageConn(c Config) *storageConn {
	s := &storageConn{
		PacketConn: c.Conn,
		config:     c,
		store:      newItemStore(c.MaxItems),
		limiter:    peerLimiter{packetRate: c.PeerPacketRate, buckets: map[netip.Addr]*rate.Limiter{}},
	}
	_, _ = rand.Read(s.secret[:]) // it never fails
	return s
}

// ReadFrom returns the next packet that the library must handle. It overwrites each
// packet that it drops or handles itself.
func (s *storageConn) ReadFrom(buffer []byte) (int, net.Addr, error) {
	for {
		size, from, err := s.PacketConn.ReadFrom(buffer)
		if err != nil {
			return 0, from, err
		}
		if message := s.filterPacket(buffer[:size], toAddrPort(from).Addr()); message != nil && !s.handleQuery(message, from) {
			return size, from, nil
		}
		clear(buffer[:size])
	}
}

// filterPacket returns the message in packet, or nil if it must be dropped.
func (s *storageConn) filterPacket(packet []byte, from netip.Addr) rawValue {
	if !s.config.Allow.Contains(from) {
		s.notAllowedCount.Add(1)
		return nil
	}
	if !s.limiter.allowPacket(from, time.Now()) {
		s.rateLimitedCount.Add(1)
		return nil
	}
	message := parseValue(packet)
	if len(packet) > maxPacketSize || message.findField("y") == nil {
		s.malformedCount.Add(1)
		return nil
	}
	s.acceptedCount.Add(1)
	return message
}

// handleQuery replies to message and returns true, unless the library must read it to
// update its routing table.
func (s *storageConn) handleQuery(message rawValue, from net.Addr) bool {
	if string(message.findField("y").asBytes()) != krpc.YQuery {
		return false
	}
	var payload bencode.Bytes
	var queryErr *krpc.Error
	switch method := message.findField("q").asBytes(); string(method) {
	case "ping", "find_node", "get", "get_peers", "announce_peer":
		return false
	case "put", ttlPutMethod:
		payload, queryErr = s.handlePut(message.findField("a"), string(method) == ttlPutMethod, toAddrPort(from).Addr())
	case ttlLimitsMethod:
		payload = bencode.MustMarshal(s.config.TTL)
	default: // the library would allocate a counter for each distinct method name
		queryErr = &krpc.ErrorMethodUnknown
	}
	reply := krpc.Msg{T: string(message.findField("t").asBytes()), Y: krpc.YError, E: queryErr}
	if queryErr == nil {
		reply.Y = krpc.YResponse
		reply.R = &krpc.Return{ID: krpc.ID(s.config.ID), Bep44Return: krpc.Bep44Return{V: payload}}
	}
	_, _ = s.WriteTo(bencode.MustMarshal(reply), from) // equivalent to packet loss if it fails
	return true
}

// Close erases all items and closes the socket.
func (s *storageConn) Close() error {
	s.store.closeStore()
	return s.PacketConn.Close()
}
