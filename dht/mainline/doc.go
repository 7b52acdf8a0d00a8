// Package mainline runs real nodes of BitTorrent's DHT, and stores values on them as
// the mutable items of BEP 44. The routing table and lookups are those of anacrolix/dht.
// Storage is this package's, so that it can enforce a TTL for each item and overwrite expired ones.
//
// [StartNode] starts a [Node] on any connection, including one in memory and in
// virtual time. A [Testnet] is a network of nodes on one machine. A [Client] puts
// and gets values without being a member of the network.
//
// Nodes and clients exchange packets only with the addresses of an [AllowList],
// which is IPv4 loopback by default. They resolve no names, and have no default
// bootstrap address.
//
// # Items
//
// A 20-byte [Key] identifies an item. The item's Ed25519 seed is
//
//	SHA-256("vanish 1 bep 44 seed" ‖ key)
//
// and its BEP 44 target is the SHA-1 of that seed's public key. It has no salt, and
// its value is a byte string. Its sequence number is 2^63 − 1, so it cannot be
// replaced even with the key. A storing node receives neither the key nor any data
// that links two items.
//
// # TTL extension
//
// BEP 44 does not require items to expire. Nodes of this package also answer two
// queries, whose payload is a dictionary in the field v. Durations are integers in
// nanoseconds.
//
//	query        arguments                                 reply
//	ttl_limits   none                                      v: {default, max}
//	ttl_put      those of put, with v: {ttl, value}        v: {ttl}
//
// The signature of ttl_put covers value as in a put, so a standard get returns a
// standard item. The node rejects a ttl above its max, and replies with the item's
// remaining TTL. A standard put has the default TTL. Putting a stored item again
// can postpone its expiry, but never advances it.
package mainline
