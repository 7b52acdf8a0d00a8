package world

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht"
)

// A CaptureLog holds the values that malicious nodes have received. All attackers share it.
type CaptureLog struct {
	Records  []CaptureRecord // the first capture of each value, in order of time
	captured map[*dht.Value]struct{}
}

// A CaptureRecord is the arrival of a value at a malicious node.
type CaptureRecord struct {
	Value *dht.Value
	By    dht.ID
	At    time.Duration
}

// Retain deletes the records of the values for which predicate is false. Such a value
// is recorded again at its next capture.
func (l *CaptureLog) Retain(predicate func(*dht.Value) bool) {
	l.Records = slices.DeleteFunc(l.Records, func(record CaptureRecord) bool {
		if predicate(record.Value) {
			return false
		}
		delete(l.captured, record.Value)
		return true
	})
}

// Capture records in w.Captures that a malicious node has received value. It has the
// signature of [dht.Hooks.See].
func (w *World) Capture(node *dht.Node, value *dht.Value) {
	w.controller.EmitEvent(node, dht.Event{Kind: dht.Captured, Value: value})
	log := &w.Captures
	if _, found := log.captured[value]; found {
		return
	}
	if log.captured == nil {
		log.captured = map[*dht.Value]struct{}{}
	}
	log.captured[value] = struct{}{}
	log.Records = append(log.Records, CaptureRecord{Value: value, By: node.ID(), At: w.Now()})
}
