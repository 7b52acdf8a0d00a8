// Package keystore stores the shares of Vanish keys on real DHT nodes for a given
// lifetime, and fetches them.
//
// Storing has two phases. [NewPlan] finds the nodes for every share and has them
// confirm the lifetime, without sending a share. [Plan.StoreShares] then sends each
// share only to nodes that have confirmed it.
package keystore
