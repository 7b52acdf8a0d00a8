package solve

import (
	"container/heap"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve/internal/simplex"
)

const (
	// optimalityTolerance is the difference in efficiency below which plans count as equal.
	optimalityTolerance = 1e-8
	// maxOpenNodes bounds the memory of a tree. A full tree is not searched further.
	maxOpenNodes = 1 << 20
)

// A node is an unexplored subproblem: the root domain, restricted by its branch and
// those of its ancestors.
type node struct {
	parent *node // nil for the root, which has no branch
	branch
	bound float64
}

// A nodeQueue is a min-heap by bound.
type nodeQueue []*node

func (q nodeQueue) Len() int           { return len(q) }
func (q nodeQueue) Less(i, j int) bool { return q[i].bound < q[j].bound }
func (q nodeQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *nodeQueue) Push(n any)        { *q = append(*q, n.(*node)) }

func (q *nodeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// A frontier is the resumable state of one branch-and-bound search.
type frontier struct {
	root  domain
	queue nodeQueue
}

// A tree is the branch-and-bound search of one security level. It takes the open node
// of lowest bound, and dives from it along up branches until a node is pruned.
type tree struct {
	*propagator
	search       *search
	solver       *simplex.Solver
	securityLoss float64

	frontier frontier
	domain   domain // of the node in progress
	// The bound and the reduced costs of the root, which exclude more literals as the
	// best plan improves.
	isRootSolved     bool
	rootBound        float64
	rootReducedCosts []float64
	rootValues       []float64

	pseudocosts     []pseudocost // for each column
	meanPseudocost  pseudocost
	fractionalCount int       // set by selectBranch
	overruns        []float64 // buffer of selectBranch
	maxValues       []float64 // buffer of evaluateRounding

	neighborhoodSizes, neighborhoodRewards [neighborhoodKindCount]float64
}

func newTree(s *search, x *relaxation, level *securityLevel) *tree {
	t := &tree{
		propagator:       newPropagator(x),
		search:           s,
		solver:           simplex.New(x.rows, x.columns),
		securityLoss:     level.securityLoss,
		frontier:         frontier{root: domain{maxMakespan: capacity}, queue: nodeQueue{{bound: level.bound}}},
		rootReducedCosts: make([]float64, len(x.literals)),
		rootValues:       make([]float64, len(x.literals)),
		pseudocosts:      make([]pseudocost, len(x.columns)),
		maxValues:        make([]float64, len(x.firstLiteral)),
	}
	for j := range x.literals {
		t.frontier.root.live = append(t.frontier.root.live, j)
	}
	return t
}

// getCutoff returns the objective at or above which a node cannot improve on the best plan.
func (t *tree) getCutoff() float64 {
	if !t.search.best.isFeasible() {
		return infeasibleLoss
	}
	return t.search.best.loss - t.securityLoss - optimalityTolerance/2
}

// getBound returns a lower bound on the objective of every feasible plan of the level.
func (t *tree) getBound() float64 {
	if len(t.frontier.queue) == 0 {
		return t.getCutoff()
	}
	return min(t.frontier.queue[0].bound, t.getCutoff())
}

// searchTree continues the complete search for about evaluationCount evaluations.
func (t *tree) searchTree(evaluationCount int) {
	root := &t.frontier.root
	gap := t.getCutoff() - t.rootBound
	root.live = slices.DeleteFunc(root.live, func(j int) bool { return t.rootReducedCosts[j] >= gap })
	t.searchFrontier(&t.frontier, t.search.evaluationCount+evaluationCount)
}

// searchFrontier explores f until the evaluation count reaches lastEvaluation, and
// reports whether f is exhausted.
func (t *tree) searchFrontier(f *frontier, lastEvaluation int) (exhausted bool) {
	hasBudget := func() bool { return !t.search.done && t.search.evaluationCount < lastEvaluation }
	for len(f.queue) > 0 && f.queue[0].bound < t.getCutoff() {
		if !hasBudget() || len(f.queue) > maxOpenNodes {
			return false
		}
		n := heap.Pop(&f.queue).(*node)
		t.domain.copyFrom(&f.root)
		for ancestor := n; ancestor.parent != nil; ancestor = ancestor.parent {
			t.applyBranch(&t.domain, ancestor.branch)
			t.work += 30
		}
		for n != nil && hasBudget() {
			n = t.expandNode(f, n)
			t.work = t.search.countWork(t.work + t.solver.Work)
			t.solver.Work = 0
		}
		if n != nil {
			heap.Push(&f.queue, n)
		}
	}
	f.queue = nil
	return true
}

// expandNode solves the relaxation of n, whose domain is t.domain. It returns the
// node at which the dive continues, or nil if n is pruned.
func (t *tree) expandNode(f *frontier, n *node) *node {
	const maxFractionalForRounding = 4       // with more, the rounded plan is rarely feasible
	const maxWork = 1000 * workPerEvaluation // between checks of the search's limits
	d := &t.domain
	cutoff := t.getCutoff()
	bound := cutoff
	status := simplex.Cutoff
	if d.minMakespan <= d.maxMakespan && t.propagateDomain(d) {
		t.solver.SetBounds(t.makespanColumn, d.minMakespan, d.maxMakespan)
		bound, status = t.solver.Solve(d.live, cutoff, maxWork)
	}
	if status == simplex.WorkLimit {
		n.bound = max(n.bound, bound)
		return n
	}
	if n.parent != nil {
		gain := max(min(bound, cutoff)-n.parent.bound, 0)
		if cutoff == infeasibleLoss && status == simplex.Cutoff {
			gain = n.parent.bound / float64(len(t.Steps))
		}
		t.recordGain(n.branch, gain)
	}
	if status == simplex.Cutoff {
		return nil
	}
	n.bound = max(n.bound, bound)
	if n.parent == nil && f == &t.frontier {
		t.isRootSolved = true
		t.rootBound = bound
		for _, j := range d.live {
			t.rootReducedCosts[j] = t.solver.GetReducedCost(j)
			t.rootValues[j] = t.solver.GetValue(j)
		}
	}

	up, exists := t.selectBranch()
	if !exists || n.parent == nil || t.fractionalCount <= maxFractionalForRounding {
		t.evaluateRounding()
	}
	if !exists && !t.search.done || n.bound >= t.getCutoff() {
		return nil
	}
	if !exists {
		return n // its plan was not evaluated, so it stays open
	}
	gap := t.getCutoff() - bound
	d.live = slices.DeleteFunc(d.live, func(j int) bool { return t.solver.GetReducedCost(j) >= gap })
	down := up
	down.isUp = false
	heap.Push(&f.queue, &node{n, down, n.bound})
	t.applyBranch(d, up)
	t.work += 200 + 6*len(d.live)
	return &node{n, up, n.bound}
}

// evaluateRounding evaluates the plan that takes, for each variable, the live literal
// with the largest value in the relaxation.
func (t *tree) evaluateRounding() {
	s := t.search
	if s.done {
		return
	}
	for v := range t.maxValues {
		t.maxValues[v] = math.Inf(-1)
	}
	s.clearAssignment()
	for _, j := range slices.Backward(t.domain.live) { // choices before steps
		l := &t.literals[j]
		value := t.solver.GetValue(j)
		if value <= t.maxValues[l.variable] {
			continue
		}
		t.maxValues[l.variable] = value
		if choice := l.variable - len(t.Steps); choice >= 0 && choice < len(s.selected) {
			s.selected[choice] = l.value
		} else if choice < 0 && s.isInFlow(l.variable) {
			s.assignResource(l.variable, l.resource)
		}
	}
	s.evaluateSolution()
}
