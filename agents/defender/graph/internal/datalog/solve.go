package datalog

import "fmt"

// maxSteps bounds the unifications of one [Solver].
const maxSteps = 10_000_000

// An Instance is a clause with the bindings of one solution of its body.
type Instance struct {
	Clause   *Clause
	bindings bindings
}

// Body returns the instantiated body of the clause.
func (i Instance) Body() []Atom {
	body := make([]Atom, len(i.Clause.Body))
	for k, atom := range i.Clause.Body {
		body[k] = i.bindings.instantiateAtom(atom)
	}
	return body
}

// A Solver memoizes the answers to every subgoal, so that recursive rules terminate.
type Solver struct {
	program   *Program
	tables    map[string]*answerTable // by the key of the goal
	stepCount int
}

// An answerTable holds the answers to one goal, and the continuations that wait for more.
type answerTable struct {
	answers   []Atom
	instances map[string][]Instance // by the key of the answer
	consumers []func(answer Atom)
}

// NewSolver returns a solver for p, which must not change afterwards.
func NewSolver(p *Program) *Solver { return &Solver{program: p, tables: map[string]*answerTable{}} }

// Err returns an error if the step limit was reached, so that results are incomplete.
func (s *Solver) Err() error {
	if s.stepCount > maxSteps {
		return fmt.Errorf("evaluating the rules exceeded the limit of %d steps", maxSteps)
	}
	return nil
}

// FindAnswers returns the distinct instances of goal that the program derives.
func (s *Solver) FindAnswers(goal Atom) []Atom { return s.evaluateGoal(goal).answers }

// FindInstances returns the clause instances whose head is exactly fact, which must be
// a result of FindAnswers or [Instance.Body].
func (s *Solver) FindInstances(fact Atom) []Instance {
	return s.evaluateGoal(fact).instances[fact.encodeKey()]
}

// evaluateGoal returns the table of goal. During a recursive call it may be incomplete.
func (s *Solver) evaluateGoal(goal Atom) *answerTable {
	key := goal.encodeKey()
	if table, found := s.tables[key]; found {
		return table
	}
	table := &answerTable{instances: map[string][]Instance{}}
	s.tables[key] = table
	for _, clause := range s.program.findCandidates(goal) {
		if b, ok := s.unifyAtoms(newBindings(clause.variableCount), clause.Head, goal); ok {
			s.solveBody(table, clause, 0, b)
		}
	}
	return table
}

// solveBody solves clause.Body[index:] under b, and adds the solutions to table.
func (s *Solver) solveBody(table *answerTable, clause *Clause, index int, b bindings) {
	if index == len(clause.Body) {
		table.addAnswer(b.instantiateAtom(clause.Head), Instance{clause, b})
		return
	}
	consume := func(answer Atom) {
		if next, ok := s.unifyAtoms(b, clause.Body[index], answer); ok {
			s.solveBody(table, clause, index+1, next)
		}
	}
	subgoal := s.evaluateGoal(b.instantiateAtom(clause.Body[index]))
	// The loop covers the existing answers, and addAnswer all later ones.
	subgoal.consumers = append(subgoal.consumers, consume)
	for _, answer := range subgoal.answers {
		if s.stepCount > maxSteps {
			return
		}
		consume(answer)
	}
}

// unifyAtoms is bindings.unifyAtoms, but always fails beyond the step limit.
func (s *Solver) unifyAtoms(b bindings, atom, other Atom) (bindings, bool) {
	s.stepCount++
	if s.stepCount > maxSteps {
		return nil, false
	}
	return b.unifyAtoms(atom, other)
}

func (t *answerTable) addAnswer(answer Atom, instance Instance) {
	key := answer.encodeKey()
	t.instances[key] = append(t.instances[key], instance)
	if len(t.instances[key]) > 1 {
		return
	}
	t.answers = append(t.answers, answer)
	for _, consume := range t.consumers {
		consume(answer)
	}
}

// MarkReferenced returns the clauses whose head unifies with one of goals or,
// recursively, with a body atom of a marked clause. It ignores whether bodies are true.
func (s *Solver) MarkReferenced(goals []Atom) map[*Clause]bool {
	referenced := map[*Clause]bool{}
	visited := map[string]bool{}
	var visitGoal func(goal Atom)
	visitGoal = func(goal Atom) {
		key := goal.encodeKey()
		if visited[key] {
			return
		}
		visited[key] = true
		for _, clause := range s.program.findCandidates(goal) {
			if b, ok := s.unifyAtoms(newBindings(clause.variableCount), clause.Head, goal); ok {
				referenced[clause] = true
				for _, atom := range clause.Body {
					visitGoal(b.instantiateAtom(atom))
				}
			}
		}
	}
	for _, goal := range goals {
		visitGoal(goal)
	}
	return referenced
}
