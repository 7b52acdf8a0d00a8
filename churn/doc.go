// Package churn determines when hosts join and leave. It does not depend on the DHT.
//
// A [Model] is immutable, so runs can share it: [None], a [Renewal] process of online
// and offline periods, or the replay of a measured [Trace]. Each run creates its own
// [Schedule], queries the initial state of every host, and queries it again at each
// transition.
//
// A renewal process is stationary from the first instant: the periods in progress are
// sampled from the residual-life distribution, so the departure rate is constant. Each
// host has its own random stream, so nothing else in a run affects its transitions.
package churn
