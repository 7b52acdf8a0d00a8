package live

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

// There are twice as many probes before the timeout as after it, as in the simulator.
const (
	probesBeforeTimeout = 8
	probesAfterTimeout  = probesBeforeTimeout / 2
)

// Options holds the parameters of [Tune].
type Options struct {
	Problem     tuner.Problem // its ExposureWeight has no effect
	Lifetime    time.Duration
	ObjectCount int // at least 1
	// OnProbe, unless nil, is called after each probe with its age and the fraction of
	// shares found, or with the reason why the probe was discarded.
	OnProbe func(age time.Duration, foundRatio float64, err error)
}

// Tune selects (N, T) for network. It takes 1.5 times options.Lifetime. The error is
// [keystore.ErrLifetime] if the nodes do not confirm that lifetime.
func Tune(ctx context.Context, network mainline.Network, options Options) (Tuning, error) {
	learner := tuner.NewEstimator(options.Problem, sim.Never)
	b := batch{Options: options, network: network, params: learner.SelectNext()}
	if err := b.sealObjects(ctx); err != nil {
		return Tuning{}, err
	}
	stats, err := b.measureSurvival(ctx)
	if err != nil {
		return Tuning{}, err
	}
	learner.LearnOutcome(tuner.Outcome{Survival: stats})
	return summarizeTuning(options, stats, learner.Recommendation()), nil
}

// A batch is a set of random keys whose shares have one deadline.
type batch struct {
	Options
	network  mainline.Network
	params   tuner.ShareParams
	tickets  []vanish.Ticket
	sealTime time.Time
}

func (b *batch) sealObjects(ctx context.Context) error {
	var allShares []vanish.Share
	for range b.ObjectCount {
		ticket, shares, err := vanish.SplitKey(rand.Reader, []byte(rand.Text()), b.params.Shares, b.params.Threshold)
		if err != nil {
			return err
		}
		b.tickets = append(b.tickets, ticket)
		allShares = append(allShares, shares...)
	}
	plan, err := keystore.NewPlan(ctx, b.network, allShares, b.Lifetime)
	if err != nil {
		return err
	}
	defer plan.Close()
	receipt, err := plan.StoreShares(ctx)
	if err == nil && receipt.ReplicaCount == 0 {
		err = fmt.Errorf("no share was stored: %w", receipt.Failures[0])
	}
	b.sealTime = receipt.StartTime
	return err
}

// computeProbeAge returns the age at which the probe with the given index starts. The
// probes before the timeout are centred in their intervals, since the shares expire
// exactly at the timeout. The last probe is at 1.5 times the timeout.
func (b *batch) computeProbeAge(index int) time.Duration {
	if index < probesBeforeTimeout {
		return b.Lifetime / (2 * probesBeforeTimeout) * time.Duration(2*index+1)
	}
	return b.Lifetime*3/2 - b.Lifetime/probesBeforeTimeout*time.Duration(probesBeforeTimeout+probesAfterTimeout-1-index)
}

// measureSurvival runs all probes. It discards those that fail, and returns an error
// if that leaves none before the timeout, or if the last one fails.
func (b *batch) measureSurvival(ctx context.Context) (*tuner.SurvivalStats, error) {
	stats := &tuner.SurvivalStats{Timeout: b.Lifetime, Exposed: make(tuner.ShareHistogram, b.params.Shares+1)}
	stats.Exposed[0] = float64(b.ObjectCount) // a real publisher cannot observe attackers
	var probeErr error
	for index := range probesBeforeTimeout + probesAfterTimeout {
		age := b.computeProbeAge(index)
		select {
		case <-time.After(time.Until(b.sealTime.Add(age))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var found tuner.ShareHistogram
		if found, probeErr = b.runProbe(ctx, age); probeErr == nil {
			stats.Ages = append(stats.Ages, age)
			stats.Found = append(stats.Found, found)
		}
		if b.OnProbe != nil {
			b.OnProbe(age, computeFoundRatio(found), probeErr)
		}
		if index == probesBeforeTimeout-1 && stats.Ages == nil {
			return nil, fmt.Errorf("no probe succeeded within the lifetime of %s: %w", setting.FormatDuration(b.Lifetime), probeErr)
		}
	}
	if probeErr != nil {
		return nil, fmt.Errorf("the last probe failed: %w", probeErr)
	}
	return stats, nil
}

// runProbe counts the objects by their number of retrievable shares. It dials a new
// client, as opening a file does. A probe for an age before the timeout fails if it
// does not finish by then, since expiry would be counted as loss.
func (b *batch) runProbe(ctx context.Context, age time.Duration) (tuner.ShareHistogram, error) {
	if age < b.Lifetime {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, b.sealTime.Add(b.Lifetime))
		defer cancel()
	}
	found, err := b.countShares(ctx)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, errors.New("the shares expired during the probe; use a longer lifetime or fewer objects")
	}
	return found, err
}

func (b *batch) countShares(ctx context.Context) (tuner.ShareHistogram, error) {
	client, err := mainline.Dial(ctx, b.network)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	found := make(tuner.ShareHistogram, b.params.Shares+1)
	for i := range b.tickets {
		collector, err := keystore.FetchShares(ctx, client, &b.tickets[i], b.params.Shares)
		if err != nil {
			return nil, err
		}
		found[collector.ShareCount()]++
	}
	return found, nil
}

// computeFoundRatio returns the fraction of all shares that h counts as found.
func computeFoundRatio(h tuner.ShareHistogram) float64 {
	var foundCount, totalCount float64
	for k, objectCount := range h {
		foundCount += objectCount * float64(k)
		totalCount += objectCount * float64(len(h)-1)
	}
	return foundCount / totalCount
}

func summarizeTuning(options Options, stats *tuner.SurvivalStats, params tuner.ShareParams) Tuning {
	only := tuner.Problem{MinShares: params.Shares, MaxShares: params.Shares}
	t := Tuning{
		Version:         formatVersion,
		LifetimeSeconds: options.Lifetime.Seconds(),
		Shares:          params.Shares,
		Threshold:       params.Threshold,
		ObjectCount:     options.ObjectCount,
		ProbeCount:      len(stats.Ages),
		Similarity:      metric.Round(stats.ComputeScores(&only)[params.Threshold-1].Similarity),
		FeasibleCount:   stats.CountFeasible(&options.Problem),
		Warning:         stats.DescribeInfeasibility(&options.Problem, params),
	}
	if median := stats.ComputeMedianLifetime(params); median != sim.Never {
		t.MedianLifetimeSeconds = new(median.Seconds())
	}
	return t
}
