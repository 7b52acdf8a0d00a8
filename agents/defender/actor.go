package defender

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// Kind declares the actor agents.defender.
var Kind = world.Kind{
	Key:        "agents.defender",
	Help:       "An intruder in an attack graph whose hosts run DHT nodes, and a defender that deploys measures against it. See [Defender](defender.md).",
	Metrics:    metrics,
	Tables:     []*world.Table{nodesTable, measuresTable},
	Changeable: []string{"budget", "detection"},
	Read: func(s *setting.Section, c *world.Config) world.Actor {
		return &actor{settings: readSettings(s, c)}
	},
}

// An actor holds the ground truth, and connects the intruder, the planner and the DHT.
type actor struct {
	settings
	world    *world.World
	intruder *intruder
	planner  *planner

	baseProbabilities []float64       // local probabilities after the disclosures so far, without measures
	groups            []hostGroup     // by site
	sitesByNode       [][]int         // indexes into sites and groups
	nodeRecords       []nodeRecord    // by node
	measureRecords    []measureRecord // in deployment order
	deployedCount     int             // length of the deployed prefix of measureRecords

	roundTimer, deployTimer   *world.Timer
	detectionRandom           sim.Stream
	detectionCount, planCount int
}

// Start implements [world.Actor].
func (a *actor) Start(w *world.World) {
	a.world = w
	a.detectionRandom = w.Stream("defender alerts", 0)
	a.baseProbabilities = a.graph.LocalProbabilities()
	a.intruder = newIntruder(w, a.graph, a.stepTime, a.onCompromiseChanged)
	a.planner = newPlanner(&a.settings)
	a.assignHosts()
	a.registerOutputs()
	w.NewTimer(a.applyProbabilities).Set(0)
	for _, d := range a.disclosures {
		for _, node := range d.nodes {
			a.baseProbabilities[node] = 0
		}
		w.NewTimer(func() { a.applyDisclosure(d) }).Set(d.at)
	}
	a.roundTimer = w.NewTimer(a.runRound)
	a.deployTimer = w.NewTimer(a.deployMeasures)
	a.roundTimer.Set(0)
}

// Change implements [world.Changer].
func (a *actor) Change(next world.Actor) {
	a.budget = next.(*actor).budget
	a.detectionProbability = next.(*actor).detectionProbability
	a.planner.needsReplan = true
}

// Warnings implements [world.Warner].
func (a *actor) Warnings() []string { return a.graph.Notes }

// onCompromiseChanged records that the intruder has compromised or lost node.
func (a *actor) onCompromiseChanged(node int) {
	compromised := a.intruder.compromised[node]
	record := &a.nodeRecords[node]
	if compromised {
		record.compromisedAt = min(record.compromisedAt, a.world.Now())
		record.recoveredAt = sim.Never
	} else {
		record.recoveredAt = a.world.Now()
	}
	a.world.Tables.Write(nodesTable, *record)
	a.world.RecordDecision("intruder", uint64(node))
	for _, site := range a.sitesByNode[node] {
		a.groups[site].updateCompromise(a.world, compromised)
	}
}

// applyProbabilities passes baseProbabilities, with the deployed measures applied,
// to the intruder.
func (a *actor) applyProbabilities() {
	local := slices.Clone(a.baseProbabilities)
	for _, record := range a.measureRecords[:a.deployedCount] {
		record.measure.Apply(local)
	}
	a.intruder.updateProbabilities(local)
}

func (a *actor) applyDisclosure(d disclosure) {
	for _, node := range d.nodes {
		a.baseProbabilities[node] = d.probability
		if d.probability == useGraphProbability {
			a.baseProbabilities[node] = a.graph.Nodes[node].LocalProbability
		}
	}
	a.planner.raiseAlert()
	a.applyProbabilities()
}

// runRound runs intrusion detection, and plans again if the planner's inputs changed.
func (a *actor) runRound() {
	now := a.world.Now()
	a.roundTimer.Set(now + a.planInterval)
	a.detectIntrusions()
	a.publishDetections()
	if !a.planner.needsReplan {
		return
	}
	random := a.world.Stream("defender plans", a.planCount)
	a.planCount++
	for _, m := range a.planner.selectMeasures(a.baseProbabilities, random.Uint64()) {
		record := measureRecord{id: len(a.measureRecords) + 1, measure: a.measures[m], selectedAt: now, deployedAt: sim.Never}
		a.measureRecords = append(a.measureRecords, record)
		a.world.Tables.Write(measuresTable, record)
		a.world.RecordDecision("defender", uint64(m))
	}
	a.scheduleDeployment()
}

// detectIntrusions detects each compromised derived fact with detectionProbability,
// and then its derivation. The random stream depends only on the time and the node,
// so that runs with different budgets use common random numbers.
func (a *actor) detectIntrusions() {
	now := a.world.Now()
	roundRandom := a.detectionRandom.Fork(uint64(now))
	visited := map[int]bool{}
	for node, compromised := range a.intruder.compromised {
		random := roundRandom.Fork(uint64(node))
		if !compromised || a.graph.Nodes[node].Kind != graph.Or || a.nodeRecords[node].isDetected() || random.Float64() >= a.detectionProbability {
			continue
		}
		a.detectionCount++
		a.planner.raiseAlert()
		a.intruder.walkDerivation(node, func(node int) bool {
			if visited[node] {
				return false
			}
			visited[node] = true
			a.planner.recordObservation(node, a.intruder.localProbabilities[node])
			if record := &a.nodeRecords[node]; !record.isDetected() {
				record.detectedAt = now
				a.world.Tables.Write(nodesTable, *record)
			}
			return true
		})
	}
}

// publishDetections marks the DHT hosts of each site that has a detected, compromised
// node, and clears the mark of the others.
func (a *actor) publishDetections() {
	isKnownCompromised := func(node int) bool { return a.intruder.compromised[node] && a.nodeRecords[node].isDetected() }
	for i, s := range a.sites {
		a.groups[i].publishDetection(a.world, slices.ContainsFunc(s.nodes, isKnownCompromised))
	}
}

// findNextDeploymentTime returns the due time of the first pending measure, or sim.Never.
func (a *actor) findNextDeploymentTime() time.Duration {
	if a.deployedCount == len(a.measureRecords) {
		return sim.Never
	}
	return a.measureRecords[a.deployedCount].selectedAt + a.deployTime
}

func (a *actor) scheduleDeployment() {
	if due := a.findNextDeploymentTime(); due != sim.Never {
		a.deployTimer.Set(due)
	}
}

func (a *actor) deployMeasures() {
	for now := a.world.Now(); a.findNextDeploymentTime() <= now; a.deployedCount++ {
		record := &a.measureRecords[a.deployedCount]
		record.deployedAt = now
		a.world.Tables.Write(measuresTable, *record)
		for i := range a.groups {
			a.groups[i].cutLinks(a.world, record.measure)
		}
	}
	a.applyProbabilities()
	a.scheduleDeployment()
}
