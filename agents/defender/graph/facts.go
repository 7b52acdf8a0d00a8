package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph/internal/datalog"
)

const goalPredicate = "attackGoal"

// A factBase is MulVAL's input facts together with attackRules.
type factBase struct {
	fileName       string
	program        *datalog.Program
	solver         *datalog.Solver
	rules          map[*datalog.Clause]compiledRule
	clauses, goals []*datalog.Clause // of the input file

	graph        *Graph
	indexByFact  map[string]int
	arcCount     int
	omittedSteps map[trojanStep]bool
}

// A compiledRule is an attackRule whose clause has the primitive preconditions first,
// so that they bind the variables of the derived ones.
type compiledRule struct {
	attackRule
	arcOrder []int // index in the clause's body, by position in preconditions
}

// deriveGraph returns the attack graph of the input facts in text. As in MulVAL, it has
// the nodes that contribute to a goal, numbered depth-first from the goals.
func deriveGraph(fileName, text string) (*Graph, error) {
	f := &factBase{fileName: fileName, program: datalog.NewProgram()}
	f.addRules()
	if err := f.addInput(text); err != nil {
		return nil, err
	}
	f.solver = datalog.NewSolver(f.program)
	f.buildGraph()
	f.omittedSteps = findGoalIndependentSteps(f.graph)
	if len(f.omittedSteps) > 0 {
		f.buildGraph()
	}
	f.graph.Notes = slices.Concat(f.describeUnreadClauses(), f.describeSingletons(), f.describeOmittedSteps(), f.graph.Notes)
	switch err := f.solver.Err(); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", fileName, err)
	case f.exceedsLimits():
		return nil, fmt.Errorf("%s: the derived graph exceeds the limit of %d nodes or %d arcs", fileName, maxNodes, maxArcs)
	case len(f.graph.Nodes) == 0:
		return nil, fmt.Errorf("%s: the attack graph is empty; check attackerLocated, hacl, networkServiceInfo and vulExists. %s", fileName, strings.Join(f.graph.Notes, " "))
	}
	return f.graph, nil
}

// buildGraph sets f.graph to the ancestors of the goals, without omittedSteps.
func (f *factBase) buildGraph() {
	f.graph = &Graph{}
	f.indexByFact = map[string]int{}
	f.arcCount = 0
	for _, goal := range f.goals {
		answers := slices.SortedFunc(slices.Values(f.solver.FindAnswers(goal.Head)), f.compareAtoms)
		if len(answers) == 0 {
			f.graph.Notes = append(f.graph.Notes, fmt.Sprintf("No attack reaches the goal %.80s.", f.program.FormatAtom(goal.Head)))
		}
		for _, answer := range answers {
			f.graph.Goals = append(f.graph.Goals, f.addFactNode(answer))
		}
	}
	slices.Sort(f.graph.Goals)
	f.graph.Goals = slices.Compact(f.graph.Goals)
}

// mustParseClauses parses built-in clauses.
func (f *factBase) mustParseClauses(text string) []*datalog.Clause {
	clauses, _, err := f.program.ParseClauses("built-in rules", text, goalPredicate)
	if err != nil {
		panic(err)
	}
	return clauses
}

func (f *factBase) addRules() {
	f.rules = map[*datalog.Clause]compiledRule{}
	for _, rule := range attackRules {
		clause := f.mustParseClauses(rule.conclusion + " :- " + rule.preconditions + ".")[0]
		preconditions := clause.Body
		compiled := compiledRule{rule, make([]int, len(preconditions))}
		clause.Body = nil
		for _, derived := range []bool{false, true} {
			for i, atom := range preconditions {
				if derivedPredicates[atom.Predicate] == derived {
					compiled.arcOrder[i] = len(clause.Body)
					clause.Body = append(clause.Body, atom)
				}
			}
		}
		f.rules[clause] = compiled
		f.program.AddClause(clause)
	}
	for _, clause := range f.mustParseClauses(leafRules) {
		f.program.AddClause(clause)
	}
}

