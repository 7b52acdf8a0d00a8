// Package explain observes a replay and reports the history of one Vanish object, the history
// of one node, or an event trace. Observers do not affect the run.
package explain
