package defender

import (
	"maps"
	"math"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/malice"
	"github.com/dhtsim/dhtsim/dht/world"
)

// A hostGroup is the DHT hosts that one site runs.
type hostGroup struct {
	hosts            []int
	hooks            *dht.Hooks
	compromisedCount int // of the site's graph nodes
	everCompromised  bool
	detected         bool         // published with [world.World.SetIntrusionDetected]
	openLinks        map[int]bool // the site's hacl nodes that no deployed measure cuts
	disconnected     bool
}

// assignHosts gives each site a random, disjoint subset of the DHT's hosts.
func (a *actor) assignHosts() {
	random := a.world.Stream("defender hosts", 0)
	permutation := make([]int, a.world.Config.Churn.HostCount())
	for i := range permutation {
		j := random.IntN(i + 1)
		permutation[i] = permutation[j]
		permutation[j] = i
	}
	a.sitesByNode = make([][]int, len(a.graph.Nodes))
	hooks := malice.NewSniffHooks(a.world)
	linksByHost := findLinks(a.graph)
	start := 0
	cumulativeFraction := 0.0
	for i, s := range a.sites {
		cumulativeFraction += s.hostFraction
		end := min(int(math.Round(cumulativeFraction*float64(len(permutation)))), len(permutation))
		a.groups = append(a.groups, hostGroup{hosts: permutation[start:end], hooks: hooks, openLinks: maps.Clone(linksByHost[s.name])})
		start = end
		for _, node := range s.nodes {
			a.sitesByNode[node] = append(a.sitesByNode[node], i)
		}
	}
}

// updateCompromise counts one graph node of the site as compromised or recovered.
// The hosts sniff while compromisedCount > 0.
func (g *hostGroup) updateCompromise(w *world.World, compromised bool) {
	wasCompromised := g.compromisedCount > 0
	apply := w.Cleanse
	if compromised {
		g.compromisedCount++
		g.everCompromised = true
		apply = w.Corrupt
	} else {
		g.compromisedCount--
	}
	if wasCompromised == (g.compromisedCount > 0) {
		return
	}
	for _, host := range g.hosts {
		apply(host, g.hooks)
	}
	w.RecordConditionChange()
}

// publishDetection sets the detection state of all hosts of the group.
func (g *hostGroup) publishDetection(w *world.World, detected bool) {
	if g.detected == detected {
		return
	}
	g.detected = detected
	for _, host := range g.hosts {
		w.SetIntrusionDetected(host, detected)
	}
}

// findLinks returns, for each host name, the set of hacl nodes from or to that host.
func findLinks(g *graph.Graph) map[string]map[int]bool {
	linksByHost := map[string]map[int]bool{}
	for node, n := range g.Nodes {
		if n.Category() != graph.Link {
			continue
		}
		_, arguments := n.ParseFact()
		for _, host := range arguments[:2] {
			if linksByHost[host] == nil {
				linksByHost[host] = map[int]bool{}
			}
			linksByHost[host][node] = true
		}
	}
	return linksByHost
}

// cutLinks removes the nodes of a deployed measure from openLinks. When the last link is
// cut, the group's hosts leave the DHT.
func (g *hostGroup) cutLinks(w *world.World, measure plan.Measure) {
	if len(g.openLinks) == 0 || measure.Factor == 1 {
		return
	}
	for _, node := range measure.Nodes {
		delete(g.openLinks, node)
	}
	if len(g.openLinks) > 0 {
		return
	}
	g.disconnected = true
	for _, host := range g.hosts {
		w.DisconnectHost(host)
	}
	w.RecordConditionChange()
}
