package mainline

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"time"
)

const (
	tokenSize = 8
	// tokenInterval is the minimum validity of a write token. The maximum is twice that.
	tokenInterval = 5 * time.Minute
)

// A tokenSecret issues BEP 5's write tokens, which prove that the sender of a put
// can receive packets at its source address.
type tokenSecret [32]byte

func (s *tokenSecret) issueToken(ip netip.Addr, now time.Time) []byte {
	mac := hmac.New(sha256.New, s[:])
	mac.Write(fmt.Append(nil, ip, now.UnixNano()/int64(tokenInterval)))
	return mac.Sum(nil)[:tokenSize]
}

func (s *tokenSecret) verifyToken(token []byte, ip netip.Addr, now time.Time) bool {
	return hmac.Equal(token, s.issueToken(ip, now)) || hmac.Equal(token, s.issueToken(ip, now.Add(-tokenInterval)))
}
