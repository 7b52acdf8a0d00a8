package risk

import "slices"

// orderVariables returns the gates in BDD level order, which determines the size of
// the diagrams. It visits the derived facts in topological order, and appends a rule
// as soon as all adjacent facts are visited. This keeps the cut width small.
func orderVariables(gates []gate) []int {
	o := ordering{gates: gates, appended: make([]bool, len(gates)), visited: make([]bool, len(gates))}
	for i := range gates {
		o.visitFact(i)
	}
	for i := range gates {
		o.appendGate(i)
	}
	return o.order
}

type ordering struct {
	gates    []gate
	order    []int
	appended []bool // by gate: it is in order
	visited  []bool // by gate: visitFact was called
}

// visitFact appends a derived fact and its rules, and then visits the facts that
// depend on it alone.
func (o *ordering) visitFact(fact int) {
	current := &o.gates[fact]
	if !current.isOr || o.visited[fact] {
		return
	}
	o.visited[fact] = true
	o.appendReadyRules(current.inputs)
	o.appendGate(fact)
	o.appendReadyRules(current.successors)
	isIndependentOfFact := func(rule int) bool { return !slices.Contains(o.gates[rule].inputs, fact) }
	for _, rule := range current.successors {
		for _, next := range o.gates[rule].successors {
			if !o.visited[next] && !slices.ContainsFunc(o.gates[next].inputs, isIndependentOfFact) {
				o.visitFact(next)
			}
		}
	}
}

func (o *ordering) appendReadyRules(rules []int) {
	isUnvisitedFact := func(i int) bool { return o.gates[i].isOr && !o.visited[i] }
	for _, i := range rules {
		if rule := &o.gates[i]; !rule.isOr && !slices.ContainsFunc(rule.inputs, isUnvisitedFact) && !slices.ContainsFunc(rule.successors, isUnvisitedFact) {
			o.appendGate(i)
		}
	}
}

// appendGate appends gate i after the leaves among its inputs.
func (o *ordering) appendGate(i int) {
	if o.appended[i] {
		return
	}
	for _, input := range o.gates[i].inputs {
		if len(o.gates[input].inputs) == 0 {
			o.appendGate(input)
		}
	}
	o.appended[i] = true
	o.order = append(o.order, i)
}
