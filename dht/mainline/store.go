package mainline

import (
	"crypto/ed25519"
	"crypto/subtle"
	"fmt"
	"sync"
	"time"

	"github.com/anacrolix/dht/v2/bep44"
	"github.com/anacrolix/dht/v2/krpc"
)

// An item is a BEP 44 item. publicKey and signature are zero if it is immutable.
type item struct {
	value     rawValue
	publicKey [ed25519.PublicKeySize]byte
	signature [ed25519.SignatureSize]byte
	sequence  int64
}

type storedItem struct {
	item     // value is the node's only copy
	deadline time.Time
	timer    *time.Timer
}

// isExpired checks both clocks, because the monotonic one stops during a suspend.
func (s *storedItem) isExpired(now time.Time) bool {
	return !now.Before(s.deadline) || !now.Round(0).Before(s.deadline)
}

// An itemStore holds at most maxItems items, and overwrites each with zeros at its
// deadline. It never evicts an item earlier. It is safe for concurrent use.
type itemStore struct {
	maxItems int

	mutex        sync.Mutex
	items        map[ID]*storedItem // by target; nil after closeStore
	expiredCount uint64
}

func newItemStore(maxItems int) *itemStore {
	return &itemStore{maxItems: maxItems, items: map[ID]*storedItem{}}
}

// putItem stores a copy of incoming for at least ttl, and returns its remaining TTL.
// If cas is not 0, it must equal the sequence number of an item that is replaced.
func (s *itemStore) putItem(target ID, incoming *item, cas int64, ttl time.Duration) (time.Duration, *krpc.Error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	stored := s.findLiveItem(target, now)
	switch {
	case stored == nil && (len(s.items) >= s.maxItems || s.items == nil):
		return 0, &krpc.Error{Code: krpc.ErrorCodeServerError, Msg: fmt.Sprintf("the store is full, with %d items", len(s.items))}
	case stored == nil:
		stored = &storedItem{timer: time.AfterFunc(ttl, func() { s.handleDeadline(target) })}
		s.items[target] = stored
	case stored.sequence == incoming.sequence && subtle.ConstantTimeCompare(stored.value, incoming.value) == 1:
		ttl = max(ttl, stored.deadline.Sub(now)) // otherwise any reader could delete the item
	case stored.sequence >= incoming.sequence:
		return 0, &bep44.ErrSequenceNumberLessThanCurrent
	case cas != 0 && cas != stored.sequence:
		return 0, &bep44.ErrCasHashMismatched
	}
	clear(stored.value)
	stored.item = *incoming
	stored.value = concatBytewise(incoming.value)
	stored.deadline = now.Add(ttl)
	stored.timer.Reset(ttl)
	return ttl, nil
}

// visitItem calls visit with the item at target, if there is one. visit must not
// retain the item, and must overwrite any copy of its value.
func (s *itemStore) visitItem(target ID, visit func(*item)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if stored := s.findLiveItem(target, time.Now()); stored != nil {
		visit(&stored.item)
	}
}

func (s *itemStore) handleDeadline(target ID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.findLiveItem(target, time.Now())
}

// findLiveItem returns the item at target, or nil. It erases an expired item. The
// caller must hold s.mutex.
func (s *itemStore) findLiveItem(target ID, now time.Time) *storedItem {
	stored := s.items[target]
	if stored == nil || !stored.isExpired(now) {
		return stored
	}
	s.eraseItem(target)
	s.expiredCount++
	return nil
}

func (s *itemStore) eraseItem(target ID) {
	stored := s.items[target]
	stored.timer.Stop()
	clear(stored.value)
	delete(s.items, target)
}

// countItems returns the number of items that are stored, and that have expired.
func (s *itemStore) countItems() (storedCount int, expiredCount uint64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.items), s.expiredCount
}

// closeStore erases all items, and rejects later puts.
func (s *itemStore) closeStore() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for target := range s.items {
		s.eraseItem(target)
	}
	s.items = nil
}
