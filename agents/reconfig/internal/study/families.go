package main

import (
	"math"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// families holds the generators of problems that differ in structure from the
// protocol instances.
var families = map[string]func(*generator){
	"slots":   generateSingleSlot,
	"packing": generateBinPacking,
	"gapc":    func(g *generator) { generateAssignment(g, false) },
	"gapd":    func(g *generator) { generateAssignment(g, true) },
	"chain":   generateChain,
	"fork":    generateFork,
	"mixed":   generateMixed,
}

// generateSingleSlot has one single-slot device per step, and a planted perfect
// matching. An odd seed gives a chain, and an even seed a random DAG.
func generateSingleSlot(g *generator) {
	if g.seed%2 == 1 {
		g.addSteps(listChainPredecessors)
	} else {
		g.addSteps(g.sampleRecentPredecessors)
	}
	g.addDevices(g.stepCount)
	for step, planted := range g.random.Perm(g.stepCount) {
		g.Devices[planted].Slots = 1
		g.addResource(step, planted)
		for range 3 {
			g.addResource(step, g.random.IntN(g.stepCount))
		}
	}
	g.setLimits(30, 30, 30, 30)
}

// generateBinPacking has one device per six steps, whose capacities exceed a planted
// packing by seed%3 percent. Sizes have one dimension, or two for an even seed.
func generateBinPacking(g *generator) {
	g.addSteps(listChainPredecessors)
	g.addDevices(g.stepCount/6 + 1)
	factor := float64(100+g.seed%3) / 100
	for step := range g.stepCount {
		cpu := g.sampleInteger(10, 60)
		memory := g.sampleInteger(20, 200)
		planted := &g.Devices[g.random.IntN(len(g.Devices))]
		if step < len(g.Devices) {
			planted = &g.Devices[step] // no device is empty
		}
		if g.seed%2 == 0 {
			memory = g.sampleInteger(10, 60)
			planted.CPU += float64(factor * cpu)
		}
		planted.Memory += float64(factor * memory)
		for device := range g.Devices {
			r := g.addResource(step, device)
			r.Memory = memory
			if g.seed%2 == 0 {
				r.CPU = cpu
			}
		}
	}
	g.setLimits(24, 50, 165, 24)
}

// generateAssignment is the generalized assignment problem of type C or D, with 5, 10
// or 20 devices for seed%3 of 0, 1 or 2. In type D cost falls as size rises.
func generateAssignment(g *generator, isTypeD bool) {
	g.addSteps(listChainPredecessors)
	g.addDevices(5 << (g.seed % 3))
	for step := range g.stepCount {
		for device := range g.Devices {
			r := g.addResource(step, device)
			r.Memory = g.sampleInteger(5, 25)
			r.Energy = g.sampleInteger(10, 50)
			if isTypeD {
				r.Memory = g.sampleInteger(1, 100)
				r.Energy = 111 - r.Memory + g.sampleInteger(-10, 10)
			}
			g.Devices[device].Memory += r.Memory
		}
	}
	for device := range g.Devices {
		g.Devices[device].Memory = math.Floor(0.8 * g.Devices[device].Memory / float64(len(g.Devices)))
	}
	g.Weights = amounts{"energy": 1}
	g.setLimits(30, 30, 100, 50)
	if isTypeD {
		g.setLimits(30, 30, 100, 111)
	}
}

// generateChain is a sequence of steps that trade time for energy, under tight limits
// on time and cpu. An even seed adds ten devices with 10% spare slots.
func generateChain(g *generator) {
	g.addSteps(listChainPredecessors)
	g.addTradeOffs(8)
	g.Weights = amounts{"time": 1, "memory": 1, "energy": 4}
	g.setLimits(16, 13, 30, 40)
}

// generateFork runs parallel branches that trade time for energy between a first and
// a last step. A branch has 1 + seed%3 steps. An even seed adds devices as in a chain.
func generateFork(g *generator) {
	branchLength := 1 + g.seed%3
	g.addSteps(func(step int) (predecessors []int) {
		switch {
		case step == g.stepCount-1:
			for other := range step {
				if other > 0 && (other%branchLength == 0 || other == step-1) {
					predecessors = append(predecessors, other)
				}
			}
			return predecessors
		case step > 0 && (step-1)%branchLength == 0:
			return []int{0}
		}
		return listChainPredecessors(step)
	})
	g.addTradeOffs(10)
	g.Weights = amounts{"time": 1, "energy": 1}
	g.setLimits(0, 30, 30, 24)
	g.Limits["time"] = float64(60 * (branchLength + 2))
}

// addTradeOffs adds count resources for each step, on ten devices if the seed is even.
func (g *generator) addTradeOffs(count int) {
	if g.seed%2 == 0 {
		g.addDevices(10)
	}
	for device := range g.Devices {
		g.Devices[device].Slots = math.Ceil(0.11 * float64(g.stepCount))
	}
	for step := range g.stepCount {
		for range count {
			device := problem.NoDevice
			if len(g.Devices) > 0 {
				device = g.random.IntN(len(g.Devices))
			}
			g.addTradeOff(step, device)
		}
	}
}

// generateMixed is a random DAG with choices, twelve functions, four security levels,
// 25 resources per step and a device per three steps. Device capacities exceed the
// loads of a planted plan by 5%.
func generateMixed(g *generator) {
	const functionCount = 12
	g.addSteps(g.sampleRecentPredecessors)
	g.addDevices(g.stepCount/3 + 1)
	var devices []int // of each resource
	for i := range 25 * g.stepCount {
		devices = append(devices, i%len(g.Devices))
		r := g.addResource(g.random.IntN(functionCount), devices[i])
		r.Security = []float64{112, 128, 192, 256}[g.random.IntN(4)]
		r.Energy = math.Ceil((r.Energy + 31 - r.Time) * r.Security / 256)
	}
	for step := range g.Steps {
		planted := g.random.IntN(len(g.Resources))
		g.Steps[step].Function = g.Resources[planted].Function
		if step%8 == 7 { // the planted plan takes the first option
			options := [][]string{{g.Steps[step-2].ID, g.Steps[step-1].ID}, {g.Steps[step].ID}}
			g.Choices = append(g.Choices, choiceSpec{formatID("c", step), options})
			continue
		}
		device := &g.Devices[devices[planted]]
		device.CPU += float64(1.05 * g.Resources[planted].CPU)
		device.Memory += float64(1.05 * g.Resources[planted].Memory)
		device.Slots++
	}
	for device := range g.Devices {
		g.Devices[device].Slots = max(g.Devices[device].Slots, 1)
	}
	g.setLimits(12, 18, 18, 26)
}
