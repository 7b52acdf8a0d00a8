package keystore

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/vanish"
)

// maxConcurrentLookups keeps the replies within the socket's receive buffer.
const maxConcurrentLookups = 10

// FetchShares gets the shares of ticket until it has stopCount authentic ones, or has
// looked up all of them. The caller should reset the returned collector after use.
func FetchShares(ctx context.Context, client *mainline.Client, ticket *vanish.Ticket, stopCount int) (*vanish.KeyCollector, error) {
	f := fetch{
		client:    client,
		locations: ticket.Locations(),
		stopCount: stopCount,
		present:   make([]bool, ticket.Shares),
		collector: ticket.NewKeyCollector(),
	}
	// The first round adds contacts to the client's table, through which the second
	// can succeed even if the bootstrap nodes' contacts are offline.
	for round := 0; round < 2 && f.collector.ShareCount() < stopCount; round++ {
		if err := f.getMissingShares(ctx); err != nil {
			f.collector.Reset()
			return nil, err
		}
	}
	return f.collector, nil
}

type fetch struct {
	client    *mainline.Client
	locations []vanish.Location
	stopCount int
	present   []bool // by share index

	mutex     sync.Mutex
	collector *vanish.KeyCollector
}

// getMissingShares looks up each share that is not yet present, until stopCount are.
func (f *fetch) getMissingShares(ctx context.Context) error {
	roundCtx, cancelRound := context.WithCancel(ctx)
	defer cancelRound()
	err := forEachConcurrently(roundCtx, len(f.locations), func(ctx context.Context, index int) error {
		if f.present[index] {
			return nil
		}
		return f.client.Get(ctx, mainline.Key(f.locations[index]), func(value []byte) bool {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			f.present[index] = f.collector.AddShare(index, value)
			if f.collector.ShareCount() >= f.stopCount {
				cancelRound()
			}
			return f.present[index]
		})
	})
	if roundCtx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// forEachConcurrently calls task for each index below count, with at most
// maxConcurrentLookups calls at a time. It stops at the first error, and returns it.
func forEachConcurrently(ctx context.Context, count int, task func(ctx context.Context, index int) error) error {
	tasks, tasksCtx := errgroup.WithContext(ctx)
	tasks.SetLimit(maxConcurrentLookups)
	for index := range count {
		tasks.Go(func() error {
			if err := tasksCtx.Err(); err != nil {
				return err
			}
			return task(tasksCtx, index)
		})
	}
	return tasks.Wait()
}
