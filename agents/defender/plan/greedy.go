package plan

import "slices"

// A scoredMeasure is a measure index with a sort key.
type scoredMeasure struct {
	measure int
	score   float64
}

// sortByScore sorts by descending score, and then by measure index.
func sortByScore(scored []scoredMeasure) {
	slices.SortFunc(scored, func(a, b scoredMeasure) int {
		if a.score > b.score {
			return -1
		} else if a.score < b.score {
			return 1
		}
		return a.measure - b.measure
	})
}

// rankMeasures sorts scored and returns its measure indexes.
func rankMeasures(scored []scoredMeasure) []int {
	sortByScore(scored)
	measures := make([]int, len(scored))
	for i, entry := range scored {
		measures[i] = entry.measure
	}
	return measures
}

// runGreedy repeatedly adds the measure with the highest gain, or gain per cost if the
// budget is binding. When too few evaluations remain for another round, it calls
// addImproving with the last ranking.
func (s *search) runGreedy() *candidate {
	var total fixedCost
	for _, cost := range s.costs {
		total += cost
	}
	p := s.newCandidate()
	computeScore := s.divideByCost
	if total <= s.maxCost {
		computeScore = func(gain float64, _ int) float64 { return gain }
	}
	for {
		objective := s.evaluateCandidate(p)
		var scored []scoredMeasure
		for m := range s.costs {
			if !s.canAdd(p, m) || s.evaluationLimit-s.evaluationCount <= len(scored) {
				continue
			}
			if objectiveWith := s.evaluateToggled(p, m); isImprovement(objectiveWith, objective) {
				scored = append(scored, scoredMeasure{m, computeScore(objective-objectiveWith, m)})
			}
		}
		if len(scored) == 0 {
			return p
		}
		ranking := rankMeasures(scored)
		if s.evaluationLimit-s.evaluationCount < len(s.costs)+len(scored) {
			s.addImproving(p, objective, ranking)
			return p
		}
		s.toggleMeasure(p, ranking[0])
	}
}

// addImproving evaluates each of measures once, in order, and adds it to p if it
// improves the objective.
func (s *search) addImproving(p *candidate, objective float64, measures []int) {
	for _, m := range measures {
		if !s.canAdd(p, m) {
			continue
		}
		if objectiveWith := s.evaluateToggled(p, m); isImprovement(objectiveWith, objective) {
			s.toggleMeasure(p, m)
			objective = objectiveWith
		}
	}
}

// rankByMinGain returns the feasible measures with a positive computeMinGain, by
// descending gain per cost.
func (s *search) rankByMinGain(p *candidate, local []float64, measures []int) []scoredMeasure {
	var scored []scoredMeasure
	for _, m := range measures {
		if gain := s.computeMinGain(local, m); gain > 0 && s.canAdd(p, m) {
			scored = append(scored, scoredMeasure{m, s.divideByCost(gain, m)})
		}
	}
	sortByScore(scored)
	return scored
}
