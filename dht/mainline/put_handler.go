package mainline

import (
	"crypto/ed25519"
	"crypto/sha1"
	"fmt"
	"net/netip"
	"time"

	"github.com/anacrolix/dht/v2/bep44"
	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
)

// The limits of BEP 44.
const (
	maxEncodedValueSize = 1000
	maxSaltSize         = 64
)

// handlePut handles the arguments of a put, or of a ttl_put if hasTTL is true. It
// returns the field v of the reply, or an error reply.
func (s *storageConn) handlePut(arguments rawValue, hasTTL bool, from netip.Addr) (bencode.Bytes, *krpc.Error) {
	var ttl time.Duration
	var putErr *krpc.Error
	callAndScrubStack(func() { ttl, putErr = s.validateAndStore(arguments, hasTTL, from) })
	if putErr != nil {
		s.rejectedCount.Add(1)
		return nil, putErr
	}
	s.storedCount.Add(1)
	if !hasTTL {
		return nil, nil
	}
	return bencode.MustMarshal(ttlPayload{TTL: ttl}), nil
}

// validateAndStore returns the remaining TTL of the stored item, or an error reply.
func (s *storageConn) validateAndStore(arguments rawValue, hasTTL bool, from netip.Addr) (time.Duration, *krpc.Error) {
	if !s.secret.verifyToken(arguments.findField("token").asBytes(), from, time.Now()) {
		return 0, newProtocolError("invalid or expired token")
	}
	incoming := item{value: arguments.findField("v")}
	ttl := s.config.TTL.Default
	if hasTTL {
		nanoseconds, _ := incoming.value.findField("ttl").asInt()
		ttl = time.Duration(nanoseconds)
		if ttl <= 0 || ttl > s.config.TTL.Max {
			return 0, newProtocolError(fmt.Sprintf("ttl is %v, expected above 0 and at most %v", ttl, s.config.TTL.Max))
		}
		incoming.value = incoming.value.findField("value")
	}
	target, putErr := verifyItem(&incoming, arguments)
	if putErr != nil {
		return 0, putErr
	}
	cas, _ := arguments.findField("cas").asInt()
	return s.store.putItem(target, &incoming, cas, ttl)
}

// verifyItem validates incoming.value, reads the other fields of incoming from
// arguments, and returns its target. It verifies the signature of a mutable item.
func verifyItem(incoming *item, arguments rawValue) (ID, *krpc.Error) {
	publicKey := arguments.findField("k").asBytes()
	signature := arguments.findField("sig").asBytes()
	salt := arguments.findField("salt").asBytes()
	sequence, hasSequence := arguments.findField("seq").asInt()
	switch {
	case incoming.value == nil:
		return ID{}, newProtocolError("the value is missing")
	case len(incoming.value) > maxEncodedValueSize:
		return ID{}, &bep44.ErrValueFieldTooBig
	case publicKey == nil:
		return sha1.Sum(incoming.value), nil
	case len(salt) > maxSaltSize:
		return ID{}, &bep44.ErrSaltFieldTooBig
	case !hasSequence || len(publicKey) != ed25519.PublicKeySize || len(signature) != ed25519.SignatureSize:
		return ID{}, newProtocolError("a mutable item needs seq, a 32-byte k and a 64-byte sig")
	}
	// bep44.Verify builds the same message, but does not overwrite it.
	var prefix []byte
	if len(salt) > 0 {
		prefix = fmt.Appendf(prefix, "4:salt%d:%s", len(salt), salt)
	}
	message := concatBytewise(fmt.Appendf(prefix, "3:seqi%de1:v", sequence), incoming.value)
	defer clear(message)
	if !ed25519.Verify(publicKey, message, signature) {
		return ID{}, &bep44.ErrInvalidSignature
	}
	copy(incoming.publicKey[:], publicKey)
	copy(incoming.signature[:], signature)
	incoming.sequence = sequence
	return bep44.MakeMutableTarget(incoming.publicKey, salt), nil
}

func newProtocolError(message string) *krpc.Error {
	return &krpc.Error{Code: krpc.ErrorCodeProtocolError, Msg: message}
}
