package solve

import (
	"maps"
	"math"
)

// componentValues holds one number for each option and each resource of a model.
type componentValues struct {
	options   [][]float64
	resources []float64
}

// newComponentValues returns the level in p of each option and resource of m.
func newComponentValues(m *model, p Pheromone) (values componentValues) {
	for _, options := range m.options {
		levels := make([]float64, len(options))
		for o := range options {
			levels[o] = p.Options[options[o].key]
		}
		values.options = append(values.options, levels)
	}
	values.resources = make([]float64, len(m.Resources))
	for i := range m.Resources {
		values.resources[i] = p.Resources[m.Resources[i].ID]
	}
	return values
}

// A transferState converts stored pheromone into initial trails, and collects the
// statistics that update it. Trails evaporate within a few rounds, so the stored
// level is the frequency of use and not the final trail.
type transferState struct {
	model      *model
	stored     componentValues
	useCounts  componentValues // rounds whose solution used the component
	roundCount float64
	lastRound  []float64 // for each resource, roundCount at its last use
}

func newTransferState(m *model, p Pheromone) transferState {
	return transferState{
		model:     m,
		stored:    newComponentValues(m, p),
		useCounts: newComponentValues(m, Pheromone{}),
		lastRound: make([]float64, len(m.resources)),
	}
}

// getInitialOptionTrail returns 1 plus the stored level. The paper starts at 0,
// for which equations 8 and 10 are 0/0.
func (t *transferState) getInitialOptionTrail(choice, o int) float64 {
	return 1 + t.stored.options[choice][o]
}

// getInitialResourceTrail maps level 1 to about the steady-state trail of a resource
// that receives a deposit in every round.
func (t *transferState) getInitialResourceTrail(r int) float64 {
	return 1 + float64(50*t.stored.resources[r])
}

// getMinResourceTrail returns the lower limit of evaporation. A larger factor would
// suppress resources that only the current problem needs.
func (t *transferState) getMinResourceTrail(r int) float64 {
	return 1 + float64(3*t.stored.resources[r])
}

// appendOptionPriors appends the initial trail of each option of choice. Methods
// without ants use these as sampling weights.
func (s *search) appendOptionPriors(weights []float64, choice int) []float64 {
	for o := range s.options[choice] {
		weights = append(weights, s.transfer.getInitialOptionTrail(choice, o))
	}
	return weights
}

// appendResourcePriors appends the initial trail of each eligible resource of step
// to weights, which must be empty, and masks those that fail canAssign.
func (s *search) appendResourcePriors(weights []float64, step int) []float64 {
	for _, r := range s.eligible[step] {
		weights = append(weights, s.transfer.getInitialResourceTrail(r.index))
	}
	s.maskUnassignable(weights, step, s.eligible[step])
	return weights
}

// recordSolution counts s as the result of roundCount rounds.
func (t *transferState) recordSolution(s *solution, roundCount float64) {
	t.roundCount += roundCount
	for choice, o := range s.selected {
		t.useCounts.options[choice][o] += roundCount
	}
	for _, r := range s.assignment {
		if r != nil && t.lastRound[r.index] != t.roundCount {
			t.lastRound[r.index] = t.roundCount
			t.useCounts.resources[r.index] += roundCount
		}
	}
}

// averagingWindow is the number of searches over which a level is a plain mean.
// After that it is an exponential moving average with weight 1/averagingWindow.
const averagingWindow = 4

// updatePheromone returns a copy of previous that includes this search's frequencies
// of use. best has the same weight as all rounds together.
func (t *transferState) updatePheromone(previous Pheromone, best *solution) Pheromone {
	const minLevel = 0.001
	t.recordSolution(best, max(t.roundCount, 1))
	weight := 1 / float64(min(previous.Searches+1, averagingWindow))
	p := Pheromone{previous.Searches + 1, map[string]float64{}, map[string]float64{}}
	maps.Copy(p.Options, previous.Options)
	maps.Copy(p.Resources, previous.Resources)
	updateLevel := func(levels map[string]float64, id string, useCount float64) {
		level, exists := levels[id]
		if !exists && useCount == 0 {
			return
		}
		level = math.Round((level+float64(weight*(useCount/t.roundCount-level)))*1e4) / 1e4
		if level < minLevel {
			delete(levels, id)
		} else {
			levels[id] = level
		}
	}
	for choice, options := range t.model.options {
		for o := range options {
			updateLevel(p.Options, options[o].key, t.useCounts.options[choice][o])
		}
	}
	for r, useCount := range t.useCounts.resources {
		updateLevel(p.Resources, t.model.Resources[r].ID, useCount)
	}
	return p
}
