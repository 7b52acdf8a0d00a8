// Package sim is a deterministic discrete-event engine: a virtual clock, an
// event queue, random streams and a fingerprint. It does not depend on the DHT.
//
// One [Engine] is one run on one goroutine. Three rules make a run reproducible
// and its components independent:
//
//   - Simultaneous events fire in the order of their [EventSource], so adding
//     an unrelated event never reorders the others.
//   - Every random number comes from a [Stream] derived from a seed, a purpose
//     and a host, so drawing more for one purpose does not affect another.
//   - Actions are hashed into a [Fingerprint], which is equal for two runs only
//     if they performed the same actions at the same times.
package sim
