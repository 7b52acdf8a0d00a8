// Package live runs the tuner's estimator on a real DHT.
//
// [Tune] stores the shares of random keys for the requested lifetime, and probes
// them for 1.5 times as long. The probes are one batch for [tuner.NewEstimator], the
// learner that the simulator uses. A [Tuning] is the result, which can be stored as JSON.
package live
