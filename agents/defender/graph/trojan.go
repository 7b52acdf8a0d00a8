package graph

import (
	"fmt"
	"slices"
	"strings"
)

// trojanRuleNumber is the rule that derives execCode from write access to a file.
const trojanRuleNumber = 4

// A trojanStep is an application of that rule, by the labels of its two facts.
type trojanStep struct{ conclusion, precondition string }

// findGoalIndependentSteps returns the Trojan horse steps whose conclusion leads to a goal
// only through their own precondition. Code execution and file access on one host derive
// each other, so such a step cannot change the probability of a goal. MulVAL's option -p
// removes it too.
func findGoalIndependentSteps(g *Graph) map[trojanStep]bool {
	steps := map[trojanStep]bool{}
	prefix := fmt.Sprintf("RULE %d ", trojanRuleNumber)
	for conclusion, n := range g.Nodes {
		if _, isGoal := slices.BinarySearch(g.Goals, conclusion); isGoal {
			continue
		}
		for _, rule := range n.Preconditions {
			if !strings.HasPrefix(g.Nodes[rule].Label, prefix) {
				continue
			}
			if file := g.Nodes[rule].Preconditions[0]; !g.MarkAncestors(g.Goals, file)[conclusion] {
				steps[trojanStep{n.Label, g.Nodes[file].Label}] = true
			}
		}
	}
	return steps
}
