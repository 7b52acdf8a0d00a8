package experiment

import (
	"bytes"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish"
)

// An object is one sealed message and its measurements.
type object struct {
	storedCount   int  // distinct shares that nodes serve, at the last scan
	capturedCount int  // distinct shares in the capture log, at the last scan
	decrypted     bool // it has been decrypted with the recipient's credentials
	ObjectStatus

	shares    []share
	captured  shareSet
	sealed    *vanish.Object
	plaintext []byte
}

// A share is one Shamir share of an object's key, as it was published.
type share struct {
	object       *object // nil after the object's last probe
	data         []byte
	index        int32 // in object.shares
	replicaCount int32 // on nodes that serve it
}

// initializeFromSealed sets every field of o. The shares point to o, so it must not be
// copied afterwards.
func (o *object) initializeFromSealed(sealed *vanish.Object, shares []vanish.Share, plaintext []byte) {
	*o = object{
		ObjectStatus: ObjectStatus{
			Keys:               make([]dht.Key, len(shares)),
			Threshold:          sealed.Threshold,
			FirstUnavailableAt: sim.Never,
			CapturedAt:         sim.Never,
		},
		shares:    make([]share, len(shares)),
		sealed:    sealed,
		plaintext: plaintext,
	}
	for i, s := range shares {
		o.Keys[i] = dht.Key(s.Location)
		// All s.Data share one array, which a single replica would otherwise retain.
		o.shares[i] = share{object: o, data: bytes.Clone(s.Data), index: int32(i)}
	}
}

func (o *object) isPublished() bool { return o.PublisherID != "" }

// addReplicas adds delta to replicaCount, and updates the object's storedCount.
func (s *share) addReplicas(delta int32) {
	if s.object == nil {
		return
	}
	s.object.storedCount += int(min(s.replicaCount+delta, 1) - min(s.replicaCount, 1))
	s.replicaCount += delta
}

// recordCapture marks the share at index as captured. At the T-th distinct share,
// the attackers try to decrypt the object without credentials.
func (o *object) recordCapture(index int, capturedAt time.Duration) {
	if o.captured.hasIndex(index) {
		return
	}
	o.captured.addIndex(index)
	o.capturedCount++
	if o.capturedCount == o.Threshold && o.tryDecrypt(&o.captured, nil) {
		o.CapturedAt = capturedAt
	}
}

// tryDecrypt verifies and combines the shares in subset, and reports whether the
// resulting key decrypts the object to its plaintext. credentials may be nil.
func (o *object) tryDecrypt(subset *shareSet, credentials *vanish.Credentials) bool {
	collector := o.sealed.NewCollector(credentials)
	for i := range o.shares {
		if subset.hasIndex(i) {
			collector.AddShare(i, o.shares[i].data)
		}
	}
	plaintext, err := collector.Open()
	return err == nil && bytes.Equal(plaintext, o.plaintext)
}
