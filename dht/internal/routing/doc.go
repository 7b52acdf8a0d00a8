// Package routing is a Kademlia routing table: a binary tree over the ID space
// whose leaves are buckets of at most k members, each with a replacement cache.
// It is a data structure only, and neither sends messages nor reads a clock.
package routing

import "github.com/dhtsim/dhtsim/dht/internal/keyspace"

// ID identifies a contact.
type ID = keyspace.ID
