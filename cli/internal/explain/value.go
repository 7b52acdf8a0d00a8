package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/workload"
	"github.com/dhtsim/dhtsim/dht/world"
)

// A PlainValue is the state and history of a value of [workload.Values].
type PlainValue struct {
	Index int       `json:"value"`
	At    Timestamp `json:"at_seconds"`
	Share
	Operations []OperationSummary `json:"operations"` // the puts and gets that have ended, by ID
}

// A ValueObserver records the replicas, captures and operations of one plain value.
type ValueObserver struct {
	world *world.World
	value PlainValue
}

// ObserveValue registers an observer of the value with the 0-based index with w.
func ObserveValue(w *world.World, index int) (*ValueObserver, error) {
	keys := workload.ListValueKeys(w)
	switch {
	case len(keys) == 0:
		return nil, fmt.Errorf("--value %d: this run has no plain values", index)
	case index < 0 || index >= len(keys):
		return nil, fmt.Errorf("--value %d: this run's values are numbered from 0 to %d", index, len(keys)-1)
	}
	key := keys[index]
	o := &ValueObserver{world: w, value: PlainValue{Index: index, Share: newShare(key), Operations: []OperationSummary{}}}
	w.Net.Observe(func(e dht.Event) {
		if e.Kind == dht.Left || e.Value != nil && e.Value.Key == key {
			o.value.recordEvent(w, e)
		}
	})
	w.Net.ObserveOperations(func(operation dht.Operation) {
		if operation.Key == key {
			o.value.Operations = append(o.value.Operations, summarizeOperation(operation))
		}
	})
	return o, nil
}

// BuildResult returns the current state and the history of the value. Call it once.
func (o *ValueObserver) BuildResult() (PlainValue, error) {
	o.value.At = Timestamp(o.world.Now())
	o.value.resolveState(o.world)
	slices.SortFunc(o.value.Operations, func(a, b OperationSummary) int { return cmp.Compare(a.ID, b.ID) })
	return o.value, nil
}

// FormatText returns the value's holders and its last operations as text.
func (v PlainValue) FormatText() string {
	const maxOperations = 20
	text := fmt.Sprintf("Value %d at %v, with key %s. Holders: %d.\n", v.Index, v.At, v.Key, len(v.Holders)) + v.formatText()
	shown := v.Operations[max(0, len(v.Operations)-maxOperations):]
	text += fmt.Sprintf("\nOperations: %d%s\n", len(v.Operations), getTextIf(len(shown) < len(v.Operations), fmt.Sprintf(", of which the last %d are", maxOperations)))
	for _, o := range shown {
		text += fmt.Sprintf("  %8d  %s by node %d at %v: %s after %v\n", o.ID, o.Kind, o.Origin, o.Start, o.Outcome, o.Duration)
	}
	return text + "\n* malicious\n"
}
