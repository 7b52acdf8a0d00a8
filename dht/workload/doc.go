// Package workload implements the workloads of honest nodes that measure the DHT
// itself: lookups of random targets, and puts and gets of plain values.
package workload
