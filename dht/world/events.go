package world

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/sim"
)

// An Event modifies the world at a given time, before the actors' timers of that instant.
type Event struct {
	At    time.Duration
	Apply func(*World)
}

func (w *World) scheduleEvents() {
	for _, event := range w.Config.Events {
		w.NewTimer(func() { event.Apply(w) }).Set(event.At)
	}
}

// A GlobalEvent is a trace event that concerns no single node.
type GlobalEvent struct {
	At   time.Duration
	Kind string // one of GlobalEventKinds
	Text string
}

// GlobalEventKinds are the values of GlobalEvent.Kind.
var GlobalEventKinds = []string{"kill", "arrive", "partition", "heal", "set", "decision"}

// Observe registers observer for every later global event. [dht.Net.Observe] reports
// the events of single nodes.
func (w *World) Observe(observer func(GlobalEvent)) {
	w.eventObservers = append(w.eventObservers, observer)
}

func (w *World) emitGlobalEvent(kind, format string, args ...any) {
	for _, observer := range w.eventObservers {
		observer(GlobalEvent{At: w.Now(), Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
}

// KillNodes calls [World.DisconnectHost] for a random fraction of the online hosts
// that are not Sybils.
func (w *World) KillNodes(fraction float64) {
	var online, selected []int
	for host := range w.population.activeCount {
		if w.Net.Node(host).Online() {
			online = append(online, host)
		}
	}
	for i, isSelected := range sim.SampleHostMask(w.eventRandom.Uint64(), "kill", len(online), fraction) {
		if isSelected {
			selected = append(selected, online[i])
		}
	}
	w.emitGlobalEvent("kill", "%d of %d nodes leave permanently", len(selected), len(online))
	for _, host := range selected {
		w.DisconnectHost(host)
	}
}

// DisconnectHost takes host offline for the rest of the run, without a replacement.
func (w *World) DisconnectHost(host int) {
	p := &w.population
	p.hosts[host].isKilled = true
	p.hosts[host].transition.Cancel()
	if p.hosts[host].isOnline {
		p.endSession(host)
		p.departureCount++
	}
}

// JoinHosts brings count hosts online, of the Config.LateJoinCount that have not
// joined yet. They are then subject to churn.
func (w *World) JoinHosts(count int) {
	p := &w.population
	count = min(count, w.Net.Hosts()-w.Config.sybilCount-p.activeCount)
	w.emitGlobalEvent("arrive", "%d nodes join", count)
	for range count {
		p.activeCount++
		p.handleTransition(p.activeCount - 1)
	}
}

// Partition disconnects a random fraction of the hosts from the others, until
// [World.HealPartition] or the next partition.
func (w *World) Partition(fraction float64) {
	w.emitGlobalEvent("partition", "%g%% of the hosts are partitioned from the others", 100*fraction)
	w.network.SetPartition(sim.SampleHostMask(w.eventRandom.Uint64(), "partition", w.Net.Hosts(), fraction))
	w.notifyLinkChange()
}

// HealPartition ends a partition.
func (w *World) HealPartition() {
	w.emitGlobalEvent("heal", "the partition ends")
	w.network.SetPartition(nil)
	w.notifyLinkChange()
}

// ApplyChanges adopts the settings at the dotted keys from next, which is the scenario
// read again after a set event. Each key must be changeable.
func (w *World) ApplyChanges(keys []string, next *Config) {
	w.emitGlobalEvent("set", "%s", strings.Join(keys, ", "))
	hasChanged := func(block string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, block+".") })
	}
	if hasChanged("churn") {
		w.setChurnModel(next.Churn)
	}
	w.Config.Network.Loss = next.Network.Loss
	w.Config.Profile = next.Profile
	w.controller.SetProfile(next.Profile)
	w.network.SetLoss(next.Network.Loss)
	w.notifyLinkChange()
	for i, instance := range w.Config.Actors {
		if hasChanged(instance.Kind.Key) {
			instance.Actor.(Changer).Change(next.Actors[i].Actor)
		}
	}
}

// setChurnModel resamples the periods in progress from model. The host count is unchanged.
func (w *World) setChurnModel(model churn.Model) {
	p := &w.population
	w.Config.Churn = model
	p.schedule = model.NewSchedule(w.eventRandom.Uint64(), w.Now())
	for host := range p.activeCount {
		if state := &p.hosts[host]; !state.isKilled {
			p.scheduleTransition(host, p.schedule.ResidualTransition(host, state.isOnline, w.Now()))
		}
	}
}

// RecordConditionChange adds the current time to Config.ChangeTimes, for a change of the
// network's conditions that an actor causes and that the scenario cannot predict.
func (w *World) RecordConditionChange() {
	if !slices.Contains(w.Config.ChangeTimes, w.Now()) {
		w.Config.ChangeTimes = append(slices.Clip(w.Config.ChangeTimes), w.Now())
	}
}
