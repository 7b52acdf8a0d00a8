package main

import (
	"encoding/json/v2"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// These types mirror the problem file.
type (
	amounts map[string]float64

	stepSpec struct {
		ID       string   `json:"id"`
		Function string   `json:"function"`
		After    []string `json:"after"`
	}
	choiceSpec struct {
		ID      string     `json:"id"`
		Options [][]string `json:"options"`
	}
	deviceSpec struct {
		ID     string  `json:"id"`
		CPU    float64 `json:"cpu,omitzero"`
		Memory float64 `json:"memory,omitzero"`
		Slots  float64 `json:"slots,omitzero"`
	}
	resourceSpec struct {
		ID       string  `json:"id"`
		Function string  `json:"function"`
		Device   string  `json:"device,omitzero"`
		Security float64 `json:"security"`
		Time     float64 `json:"time"`
		CPU      float64 `json:"cpu"`
		Memory   float64 `json:"memory"`
		Energy   float64 `json:"energy"`
	}
)

// A generator builds one random problem file.
type generator struct {
	Name      string         `json:"name"`
	Weights   amounts        `json:"weights,omitzero"`
	Limits    amounts        `json:"limits"`
	Devices   []deviceSpec   `json:"devices"`
	Steps     []stepSpec     `json:"steps"`
	Choices   []choiceSpec   `json:"choices"`
	Resources []resourceSpec `json:"resources"`

	random    *rand.Rand
	stepCount int
	seed      int // also selects the variant of a family
}

// generateProblem returns the JSON of the problem called FAMILY-STEPS-SEED.
func generateProblem(name string) ([]byte, error) {
	var family string
	g := &generator{Name: name}
	_, err := fmt.Sscanf(strings.ReplaceAll(name, "-", " "), "%s %d %d", &family, &g.stepCount, &g.seed)
	if err != nil || families[family] == nil || g.stepCount < 4 || g.stepCount > problem.MaxSteps {
		return nil, fmt.Errorf("found %q, expected FAMILY-STEPS-SEED with a family from families.go and 4 to %d steps", name, problem.MaxSteps)
	}
	g.random = rand.New(rand.NewPCG(uint64(g.stepCount), uint64(g.seed)))
	families[family](g)
	return json.Marshal(g, json.Deterministic(true))
}

func formatID(prefix string, index int) string { return prefix + strconv.Itoa(index) }

// sampleInteger returns a uniform integer in [low, high].
func (g *generator) sampleInteger(low, high int) float64 {
	return float64(low + g.random.IntN(high-low+1))
}

// addSteps adds g.stepCount steps, each with its own function.
func (g *generator) addSteps(listPredecessors func(step int) []int) {
	for step := range g.stepCount {
		spec := stepSpec{ID: formatID("s", step), Function: formatID("f", step)}
		for _, predecessor := range listPredecessors(step) {
			spec.After = append(spec.After, formatID("s", predecessor))
		}
		g.Steps = append(g.Steps, spec)
	}
}

func listChainPredecessors(step int) []int {
	if step == 0 {
		return nil
	}
	return []int{step - 1}
}

// sampleRecentPredecessors includes each of the five previous steps with probability 0.4.
func (g *generator) sampleRecentPredecessors(step int) (predecessors []int) {
	for other := max(step-5, 0); other < step; other++ {
		if g.random.IntN(5) < 2 {
			predecessors = append(predecessors, other)
		}
	}
	return predecessors
}

func (g *generator) addDevices(count int) {
	for device := range count {
		g.Devices = append(g.Devices, deviceSpec{ID: formatID("d", device)})
	}
}

// addResource adds a resource with uniform costs from 1 to 30, and returns it for
// modification before the next call. device may be problem.NoDevice.
func (g *generator) addResource(function, device int) *resourceSpec {
	r := resourceSpec{
		ID:       formatID("r", len(g.Resources)),
		Function: formatID("f", function),
		Security: 128,
		Time:     g.sampleInteger(1, 30),
		CPU:      g.sampleInteger(1, 30),
		Memory:   g.sampleInteger(1, 30),
		Energy:   g.sampleInteger(1, 30),
	}
	if device != problem.NoDevice {
		r.Device = formatID("d", device)
	}
	g.Resources = append(g.Resources, r)
	return &g.Resources[len(g.Resources)-1]
}

// addTradeOff adds a resource whose energy is about inversely proportional to its time.
func (g *generator) addTradeOff(function, device int) {
	r := g.addResource(function, device)
	r.Time = g.sampleInteger(2, 60)
	r.Energy = math.Round(g.sampleInteger(1500, 3500)/r.Time) / 10
}

// setLimits sets each limit to the given amount per step.
func (g *generator) setLimits(time, cpu, memory, energy float64) {
	n := float64(g.stepCount)
	g.Limits = amounts{"time": time * n, "cpu": cpu * n, "memory": memory * n, "energy": energy * n}
}
