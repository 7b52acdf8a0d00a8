package world

// detections records the hosts on which an actor has detected an intrusion, so
// that actors can share this knowledge without importing each other.
type detections struct {
	hosts     map[int]bool
	observers []func(host int, detected bool)
}

// SetIntrusionDetected publishes or withdraws the detection of an intrusion on
// host. If the state changes, it calls the observers in registration order.
func (w *World) SetIntrusionDetected(host int, detected bool) {
	d := &w.detections
	if d.hosts[host] == detected {
		return
	}
	if d.hosts == nil {
		d.hosts = map[int]bool{}
	}
	d.hosts[host] = detected
	for _, observer := range d.observers {
		observer(host, detected)
	}
}

// IntrusionDetected reports whether an intrusion on host is currently published.
// It is not ground truth: a malicious host may be undetected.
func (w *World) IntrusionDetected(host int) bool { return w.detections.hosts[host] }

// ObserveDetections registers observer for every later change of
// [World.IntrusionDetected].
func (w *World) ObserveDetections(observer func(host int, detected bool)) {
	w.detections.observers = append(w.detections.observers, observer)
}
