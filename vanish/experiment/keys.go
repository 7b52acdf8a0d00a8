package experiment

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/ibe"
)

// A keyRing holds the keys of the one recipient of all objects, and the time server.
type keyRing struct {
	params      vanish.Params // with the recipient's public key
	credentials vanish.Credentials
	timeServer  *ibe.Authority // nil unless the scheme is FullPP
}

// newKeyRing generates the keys that params.Scheme needs. The errors are ignored because
// ChaCha8.Read never fails.
func newKeyRing(w *world.World, params vanish.Params) keyRing {
	const recipientName = "recipient"
	k := keyRing{params: params}
	stream := w.Stream("vanish recipient", 0)
	random := stream.ChaCha8()
	if params.Scheme == vanish.SafeVanish {
		k.credentials.RecipientKey, _ = vanish.NewRecipient(random)
		k.params.Recipient = k.credentials.RecipientKey.PublicKey()
	} else if params.Scheme.HasRecipient() {
		keyCentre, _ := ibe.NewAuthority(random)
		k.params.Identity = keyCentre.NewIdentity(recipientName)
		k.credentials.IdentityKey = keyCentre.ExtractKey(recipientName)
	}
	if params.Scheme == vanish.FullPP {
		k.timeServer, _ = ibe.NewAuthority(random)
	}
	return k
}

// deriveBatchKeys returns the parameters that seal a batch with the given releaseTime, and
// the credentials that the recipient has from that time on.
func (k keyRing) deriveBatchKeys(releaseTime time.Duration) (vanish.Params, vanish.Credentials) {
	if k.timeServer != nil {
		name := fmt.Sprint(releaseTime)
		k.params.ReleaseTime = k.timeServer.NewIdentity(name)
		k.credentials.ReleaseKey = k.timeServer.ExtractKey(name)
	}
	return k.params, k.credentials
}
