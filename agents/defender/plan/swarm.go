package plan

import (
	"math"

	"github.com/dhtsim/dhtsim/agents/internal/learn"
)

// A Steering is the policy that selects the PSO parameters of a particle.
type Steering string

// The steering policies. The last three are baselines for the effect of learning.
const (
	Learned Steering = "learned" // by Q-learning, among the corrected rows of Table 4
	Printed Steering = "printed" // by Q-learning, among the rows as printed
	Random  Steering = "random"  // a corrected row at random
	Fixed   Steering = "fixed"   // constant, standard parameters
)

// Steerings lists all policies, the default first.
var Steerings = []Steering{Learned, Printed, Random, Fixed}

// An action is a row of Table 4: the weights of the velocity, of the particle's best
// position and of the global best position.
type action struct{ inertia, cognitive, social float64 }

func (s Steering) listActions() []action {
	switch s {
	case Fixed:
		return []action{{0.7298, 1.49618, 1.49618}} // Clerc and Kennedy's constriction
	case Printed:
		return []action{{1, 0.5, 0.5}, {0.8, 2, 1}, {0.6, 1, 2}, {0.4, 0.5, 0.5}}
	default:
		// The paper's text associates exploration with a large cognitive weight and convergence
		// with a large social weight, so its first and last rows probably omit a digit 2.
		return []action{{1, 2.5, 0.5}, {0.8, 2, 1}, {0.6, 1, 2}, {0.4, 0.5, 2.5}}
	}
}

// The paper does not specify these parameters.
const (
	learningRate = 0.1
	discount     = 0.9
	swarmSize    = 30
	maxSpeed     = 0.5
	// A position has one coordinate in [0, 1] per measure, which is selected above this value.
	selectionThreshold = 0.5
)

const quartileCount = 4

// A scoredPosition is a position with the objective of its plan.
type scoredPosition struct {
	coordinates []float64
	objective   float64
}

func (s *scoredPosition) replaceIfImproved(other scoredPosition) {
	if s.coordinates == nil || isImprovement(other.objective, s.objective) {
		s.coordinates = append(s.coordinates[:0], other.coordinates...)
		s.objective = other.objective
	}
}

type particle struct {
	scoredPosition
	velocity []float64
	best     scoredPosition
}

// A swarm is the particle swarm of the paper's section 6.3.
type swarm struct {
	*search
	steering Steering
	// evaluatePosition returns the objective of a position, which it may modify.
	evaluatePosition func(position []float64) float64
	q                *learn.Table
	particles        []particle
	globalBest       scoredPosition
}

func newSwarm(s *search, steering Steering, evaluatePosition func([]float64) float64) *swarm {
	return &swarm{search: s, steering: steering, evaluatePosition: evaluatePosition, q: learn.NewTable(quartileCount*quartileCount, len(steering.listActions()))}
}

// addParticle adds a particle with zero velocity at position.
func (w *swarm) addParticle(position []float64) {
	p := particle{scoredPosition: scoredPosition{position, w.evaluatePosition(position)}, velocity: make([]float64, len(position))}
	p.best.replaceIfImproved(p.scoredPosition)
	w.globalBest.replaceIfImproved(p.scoredPosition)
	w.particles = append(w.particles, p)
}

// runIteration moves every particle once and updates the Q-table (Eqs. 19 and 20).
func (w *swarm) runIteration() {
	actions := w.steering.listActions()
	epsilon := 0.0
	if w.steering == Random {
		epsilon = 1
	}
	for i := range w.particles {
		p := &w.particles[i]
		state := w.computeState(p)
		before := p.objective
		choice := w.q.ChooseAction(state, epsilon, &w.random)
		w.moveParticle(p, actions[choice])
		p.objective = w.evaluatePosition(p.coordinates)
		if w.isExhausted() {
			return
		}
		p.best.replaceIfImproved(p.scoredPosition)
		w.globalBest.replaceIfImproved(p.scoredPosition)
		w.q.UpdateValue(state, choice, learn.ComputeTarget(before-p.objective, discount, w.q.MaxValue(w.computeState(p))), learningRate)
	}
}

// moveParticle applies Eqs. 17 and 18.
func (w *swarm) moveParticle(p *particle, a action) {
	for m, x := range p.coordinates {
		cognitive := a.cognitive * w.random.Float64()
		social := a.social * w.random.Float64()
		v := float64(a.inertia*p.velocity[m]) + float64(cognitive*(p.best.coordinates[m]-x)) + float64(social*(w.globalBest.coordinates[m]-x))
		p.velocity[m] = clamp(v, -maxSpeed, maxSpeed)
		p.coordinates[m] = clamp(x+p.velocity[m], 0, 1)
	}
}

// computeState combines the quartile of the distance from p to the global best (Table 2)
// with the quartile of its objective between the best and the worst (Table 3).
func (w *swarm) computeState(p *particle) int {
	squares := 0.0
	worst := w.globalBest.objective
	for m, x := range p.coordinates {
		squares += float64((x - w.globalBest.coordinates[m]) * (x - w.globalBest.coordinates[m]))
	}
	for i := range w.particles {
		worst = max(worst, w.particles[i].objective)
	}
	distance := computeQuartile(math.Sqrt(squares), math.Sqrt(float64(len(p.coordinates))))
	return distance*quartileCount + computeQuartile(p.objective-w.globalBest.objective, worst-w.globalBest.objective)
}

func computeQuartile(value, span float64) int {
	if span <= 0 || math.IsInf(span, 0) || math.IsNaN(span) {
		return 0
	}
	return int(clamp(quartileCount*value/span, 0, quartileCount-1))
}

func clamp(x, lower, upper float64) float64 {
	if x < lower {
		return lower
	} else if x > upper {
		return upper
	}
	return x
}

// decodePosition selects the measures above selectionThreshold, by descending
// coordinate, while their total cost is at most maxCost. It skips conflicting measures.
func (s *search) decodePosition(position []float64, maxCost fixedCost) *candidate {
	var scored []scoredMeasure
	for m, x := range position {
		if x > selectionThreshold {
			scored = append(scored, scoredMeasure{m, x})
		}
	}
	sortByScore(scored)
	p := s.newCandidate()
	for _, o := range scored {
		if p.cost+s.costs[o.measure] <= maxCost && s.countConflicts(p, o.measure) == 0 {
			s.toggleMeasure(p, o.measure)
		}
	}
	return p
}

// runSwarm is the paper's QLPSO, or standard PSO if steering is Fixed.
func (s *search) runSwarm(steering Steering) {
	w := newSwarm(s, steering, func(position []float64) float64 { return s.evaluateCandidate(s.decodePosition(position, s.maxCost)) })
	for range swarmSize {
		position := make([]float64, len(s.costs))
		for m := range position {
			position[m] = s.random.Float64()
		}
		w.addParticle(position)
	}
	for !s.isExhausted() {
		w.runIteration()
	}
}