// addInput adds the clauses of text. Without an attackGoal, every execCode fact is a goal.
func (f *factBase) addInput(text string) (err error) {
	if f.clauses, f.goals, err = f.program.ParseClauses(f.fileName, text, goalPredicate); err != nil {
		return err
	}
	isDerived := func(atom datalog.Atom) bool { return derivedPredicates[atom.Predicate] }
	for _, clause := range f.clauses {
		if isDerived(clause.Head) || slices.ContainsFunc(clause.Body, isDerived) {
			return position{f.fileName, clause.Line}.errorf("the clause for %.80s uses a predicate that only the built-in rules may derive (%s)",
				f.program.FormatAtom(clause.Head), strings.Join(slices.Sorted(maps.Keys(derivedPredicates)), ", "))
		}
		f.program.AddClause(clause)
	}
	if len(f.goals) == 0 {
		f.goals = f.mustParseClauses("execCode(_, _).")
	}
	return nil
}

func (f *factBase) compareAtoms(a, b datalog.Atom) int {
	return cmp.Compare(f.program.FormatAtom(a), f.program.FormatAtom(b))
}

func (f *factBase) exceedsLimits() bool { return len(f.graph.Nodes) > maxNodes || f.arcCount > maxArcs }

func (f *factBase) addNode(label string, kind Kind, probability float64) (index int) {
	index = len(f.graph.Nodes)
	f.graph.Nodes = append(f.graph.Nodes, Node{ID: index + 1, Label: label, Kind: kind, LocalProbability: probability, Value: DefaultValue})
	return index
}

func (f *factBase) addArc(conclusion, precondition int) {
	f.arcCount++
	f.graph.Nodes[conclusion].Preconditions = append(f.graph.Nodes[conclusion].Preconditions, precondition)
}

// addFactNode returns the index of the node for fact. On the first call, it adds the
// node and its ancestors.
func (f *factBase) addFactNode(fact datalog.Atom) int {
	label := f.program.FormatAtom(fact)
	if index, found := f.indexByFact[label]; found {
		return index
	}
	if !derivedPredicates[fact.Predicate] {
		f.indexByFact[label] = f.addNode(label, Leaf, 1)
		return f.indexByFact[label]
	}
	index := f.addNode(label, Or, 1)
	f.indexByFact[label] = index
	for _, application := range f.listApplications(fact) {
		if f.exceedsLimits() || application.rule.number == trojanRuleNumber && f.omittedSteps[trojanStep{label, f.program.FormatAtom(application.body[0])}] {
			continue
		}
		rule := f.addNode(fmt.Sprintf("RULE %d (%s)", application.rule.number, application.rule.description), And, DefaultRuleProbability)
		f.addArc(index, rule)
		for _, position := range application.rule.arcOrder {
			f.addArc(rule, f.addFactNode(application.body[position]))
		}
	}
	return index
}

// A ruleApplication is a rule with instantiated preconditions.
type ruleApplication struct {
	rule    compiledRule
	body    []datalog.Atom
	sortKey string
}

// listApplications returns the distinct rule applications that derive fact, in an order
// that does not depend on the order of the input.
func (f *factBase) listApplications(fact datalog.Atom) (applications []ruleApplication) {
	for _, instance := range f.solver.FindInstances(fact) {
		a := ruleApplication{rule: f.rules[instance.Clause], body: instance.Body()}
		a.sortKey = fmt.Sprintf("%02d", a.rule.number)
		for _, atom := range a.body {
			a.sortKey += f.program.FormatAtom(atom)
		}
		applications = append(applications, a)
	}
	slices.SortFunc(applications, func(a, b ruleApplication) int { return cmp.Compare(a.sortKey, b.sortKey) })
	return slices.CompactFunc(applications, func(a, b ruleApplication) bool { return a.sortKey == b.sortKey })
}
