package world

import (
	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/network"
)

// NewLinkKind returns a kind that gives the run a link model if the scenario has the
// block key. read is called for each run, and must return a new model each time.
func NewLinkKind(key, help string, read func(*setting.Section) network.LinkModel) Kind {
	return Kind{Key: key, Help: help, Read: func(s *setting.Section, c *Config) Actor {
		if c.Network.LinkModel != nil {
			s.Errorf("", "the scenario already has a link model; a run can have only one")
		}
		c.Network.LinkModel = read(s)
		return passiveActor{}
	}}
}

// NewChurnKind returns a kind that gives the run a churn model if the scenario has the
// block key. nodeCount is network.nodes, and the model must have at least that many hosts.
func NewChurnKind(key, help string, read func(s *setting.Section, nodeCount int) churn.Model) Kind {
	return Kind{Key: key, Help: help, Read: func(s *setting.Section, c *Config) Actor {
		nodeCount := c.Churn.HostCount()
		if c.Churn != churn.None(nodeCount) {
			s.Errorf("", "this model sets the sessions of every host; remove the scenario's other churn blocks")
		}
		if model := read(s, nodeCount); model.HostCount() >= nodeCount {
			c.Churn = model
		} else {
			s.Errorf("", "the model has %d hosts, expected at least network.nodes, which is %d", model.HostCount(), nodeCount)
		}
		return passiveActor{}
	}}
}

// A passiveActor belongs to a kind that only changes the configuration.
type passiveActor struct{}

func (passiveActor) Start(*World) {}
