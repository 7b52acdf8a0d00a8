package mainline

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/anacrolix/dht/v2/bep44"
	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
)

// Changing seedLabel makes every stored item unreachable.
const seedLabel = "vanish 1 bep 44 seed"

// ErrNotStored means that no node acknowledged a put.
var ErrNotStored = errors.New("no node stored the item")

// A Key identifies an item.
type Key [20]byte

func (k Key) deriveKeyPair() (ed25519.PrivateKey, [ed25519.PublicKeySize]byte) {
	seed := sha256.Sum256(append([]byte(seedLabel), k[:]...))
	privateKey := ed25519.NewKeyFromSeed(seed[:])
	return privateKey, [ed25519.PublicKeySize]byte(privateKey.Public().(ed25519.PublicKey))
}

// Target returns the item's BEP 44 target.
func (k Key) Target() ID {
	_, publicKey := k.deriveKeyPair()
	return bep44.MakeMutableTarget(publicKey, nil)
}

// signValue returns the arguments of a put of value, without a token.
func (k Key) signValue(value []byte) krpc.MsgArgs {
	privateKey, publicKey := k.deriveKeyPair()
	put := bep44.Put{V: value, Seq: math.MaxInt64}
	put.Sign(privateKey)
	return krpc.MsgArgs{V: value, K: publicKey, Seq: &put.Seq, Sig: put.Sig}
}

// Put stores a value of up to 996 bytes on the K closest nodes with a standard BEP 44
// put, so the nodes decide whether it expires. The error is [ErrNoReply], that of
// ctx, or [ErrNotStored] with the first node's error.
func (n *Node) Put(ctx context.Context, key Key, value []byte) error {
	result, err := n.runLookup(ctx, "get", key.Target(), itemAlpha, func(*krpc.Return) {})
	if err != nil {
		return err
	}
	_, _, err = n.sendPuts(ctx, result.contacts, "put", key.signValue(value))
	return err
}

// sendPuts sends a query to all contacts concurrently, each with its token. It returns
// the successful replies and the errors, and fails if no reply is successful.
func (n *Node) sendPuts(ctx context.Context, contacts []contact, method string, args krpc.MsgArgs) (replies []*krpc.Return, failures []error, _ error) {
	var puts sync.WaitGroup
	var mutex sync.Mutex
	for _, c := range contacts {
		puts.Go(func() {
			argsWithToken := args
			argsWithToken.Token = c.token
			reply, err := n.sendQuery(ctx, c.address, method, argsWithToken)
			mutex.Lock()
			defer mutex.Unlock()
			if err != nil {
				failures = append(failures, fmt.Errorf("%v: %w", c.address, err))
			} else {
				replies = append(replies, reply)
			}
		})
	}
	puts.Wait()
	if ctx.Err() == nil && len(replies) == 0 {
		return nil, failures, fmt.Errorf("%w: %w", ErrNotStored, failures[0])
	}
	return replies, failures, ctx.Err()
}

// Get calls accept with each value for key that has a valid signature, until accept
// returns true or the lookup ends. The calls are sequential. The error is
// [ErrNoReply] or that of ctx.
func (n *Node) Get(ctx context.Context, key Key, accept func(value []byte) bool) error {
	lookupCtx, cancelLookup := context.WithCancel(ctx)
	defer cancelLookup()
	_, publicKey := key.deriveKeyPair()
	var mutex sync.Mutex
	_, err := n.runLookup(lookupCtx, "get", bep44.MakeMutableTarget(publicKey, nil), itemAlpha, func(reply *krpc.Return) {
		mutex.Lock()
		defer mutex.Unlock()
		if lookupCtx.Err() != nil || reply.Seq == nil || !bep44.Verify(publicKey[:], nil, *reply.Seq, reply.V, reply.Sig[:]) {
			return
		}
		var value []byte
		if bencode.Unmarshal(reply.V, &value) == nil && accept(value) {
			cancelLookup()
		}
	})
	if lookupCtx.Err() != nil {
		return ctx.Err()
	}
	return err
}
