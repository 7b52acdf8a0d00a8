package tuner

import (
	"gonum.org/v1/gonum/mat"

	"github.com/dhtsim/dhtsim/sim"
)

const (
	featureCount = 6
	// ridgePenalty keeps gram invertible with fewer outcomes than featureCount.
	ridgePenalty = 1e-3
)

type regressionLearner struct {
	problem     Problem
	candidates  []ShareParams
	random      sim.Stream
	batchParams []ShareParams // by batch index
	best        ShareParams

	// The normal equations of least squares: gram × weights = moments.
	gram    *mat.SymDense
	moments *mat.VecDense
}

// NewRegression returns a learner that fits a quadratic in N and T/N to the rewards,
// and recommends its maximum. The paper specifies no model for this baseline. It
// explores like [NewSARSA].
func NewRegression(p Problem, random sim.Stream) Learner {
	r := &regressionLearner{
		problem:    p,
		candidates: p.ListCandidates(),
		random:     random,
		best:       p.Default,
		gram:       mat.NewSymDense(featureCount, nil),
		moments:    mat.NewVecDense(featureCount, nil),
	}
	for i := range featureCount {
		r.gram.SetSym(i, i, ridgePenalty)
	}
	return r
}

func (r *regressionLearner) computeFeatures(s ShareParams) *mat.VecDense {
	p := &r.problem
	n := float64(s.Shares-p.Default.Shares) / float64(p.MaxShares-p.MinShares+1)
	ratio := float64(s.Threshold) / float64(s.Shares)
	return mat.NewVecDense(featureCount, []float64{1, n, ratio, n * n, n * ratio, ratio * ratio})
}

func (r *regressionLearner) SelectNext() ShareParams {
	params := r.best
	if index, explores := r.problem.sampleExploration(len(r.batchParams), r.candidates, &r.random); explores {
		params = r.candidates[index]
	}
	r.batchParams = append(r.batchParams, params)
	return params
}

func (r *regressionLearner) Recommendation() ShareParams { return r.best }

func (r *regressionLearner) LearnOutcome(o Outcome) {
	features := r.computeFeatures(r.batchParams[o.BatchIndex])
	r.gram.SymRankOne(r.gram, 1, features)
	r.moments.AddScaledVec(r.moments, o.Reward, features)
	var weights mat.VecDense
	if err := weights.SolveVec(r.gram, r.moments); err != nil {
		panic(err) // ridgePenalty bounds the condition number
	}
	predictions := make([]float64, len(r.candidates))
	for i, candidate := range r.candidates {
		predictions[i] = mat.Dot(&weights, r.computeFeatures(candidate))
	}
	r.best = r.problem.selectBest(r.candidates, predictions)
}
