// Package reconfig is an actor that keeps a security protocol available on devices
// under churn.
//
// The devices of a problem (package problem) run on DHT hosts and publish
// advertisements of their resources. A planner collects the advertisements in a
// catalog, searches it for a plan (package solve), and replans when a device is lost
// or discovered. The planner detects a loss only from ping timeouts and expired
// advertisements; the metrics use the global view.
//
//   - settings.go, actor.go: scenario keys and start-up.
//   - devices.go, advertisement.go: device placement and the advertisement format.
//   - catalog.go, discovery.go: the planner's view of the devices, and its updates.
//   - planner.go: when to search and when to switch plans.
//   - availability.go, metrics.go: the measured availability of the protocol.
//
// The method is from "HiCoACR: A reconfiguration decision-making model for
// reconfigurable security protocol based on hierarchically collaborative ant
// colony". Running it on a DHT is this project's addition.
package reconfig
