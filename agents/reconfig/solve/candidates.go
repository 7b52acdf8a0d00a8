package solve

import "slices"

// listCandidates returns, for each step, the eligible resources whose security loss
// is at most maxSecurityLoss and that are feasible on their own, without those that
// another candidate dominates.
func (m *model) listCandidates(maxSecurityLoss float64) [][]*resource {
	const maxComparisons = 32 // per resource; comparing all pairs would take quadratic time
	candidates := make([][]*resource, len(m.Steps))
	byDevice := make([][]*resource, len(m.Devices)+1)
	for step, eligible := range m.eligible {
		if m.representative[step] < step {
			candidates[step] = candidates[m.representative[step]]
			continue
		}
		for _, r := range eligible {
			isTooLarge := r.deviceUsage.sumExcess()+r.limitUsage.sumExcess()+computeExcess(r.time) > 0
			if r.securityLoss > maxSecurityLoss || isTooLarge || slices.ContainsFunc(byDevice[r.device], r.isDominatedBy) {
				continue
			}
			candidates[step] = append(candidates[step], r)
			if len(byDevice[r.device]) < maxComparisons {
				byDevice[r.device] = append(byDevice[r.device], r)
			}
		}
		for _, r := range candidates[step] {
			byDevice[r.device] = byDevice[r.device][:0]
		}
	}
	return candidates
}

// isDominatedBy reports whether other, which must be on the same device, has the same
// algorithm as r and uses no more of any quantity.
func (r *resource) isDominatedBy(other *resource) bool {
	for q := range r.limitUsage {
		if other.limitUsage[q] > r.limitUsage[q] || other.deviceUsage[q] > r.deviceUsage[q] {
			return false
		}
	}
	return other.time <= r.time && other.algorithm == r.algorithm
}
