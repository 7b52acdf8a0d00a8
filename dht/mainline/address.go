package mainline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/iplist"
)

var (
	localhost      = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	loopbackPrefix = netip.PrefixFrom(localhost, 8).Masked()
)

// ParseAddress parses HOST:PORT, :PORT or PORT. HOST is an IPv4 address or
// "localhost", and defaults to 127.0.0.1. It resolves no names.
func ParseAddress(text string) (netip.AddrPort, error) {
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, _ := strings.Cut(text, ":")
	if host == "" || strings.EqualFold(host, "localhost") {
		host = localhost.String()
	}
	address, err := netip.ParseAddrPort(host + ":" + port)
	if err != nil || !address.Addr().Is4() {
		return netip.AddrPort{}, errors.New("expected an IPv4 address and a port, such as 127.0.0.1:7000")
	}
	return address, nil
}

// An AllowList holds the IPv4 prefixes with which a node or client may exchange
// packets. An empty list allows only loopback.
type AllowList []netip.Prefix

// ParsePrefix parses an IPv4 prefix in CIDR notation, or a single IPv4 address.
func ParsePrefix(text string) (netip.Prefix, error) {
	if !strings.Contains(text, "/") {
		text += "/32"
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil || !prefix.Addr().Is4() {
		return netip.Prefix{}, errors.New("expected an IPv4 prefix or address, such as 10.8.0.0/24")
	}
	return prefix.Masked(), nil
}

func (a AllowList) getEffectivePrefixes() []netip.Prefix {
	if len(a) == 0 {
		return []netip.Prefix{loopbackPrefix}
	}
	return a
}

// Contains reports whether a allows ip.
func (a AllowList) Contains(ip netip.Addr) bool {
	return slices.ContainsFunc(a.getEffectivePrefixes(), func(p netip.Prefix) bool { return p.Contains(ip.Unmap()) })
}

func (a AllowList) String() string { return strings.Trim(fmt.Sprint(a.getEffectivePrefixes()), "[]") }

func (a AllowList) isLoopbackOnly() bool {
	return !slices.ContainsFunc(a, func(p netip.Prefix) bool { return p.Bits() < loopbackPrefix.Bits() || !p.Addr().IsLoopback() })
}

// Listen opens a UDP socket at address. If a allows only loopback, address must be
// on loopback too.
func (a AllowList) Listen(address netip.AddrPort) (net.PacketConn, error) {
	if a.isLoopbackOnly() && !address.Addr().IsLoopback() {
		return nil, fmt.Errorf("%v is not a loopback address, but the allow list is %v", address.Addr(), a)
	}
	return net.ListenUDP("udp4", net.UDPAddrFromAddrPort(address))
}

// deriveNodeID returns a hash of address, so that a node keeps its ID across restarts. The
// library never removes a contact whose address replies under another ID. An unspecified
// IP address is replaced by a local one that a allows; if there is none, the ID is random.
func (a AllowList) deriveNodeID(address netip.AddrPort) ID {
	if address.Addr().IsUnspecified() {
		address = netip.AddrPortFrom(a.findLocalIP(), address.Port())
	}
	if !address.IsValid() {
		return ID(krpc.RandomNodeID())
	}
	digest := sha256.Sum256([]byte(address.String()))
	return ID(digest[:])
}

// findLocalIP returns an address of this host that a allows and that is not on loopback,
// or the zero value.
func (a AllowList) findLocalIP() netip.Addr {
	addresses, _ := net.InterfaceAddrs() // an error leaves the list empty
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && a.Contains(prefix.Addr()) && !prefix.Addr().IsLoopback() {
			return prefix.Addr()
		}
	}
	return netip.Addr{}
}

// A blockList is the complement of an allow list. anacrolix/dht applies it to
// packets in both directions, and to the contacts in replies.
type blockList struct{ allowed AllowList }

func (b blockList) Lookup(ip net.IP) (_ iplist.Range, blocked bool) {
	address, _ := netip.AddrFromSlice(ip)
	return iplist.Range{}, !b.allowed.Contains(address)
}

func (blockList) NumRanges() int { return 1 }

// toAddrPort converts a [net.UDPAddr], and unmaps an IPv4-mapped address.
func toAddrPort(address net.Addr) netip.AddrPort {
	converted := address.(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(converted.Addr().Unmap(), converted.Port())
}
