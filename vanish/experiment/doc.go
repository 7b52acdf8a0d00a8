// Package experiment runs Vanish in a simulated network.
//
// Each object is sealed with real cryptography, and a random honest node puts
// its shares into the DHT. Every probe then measures three properties of it:
//
//   - Available: a random honest node gets at least T authentic shares.
//   - Stored: the census, which has a global view, finds at least T on nodes that
//     would return them.
//   - Captured: the attackers decrypt it from their capture log.
//
// Only the first sends messages. The availability curve is compared with the
// ideal, which is 1 up to the timeout and 0 after it.
//
// A [BatchManager] seals and probes batches of objects. The [Vanish] actor creates
// one batch at time zero and reports its probes as metrics. An agent can create
// more batches with the [SharedBatchManager].
package experiment
