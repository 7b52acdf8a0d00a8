package problem

import (
	"fmt"
	"slices"
)

// readTies decodes the lists of step ids under the key ties.
func (p *Problem) readTies(root mapping, steps *idIndex) {
	isTied := map[int]bool{}
	for _, node := range root.decodeList(root.getOptional("ties"), "ties", MaxSteps) {
		var tie []int
		for _, member := range root.decodeList(node, "ties", MaxSteps) {
			step := steps.resolveID(root.decoder, member, "ties")
			if isTied[step] && root.err == nil {
				root.errorf(member, "ties", "step %q is listed twice; put all steps that share an algorithm in one list", p.Steps[step].ID)
			}
			isTied[step] = true
			tie = append(tie, step)
		}
		if len(tie) < 2 {
			root.errorf(node, "ties", "found a list of length %d, expected at least 2 steps", len(tie))
		}
		p.Ties = append(p.Ties, tie)
	}
}

// checkAlgorithms rejects a resource that has the function of a tied step but no
// algorithm, and two algorithms that differ only in letter case or spaces. Either
// would silently exclude plans. entries is parallel to p.Resources.
func (p *Problem) checkAlgorithms(entries []mapping) {
	tiedStepByFunction := map[string]string{}
	for _, step := range slices.Concat(p.Ties...) {
		tiedStepByFunction[p.Steps[step].Function] = p.Steps[step].ID
	}
	spellings := map[string]string{}
	for i, entry := range entries {
		r := &p.Resources[i]
		step, isTied := tiedStepByFunction[r.Function]
		if !isTied {
			continue
		}
		key := normalizeName(r.Algorithm)
		if r.Algorithm == "" {
			entry.errorf(entry.node, entry.label, "algorithm is missing, and is required because step %q is in a tie", step)
		} else if other, exists := spellings[key]; exists && other != r.Algorithm {
			entry.errorf(entry.node, entry.label+": algorithm", "found %+q, and another resource has %+q; expected one spelling", r.Algorithm, other)
		}
		spellings[key] = r.Algorithm
	}
}

// findTieViolations returns the ties whose steps use more than one algorithm in plan.
func (p *Problem) findTieViolations(plan Plan) (violations []Violation) {
	for _, tie := range p.Ties {
		algorithms := map[string]bool{}
		for _, step := range tie {
			if plan[step] != Skipped {
				algorithms[p.Resources[plan[step]].Algorithm] = true
			}
		}
		if len(algorithms) > 1 {
			constraint := fmt.Sprintf("the number of algorithms in the tie of step %q", p.Steps[tie[0]].ID)
			violations = append(violations, Violation{constraint, float64(len(algorithms)), 1})
		}
	}
	return violations
}
