// Package defender simulates an intruder and a defender on an attack graph.
//
// Each host of the graph runs a group of DHT nodes. The intruder applies the graph's
// rules in simulated time, and the DHT nodes of a compromised host sniff. The
// defender knows only what it detects. It plans periodically, and its measures take
// effect after a deployment delay. It publishes its detections to the other actors,
// and a host whose links are all cut leaves the DHT.
//
// Three subpackages are independent of the simulator: graph reads attack graphs,
// risk computes probabilities of compromise, and plan selects measures.
package defender
