package keystore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish"
)

// maxPlanAge is the age after which StoreShares repeats the lookups of a plan, because
// nodes leave and write tokens expire.
const maxPlanAge = time.Minute

// ErrLifetime means that the nodes did not confirm the lifetime. No share was sent.
var ErrLifetime = errors.New("the network cannot give the lifetime")

// A Plan holds, for each of some shares, the nodes that have confirmed its lifetime.
type Plan struct {
	network  mainline.Network
	shares   []vanish.Share
	lifetime time.Duration

	client     *mainline.Client
	placements []*mainline.Placement // by index in shares
	lookupTime time.Time
}

// NewPlan finds at least one node for each share that confirms lifetime. If lifetime
// is 0, it uses the nodes' default TTL. The caller must close the plan. The error is
// [ErrLifetime], [mainline.ErrNoReply] or that of ctx.
func NewPlan(ctx context.Context, network mainline.Network, shares []vanish.Share, lifetime time.Duration) (*Plan, error) {
	p := &Plan{network: network, shares: shares, lifetime: lifetime}
	if err := p.findPlacements(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// findPlacements dials a new client, looks up all shares and validates p.lifetime.
func (p *Plan) findPlacements(ctx context.Context) (err error) {
	p.Close()
	p.lookupTime = time.Now()
	if p.client, err = mainline.Dial(ctx, p.network); err != nil {
		return err
	}
	p.placements = make([]*mainline.Placement, len(p.shares))
	err = forEachConcurrently(ctx, len(p.shares), func(ctx context.Context, index int) (err error) {
		p.placements[index], err = p.client.FindPlacement(ctx, mainline.Key(p.shares[index].Location))
		if err == nil && p.placements[index].Limits().Max == 0 {
			return fmt.Errorf("%w: the nodes closest to a share confirm no TTL, so they might keep it forever; "+
				"use nodes of `dhtsim node` or `dhtsim testnet`. Nothing was stored", ErrLifetime)
		}
		return err
	})
	if err != nil {
		return err
	}
	return p.resolveLifetime()
}

// resolveLifetime sets p.lifetime to the default TTL if it is 0, and returns an error
// if it exceeds the longest TTL that is confirmed for every share.
func (p *Plan) resolveLifetime() error {
	common := mainline.TTLLimits{Default: math.MaxInt64, Max: math.MaxInt64}
	for _, placement := range p.placements {
		common.Default = min(common.Default, placement.Limits().Default)
		common.Max = min(common.Max, placement.Limits().Max)
	}
	if p.lifetime == 0 {
		p.lifetime = common.Default
	}
	if p.lifetime > common.Max {
		return fmt.Errorf("%w of %s: its nodes confirm at most %s. Nothing was stored",
			ErrLifetime, setting.FormatDuration(p.lifetime), setting.FormatDuration(common.Max))
	}
	return nil
}

// A Receipt is the result of [Plan.StoreShares].
type Receipt struct {
	StartTime        time.Time // the lifetime of every share is counted from it
	Expiry           time.Time // of the last replica, including those that an earlier put stored for longer
	StoredShareCount int       // shares with at least one replica
	ReplicaCount     int
	Failures         []error // one for each put that a node rejected or did not acknowledge
}

// StoreShares stores all shares with one deadline, which is the plan's lifetime from
// now. Failed puts are listed in the receipt. The error is one of [NewPlan]'s.
func (p *Plan) StoreShares(ctx context.Context) (Receipt, error) {
	if time.Since(p.lookupTime) > maxPlanAge {
		if err := p.findPlacements(ctx); err != nil {
			return Receipt{}, err
		}
	}
	receipt := Receipt{StartTime: time.Now()}
	deadline := receipt.StartTime.Add(p.lifetime)
	results := make([]mainline.PutResult, len(p.shares))
	err := forEachConcurrently(ctx, len(p.shares), func(ctx context.Context, index int) error {
		result, err := p.client.PutUntil(ctx, p.placements[index], p.shares[index].Data, deadline)
		if err != nil && result.Failures == nil {
			result.Failures = []error{err}
		}
		results[index] = result
		return ctx.Err()
	})
	for _, result := range results {
		if result.Expiry.After(receipt.Expiry) {
			receipt.Expiry = result.Expiry
		}
		receipt.StoredShareCount += min(result.ReplicaCount, 1)
		receipt.ReplicaCount += result.ReplicaCount
		receipt.Failures = append(receipt.Failures, result.Failures...)
	}
	return receipt, err
}

// Close closes the plan's client.
func (p *Plan) Close() {
	if p.client != nil {
		p.client.Close()
	}
}
