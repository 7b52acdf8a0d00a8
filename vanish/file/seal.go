package file

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	"filippo.io/age"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

// SealOptions holds the parameters of [Seal].
type SealOptions struct {
	Shares, Threshold int
	Lifetime          time.Duration // 0 for the nodes' default TTL
}

// A StoreResult describes the shares that [Seal] or [Extend] has stored.
type StoreResult struct {
	keystore.Receipt
	Shares, Threshold int
	FoundCount        int // shares that a new client fetched afterwards
}

// Seal encrypts src to dst, stores the shares of the key on network, and verifies that
// [Open] can fetch them. After an error, the caller must discard dst.
//
// If the nodes do not confirm the lifetime, the error is [keystore.ErrLifetime], and
// Seal has read, written and stored nothing. The lifetime starts after src is
// encrypted. ctx cancels the network operations, but not the copying.
func Seal(ctx context.Context, dst io.Writer, src io.Reader, network mainline.Network, options SealOptions) (StoreResult, error) {
	r := &recipient{ctx: ctx, network: network, options: options}
	defer r.releaseResources()
	if err := encryptFile(dst, src, r); err != nil {
		return StoreResult{}, cmp.Or(r.wrapErr, err) // age adds a prefix to wrapErr
	}
	return storeAndVerify(ctx, network, r.plan, r.ticket)
}

// Extend restarts the lifetime of the sealed file in src, of which it reads only the
// header. It recomputes all N shares from T of them, and stores them on the nodes that
// are now closest. It never shortens a lifetime. If lifetime is 0, it uses the nodes'
// default TTL. Its errors are those of [Open] and [Seal].
func Extend(ctx context.Context, src io.Reader, network mainline.Network, lifetime time.Duration) (StoreResult, error) {
	i := identity{ctx: ctx, network: network}
	defer i.eraseSecrets()
	if _, err := age.Decrypt(externalReader{src}, &i); err != nil {
		return StoreResult{}, i.translateError(err)
	}
	shares, err := i.collector.RecoverShares()
	if err != nil {
		return StoreResult{}, err
	}
	defer eraseShares(shares)
	plan, err := keystore.NewPlan(ctx, network, shares, lifetime)
	if err != nil {
		return StoreResult{}, err
	}
	defer plan.Close()
	result, err := storeAndVerify(ctx, network, plan, i.ticket)
	if err == nil && result.StoredShareCount < result.Threshold { // the old replicas pass the verification
		err = fmt.Errorf("the lifetime was not extended: nodes stored %d shares, and it takes %d: %w", result.StoredShareCount, result.Threshold, result.Failures[0])
	}
	return result, err
}

// storeAndVerify executes plan, and then recovers the key of ticket as [Open] does.
func storeAndVerify(ctx context.Context, network mainline.Network, plan *keystore.Plan, ticket vanish.Ticket) (StoreResult, error) {
	receipt, err := plan.StoreShares(ctx)
	if err != nil {
		return StoreResult{}, err
	}
	i := identity{ctx: ctx, network: network, ticket: ticket}
	defer i.eraseSecrets()
	if err := i.fetchKey(ticket.Shares); err != nil {
		if len(receipt.Failures) > 0 {
			err = fmt.Errorf("%w; %d puts failed, the first with: %w", err, len(receipt.Failures), receipt.Failures[0])
		}
		return StoreResult{}, fmt.Errorf("the file could not be opened again: %w", err)
	}
	return StoreResult{Receipt: receipt, Shares: ticket.Shares, Threshold: ticket.Threshold, FoundCount: i.collector.ShareCount()}, nil
}

func encryptFile(dst io.Writer, src io.Reader, r age.Recipient) error {
	w, err := age.Encrypt(dst, r)
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, src); err != nil {
		return err
	}
	return w.Close()
}

// A recipient is an [age.Recipient] that splits the file key and plans its storage.
type recipient struct {
	ctx     context.Context
	network mainline.Network
	options SealOptions

	// Wrap sets these.
	ticket  vanish.Ticket
	shares  []vanish.Share
	plan    *keystore.Plan
	wrapErr error
}

func (r *recipient) Wrap(fileKey []byte) ([]*age.Stanza, error) {
	r.ticket, r.shares, r.wrapErr = vanish.SplitKey(rand.Reader, fileKey, r.options.Shares, r.options.Threshold)
	if r.wrapErr == nil {
		r.plan, r.wrapErr = keystore.NewPlan(r.ctx, r.network, r.shares, r.options.Lifetime)
	}
	return []*age.Stanza{encodeTicket(&r.ticket)}, r.wrapErr
}

func (r *recipient) releaseResources() {
	eraseShares(r.shares)
	if r.plan != nil {
		r.plan.Close()
	}
}

func eraseShares(shares []vanish.Share) {
	for _, share := range shares {
		clear(share.Data)
	}
}
