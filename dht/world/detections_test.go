package world

import (
	"slices"
	"testing"
)

func TestSetIntrusionDetected_NotifiesOnlyOnChange(t *testing.T) {
	var w World
	var states []bool
	w.ObserveDetections(func(host int, detected bool) {
		if host != 3 || w.IntrusionDetected(host) != detected {
			t.Errorf("observer got host %d, detected %v; expected host 3 and the stored state", host, detected)
		}
		states = append(states, detected)
	})
	for _, detected := range []bool{false, true, true, false} {
		w.SetIntrusionDetected(3, detected)
	}
	if expected := []bool{true, false}; !slices.Equal(states, expected) {
		t.Errorf("notifications = %v, expected %v", states, expected)
	}
}
