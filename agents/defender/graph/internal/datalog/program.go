// Package datalog parses the function-free subset of Prolog, and evaluates it top-down
// with tabling. Facts may contain variables, as in hacl(web, _, _, _).
package datalog

import (
	"encoding/binary"
	"slices"
	"strings"
)

// A Term is a constant, as a non-negative index into the symbols of a [Program], or
// the variable with the number ^term.
type Term int32

func (t Term) isVariable() bool { return t < 0 }

// An Atom is a predicate with its arguments.
type Atom struct {
	Predicate string
	Arguments []Term
}

// encodeKey returns a map key. For atoms from bindings.instantiateAtom, keys are equal
// if the atoms are equal up to the names of variables.
func (a Atom) encodeKey() string {
	key := append([]byte(a.Predicate), 0)
	for _, term := range a.Arguments {
		key = binary.AppendVarint(key, int64(term))
	}
	return string(key)
}

// A Clause is a rule, or a fact if Body is empty.
type Clause struct {
	Head Atom
	Body []Atom
	Line int
	// Singletons are the variables that occur once and do not start with an underscore.
	Singletons    []string
	variableCount int
}

// A Program is a set of clauses. The zero value is not usable.
type Program struct {
	symbols       []string // as Prolog writes them
	symbolIndexes map[string]Term
	index         map[indexKey][]*Clause
}

// An indexKey selects the clauses of a predicate by one argument of their head.
type indexKey struct {
	predicate       string
	arity, position int // position is −1 for all clauses
	constant        Term
}

// anyVariable is the indexKey.constant of the clauses that have a variable at position.
const anyVariable Term = -1

// NewProgram returns an empty program.
func NewProgram() *Program {
	return &Program{symbolIndexes: map[string]Term{}, index: map[indexKey][]*Clause{}}
}

// AddClause adds a result of [Program.ParseClauses] to the program.
func (p *Program) AddClause(c *Clause) {
	key := indexKey{c.Head.Predicate, len(c.Head.Arguments), -1, 0}
	p.index[key] = append(p.index[key], c)
	for position, term := range c.Head.Arguments {
		key.position = position
		key.constant = max(term, anyVariable)
		p.index[key] = append(p.index[key], c)
	}
}

// findCandidates returns a superset of the clauses whose head unifies with goal, by
// the most selective constant of goal.
func (p *Program) findCandidates(goal Atom) []*Clause {
	key := indexKey{goal.Predicate, len(goal.Arguments), -1, 0}
	matching := p.index[key]
	var general []*Clause
	for position, term := range goal.Arguments {
		if term.isVariable() {
			continue
		}
		withConstant := p.index[indexKey{key.predicate, key.arity, position, term}]
		withVariable := p.index[indexKey{key.predicate, key.arity, position, anyVariable}]
		if len(withConstant)+len(withVariable) < len(matching)+len(general) {
			matching = withConstant
			general = withVariable
		}
	}
	return slices.Concat(matching, general)
}

// FormatAtom writes a in Prolog syntax without spaces, with _ for each variable.
func (p *Program) FormatAtom(a Atom) string {
	arguments := make([]string, len(a.Arguments))
	for i, term := range a.Arguments {
		arguments[i] = "_"
		if !term.isVariable() {
			arguments[i] = p.symbols[term]
		}
	}
	return a.Predicate + "(" + strings.Join(arguments, ",") + ")"
}

// bindings maps each variable number to a term. An unbound variable maps to itself.
type bindings []Term

func newBindings(variableCount int) bindings { return bindings(nil).addVariables(variableCount) }

// addVariables returns a copy of b with count more unbound variables.
func (b bindings) addVariables(count int) bindings {
	extended := append(make(bindings, 0, len(b)+count), b...)
	for range count {
		extended = append(extended, ^Term(len(extended)))
	}
	return extended
}

func (b bindings) resolveTerm(term Term) Term {
	for term.isVariable() && b[^term] != term {
		term = b[^term]
	}
	return term
}

// unifyAtoms returns a copy of b that unifies atom, whose variables are those of b, with
// other, a result of instantiateAtom for the same predicate. It does not modify b.
func (b bindings) unifyAtoms(atom, other Atom) (unified bindings, ok bool) {
	variableCount := 0
	for _, term := range other.Arguments {
		variableCount = max(variableCount, int(-term))
	}
	unified = b.addVariables(variableCount)
	for i, term := range other.Arguments {
		if term.isVariable() {
			term -= Term(len(b))
		}
		x := unified.resolveTerm(atom.Arguments[i])
		y := unified.resolveTerm(term)
		switch {
		case y.isVariable():
			unified[^y] = x
		case x.isVariable():
			unified[^x] = y
		case x != y:
			return nil, false
		}
	}
	return unified, true
}

// instantiateAtom applies b to a, and numbers the remaining variables by first occurrence.
func (b bindings) instantiateAtom(a Atom) Atom {
	arguments := make([]Term, len(a.Arguments))
	var variables []Term
	for i, term := range a.Arguments {
		term = b.resolveTerm(term)
		if term.isVariable() {
			if !slices.Contains(variables, term) {
				variables = append(variables, term)
			}
			term = ^Term(slices.Index(variables, term))
		}
		arguments[i] = term
	}
	return Atom{a.Predicate, arguments}
}
