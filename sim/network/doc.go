// Package network models message delay, jitter, bandwidth, loss, partitions and
// unreachable hosts. It does not depend on the DHT.
//
// A [Latency] is an immutable model that runs may share: [Constant], [Uniform], [Geo],
// or a measured matrix from [ReadMatrix]. [New] assigns the hosts of one run to
// positions in it. A host's position depends only on the seed and the host's index.
//
// With a [Bandwidth], each host has a FIFO queue in each direction. A [Class] gives
// some hosts other links, and a [LinkModel] is a user's own model of delay and loss.
package network
