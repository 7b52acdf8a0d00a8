// Package monitor serves the metrics of runs and sweeps to Prometheus.
//
// A run's goroutine periodically publishes a snapshot of its metrics, and a scrape
// reads the latest snapshot. Neither blocks the other.
package monitor
