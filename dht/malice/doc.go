// Package malice implements attacks, one in each file. They use only the exported
// API of packages dht and world, so any of them could be in another module. The
// values that malicious nodes receive are recorded in the world's capture log.
//
// An attack either corrupts a fraction of the network's hosts ([Behaviour]) or adds
// Sybils to them. One host may have several behaviours.
package malice
