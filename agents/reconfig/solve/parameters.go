package solve

import (
	"github.com/dhtsim/dhtsim/setting"
)

// A Method is a search algorithm.
type Method string

// The methods. HiCoACR is the paper's, ACO, Cuckoo and QLearning are its baselines,
// and Walk is its Algorithm 1, which needs trained pheromone.
const (
	Priced    Method = "priced"
	HiCoACR   Method = "hicoacr"
	ACO       Method = "aco"
	Cuckoo    Method = "cuckoo"
	QLearning Method = "q-learning"
	Walk      Method = "walk"
)

// ListMethods returns the methods that search, which are all but [Walk]. The default is first.
func ListMethods() []Method { return []Method{Priced, HiCoACR, ACO, Cuckoo, QLearning} }

// A StepType is the distribution of the refinement's step length.
type StepType string

// The step types of the paper's Figure 6.
const (
	LevyStep   StepType = "levy"
	RandomStep StepType = "random"
	FixedStep  StepType = "fixed"
)

// A Rule weights an ant's alternatives by pheromone^Alpha * heuristic^Beta. It selects
// the maximum with GreedyProbability, and otherwise samples by weight (equations 7 to 10).
type Rule struct{ Alpha, Beta, GreedyProbability float64 }

// Parameters are a method and its constants, named as in the paper.
// [ReadParameters] describes each.
type Parameters struct {
	Method Method

	Explorers, Workers    int
	Explorer, Worker      Rule
	RhoF, RhoR, Gamma1, W float64
	PickDeposit, Merge    bool

	Tries             int
	Step              StepType
	Sigma, Xi, Gamma0 float64
	Discard           float64

	Nests                 int
	Epsilon, LearningRate float64
}

// DefaultParameters returns a method's parameters. Those of HiCoACR are the paper's.
func DefaultParameters(method Method) Parameters {
	p := Parameters{
		Method:       method,
		Explorers:    50,
		Workers:      50,
		Explorer:     Rule{Alpha: 2, Beta: 2, GreedyProbability: 0.2},
		Worker:       Rule{Alpha: 1, Beta: 4, GreedyProbability: 0.3},
		RhoF:         0.4,
		RhoR:         0.35,
		Gamma1:       0.5,
		W:            10,
		Merge:        true,
		Tries:        200,
		Step:         LevyStep,
		Sigma:        1,
		Xi:           1.5,
		Gamma0:       1.5,
		Discard:      0.25,
		Nests:        25,
		Epsilon:      0.2,
		LearningRate: 0.1,
	}
	switch method {
	case Priced:
		p.Explorers = 10
		p.Workers = 10
	case ACO:
		p.Merge = false
		p.Tries = 0
	}
	return p
}

// ReadParameters reads the key "method", which must be one of methods, and the
// parameters of that method.
func ReadParameters(s *setting.Section, methods []Method) Parameters {
	p := DefaultParameters(readEnum(s, "method", methods, "The search algorithm."))
	switch p.Method {
	case Priced:
		p.readAnts(s)
		p.readMerge(s)
		p.readStep(s)
	case HiCoACR:
		p.readAnts(s)
		p.readMerge(s)
		p.Tries = s.Count("tries", p.Tries, 0, 1_000_000, "Refinement moves per round.")
		p.readStep(s)
		p.readDiscard(s)
	case ACO:
		p.readAnts(s)
	case Cuckoo:
		p.Nests = s.Count("nests", p.Nests, 1, maxAnts, "Population size of cuckoo search.")
		p.readStep(s)
		p.readDiscard(s)
	case Walk:
		p.readExponents(s)
	case QLearning:
		p.Epsilon = s.Fraction("epsilon", p.Epsilon, "Probability that Q-learning takes a random action.")
		p.LearningRate = s.Fraction("learning_rate", p.LearningRate, "Learning rate of Q-learning.")
	}
	return p
}

// readEnum reads one of options; the default is options[0].
func readEnum[T ~string](s *setting.Section, key string, options []T, help string) T {
	var names []string
	for _, option := range options {
		names = append(names, string(option))
	}
	return T(s.Enum(key, names[0], names, help))
}

const (
	maxAnts     = 10_000
	maxExponent = 10
)

func (p *Parameters) readAnts(s *setting.Section) {
	p.Explorers = s.Count("explorers", p.Explorers, 0, maxAnts, "Ants that select a flow in each round. Workers beyond this number use a random flow.")
	p.Workers = s.Count("workers", p.Workers, 0, maxAnts, "Ants that select resources in each round. Flows beyond this number use random resources.")
	if p.Explorers+p.Workers == 0 {
		s.Errorf("workers", "explorers and workers are both 0; expected at least one ant")
	}
	p.readExponents(s)
	p.Explorer.GreedyProbability = s.Fraction("theta0", p.Explorer.GreedyProbability, "Probability that an Explorer selects the option of maximum weight.")
	p.Worker.GreedyProbability = s.Fraction("delta", p.Worker.GreedyProbability, "Probability that a Worker selects the resource of maximum weight.")
	p.RhoF = s.Fraction("rho_f", p.RhoF, "Evaporation rate of the pheromone on options.")
	p.RhoR = s.Fraction("rho_r", p.RhoR, "Evaporation rate of the pheromone on resources.")
	p.Gamma1 = s.Fraction("gamma1", p.Gamma1, "Discount factor on the pheromone of the next choice.")
	p.W = s.Number("w", p.W, 0, 1e6, "Pheromone that a plan of loss 1 deposits on each of its resources.")
	p.PickDeposit = s.Bool("pick_deposit", p.PickDeposit, "Whether every selection of a resource also deposits pheromone, regardless of the plan's loss.")
}

func (p *Parameters) readExponents(s *setting.Section) {
	p.Explorer.Alpha = s.Number("alpha1", p.Explorer.Alpha, 0, maxExponent, "Exponent of the pheromone in an Explorer's selection.")
	p.Explorer.Beta = s.Number("beta1", p.Explorer.Beta, 0, maxExponent, "Exponent of the heuristic in an Explorer's selection.")
	p.Worker.Alpha = s.Number("alpha2", p.Worker.Alpha, 0, maxExponent, "Exponent of the pheromone in a Worker's selection.")
	p.Worker.Beta = s.Number("beta2", p.Worker.Beta, 0, maxExponent, "Exponent of the heuristic in a Worker's selection.")
}

func (p *Parameters) readMerge(s *setting.Section) {
	p.Merge = s.Bool("merge", p.Merge, "Whether the ants' plans are merged by vote.")
}

func (p *Parameters) readStep(s *setting.Section) {
	p.Step = readEnum(s, "step", []StepType{LevyStep, RandomStep, FixedStep}, "Distribution of the refinement's step length: a Lévy flight, uniform from 0 to 2, or 1.")
	p.Sigma = s.Number("sigma", p.Sigma, 0, 1000, "Scale factor of the step length.")
	if p.Step == LevyStep {
		p.Xi = s.Number("xi", p.Xi, 0.1, 2, "Index of the Lévy distribution; a lower value gives a heavier tail.")
	}
}

func (p *Parameters) readDiscard(s *setting.Section) {
	p.Discard = s.Fraction("discard", p.Discard, "Probability that a refinement move points away from another plan (equation 16).")
	p.Gamma0 = s.Number("gamma0", p.Gamma0, 0, 1000, "Scale factor of such a move.")
}
