package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph/internal/datalog"
	"github.com/dhtsim/dhtsim/setting"
)

// describeUnreadClauses returns one note per predicate that has input clauses which no
// rule reads, because of their name, arity or constants.
func (f *factBase) describeUnreadClauses() (notes []string) {
	var heads []datalog.Atom
	var knownPredicates []string
	for clause := range f.rules {
		heads = append(heads, clause.Head)
		for _, atom := range clause.Body {
			knownPredicates = append(knownPredicates, atom.Predicate)
		}
	}
	slices.Sort(knownPredicates)
	referenced := f.solver.MarkReferenced(heads)
	var predicates []string
	unread := map[string][]string{}
	for _, clause := range f.clauses {
		if predicate := clause.Head.Predicate; !referenced[clause] {
			if unread[predicate] == nil {
				predicates = append(predicates, predicate)
			}
			unread[predicate] = append(unread[predicate], fmt.Sprintf("%.120s on line %d", f.program.FormatAtom(clause.Head), clause.Line))
		}
	}
	for _, predicate := range predicates {
		note := "No rule reads " + formatExamples(unread[predicate])
		if !slices.Contains(knownPredicates, predicate) {
			note += setting.SuggestName(predicate, knownPredicates)
		}
		if !strings.HasSuffix(note, "?") {
			note += "."
		}
		notes = append(notes, note)
	}
	return notes
}

// describeSingletons returns a note if facts have capitalized arguments, which are
// variables in Prolog but are usually meant as names.
func (f *factBase) describeSingletons() []string {
	var examples []string
	for _, clause := range f.clauses {
		if len(clause.Body) == 0 && len(clause.Singletons) > 0 {
			examples = append(examples, fmt.Sprintf("%.40s on line %d", clause.Singletons[0], clause.Line))
		}
	}
	if examples == nil {
		return nil
	}
	return []string{"A capitalized argument is a variable and matches everything; quote it if it is a name: " + formatExamples(examples) + "."}
}

// describeOmittedSteps returns a note that names the conclusions of omittedSteps, if any.
func (f *factBase) describeOmittedSteps() []string {
	var facts []string
	for step := range f.omittedSteps {
		facts = append(facts, step.conclusion)
	}
	if facts == nil {
		return nil
	}
	slices.Sort(facts)
	return []string{fmt.Sprintf("A Trojan horse also gives %.400s, but cannot contribute to a goal and is omitted; add an attackGoal to include it.", formatExamples(slices.Compact(facts)))}
}
