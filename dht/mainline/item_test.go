package mainline

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/anacrolix/dht/v2/bep44"
	"github.com/anacrolix/dht/v2/exts/getput"
	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
)

// The expected target was computed with OpenSSL, from the package documentation.
func TestKeyTarget_MatchesTestVector(t *testing.T) {
	var key Key
	for i := range key {
		key[i] = byte(i)
	}
	if target := key.Target(); hex.EncodeToString(target[:]) != "476878ab064d05dcae5bd90576514c28dad98cb2" {
		t.Errorf("the target is %x", target)
	}
}

func TestPutUntil_StoresStandardItemThatCannotBeReplaced(t *testing.T) {
	testnet := startTestnet(t, K)
	client := dialAddress(t, testnet.Nodes[0].Address())
	key := Key{1}
	if result := must(putWithTTL(t, client, key, []byte("first"), time.Hour)); result.ReplicaCount != K {
		t.Errorf("%d replicas were stored, expected %d", result.ReplicaCount, K)
	}
	if err := client.Put(t.Context(), key, []byte("second")); !errors.Is(err, ErrNotStored) || !errors.Is(err, bep44.ErrSequenceNumberLessThanCurrent) {
		t.Errorf("replacing the item returned %v, expected the nodes' error reply", err)
	}
	if actual := getAllValues(t, client, key); !slices.Equal(actual, slices.Repeat([]string{"first"}, K)) {
		t.Errorf("the nodes store %q", actual)
	}
	// The library's own get verifies the signature and the target.
	item, _, err := getput.Get(t.Context(), key.Target(), testnet.Nodes[1].server, nil, nil)
	if err != nil || string(item.V) != "5:first" || !item.Mutable {
		t.Errorf("the library's get returned %q, %v", item.V, err)
	}
}

func TestNode_ValidatesPutsAsInBEP44(t *testing.T) {
	n := startLoopbackNode(t, Config{})
	client := dialAddress(t, n.Address())
	token := must(client.FindPlacement(t.Context(), Key{})).contacts[0].token
	privateKey, publicKey := Key{}.deriveKeyPair()
	signPut := func(value string, sequence, cas int64) krpc.MsgArgs {
		put := bep44.Put{V: value, Seq: sequence, Salt: []byte("salt")}
		put.Sign(privateKey)
		return krpc.MsgArgs{Token: token, V: value, K: publicKey, Seq: &sequence, Cas: cas, Salt: put.Salt, Sig: put.Sig}
	}
	forged := signPut("signed", 9, 0)
	forged.V = "forged"
	for i, c := range []struct {
		method       string
		args         krpc.MsgArgs
		expectedCode int
	}{
		{"put", signPut("a", 1, 0), 0},
		{"put", signPut("b", 1, 0), krpc.ErrorCodeSequenceNumberLessThanCurrent},
		{"put", signPut("b", 3, 2), krpc.ErrorCodeCasHashMismatched},
		{"put", signPut("c", 3, 1), 0},
		{"put", forged, krpc.ErrorCodeInvalidSignature},
		{"put", signPut(strings.Repeat("x", 997), 4, 0), krpc.ErrorCodeMessageValueFieldTooBig},
		{"put", krpc.MsgArgs{Token: token, V: "immutable"}, 0},
		{"put", krpc.MsgArgs{Token: "12345678", V: "wrong token"}, krpc.ErrorCodeProtocolError},
		{ttlPutMethod, krpc.MsgArgs{Token: token, V: ttlPayload{time.Hour + 1, []byte("too long")}}, krpc.ErrorCodeProtocolError},
		{ttlPutMethod, krpc.MsgArgs{Token: token, V: ttlPayload{TTL: time.Hour}}, krpc.ErrorCodeProtocolError},
		{"unknown", krpc.MsgArgs{}, krpc.ErrorCodeMethodUnknown},
	} {
		_, err := client.node.sendQuery(t.Context(), n.Address(), c.method, c.args)
		if reply, _ := errors.AsType[krpc.Error](err); reply.Code != c.expectedCode || (err == nil) != (c.expectedCode == 0) {
			t.Errorf("query %d returned %v, expected code %d", i, err, c.expectedCode)
		}
	}
	for expected, put := range map[string]bep44.Put{"1:c": {K: &publicKey, Salt: []byte("salt")}, "9:immutable": {V: "immutable"}} {
		if item, _, err := getput.Get(t.Context(), put.Target(), client.node.server, nil, put.Salt); err != nil || string(item.V) != expected {
			t.Errorf("the library's get returned %q, %v; expected %q", item.V, err, expected)
		}
	}
}

func TestGet_IgnoresValuesWithInvalidSignature(t *testing.T) {
	n := startLoopbackNode(t, Config{})
	client := dialAddress(t, n.Address())
	requireNoError(t, client.Put(t.Context(), Key{1}, []byte("value")))
	n.storage.store.visitItem(Key{1}.Target(), func(stored *item) { stored.value[2] = 'V' })
	if actual := getAllValues(t, client, Key{1}); actual != nil {
		t.Errorf("Get returned %q", actual)
	}
}

func TestPutUntil_SendsValueOnlyToNodesThatConfirmTTL(t *testing.T) {
	long := startLoopbackNode(t, Config{})
	short := startLoopbackNode(t, Config{TTL: TTLLimits{time.Minute, time.Minute}})
	requireNoError(t, short.PopulateTable(t.Context(), []*Node{long}))
	client := dialAddress(t, short.Address())
	if _, err := putWithTTL(t, client, Key{1}, []byte("x"), 2*time.Hour); !errors.Is(err, ErrNotStored) {
		t.Errorf("a TTL above every limit returned %v", err)
	}
	must(putWithTTL(t, client, Key{2}, []byte("x"), 30*time.Minute))
	if l, s := long.ReadStats(), short.ReadStats(); l.StoredPuts != 1 || l.RejectedPuts+s.StoredPuts+s.RejectedPuts != 0 {
		t.Errorf("expected one put, at the node with the longer TTL; its stats are %+v, and the other's %+v", l, s)
	}
}

func TestNode_RejectsNewItemsWhenFull(t *testing.T) {
	client := dialAddress(t, startLoopbackNode(t, Config{MaxItems: 1}).Address())
	must(putWithTTL(t, client, Key{1}, []byte("first"), 10*time.Minute))
	if _, err := putWithTTL(t, client, Key{2}, []byte("second"), time.Hour); err == nil || !strings.Contains(err.Error(), "the store is full") {
		t.Errorf("a put on a full node returned %v", err)
	}
	must(putWithTTL(t, client, Key{1}, []byte("first"), time.Hour))
	if result := must(putWithTTL(t, client, Key{1}, []byte("first"), time.Minute)); time.Until(result.Expiry) < 50*time.Minute {
		t.Errorf("the item expires at %v, expected the longest TTL so far, 1h", result.Expiry)
	}
}

func TestItemStore_OverwritesItemAtItsLatestDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newItemStore(1)
		for _, ttl := range []time.Duration{time.Hour, time.Hour, time.Second} { // at 0, 20 and 40 minutes
			if _, err := s.putItem(ID{}, &item{value: rawValue("1:x")}, 0, ttl); err != nil {
				t.Fatal(err)
			}
			time.Sleep(20 * time.Minute)
		}
		var buffer []byte
		time.Sleep(20*time.Minute - 1)
		s.visitItem(ID{}, func(stored *item) { buffer = stored.value })
		time.Sleep(time.Nanosecond)
		synctest.Wait()
		if storedCount, expiredCount := s.countItems(); storedCount != 0 || expiredCount != 1 || !bytes.Equal(buffer, []byte{0, 0, 0}) {
			t.Errorf("after 80 minutes %d items are stored and %d expired, and the buffer is %q", storedCount, expiredCount, buffer)
		}
	})
}

func TestToken_IsBoundToAddressAndExpires(t *testing.T) {
	var secret tokenSecret
	now := time.Now()
	token := secret.issueToken(localhost, now)
	if !secret.verifyToken(token, localhost, now.Add(tokenInterval)) || secret.verifyToken(token, localhost, now.Add(2*tokenInterval)) || secret.verifyToken(token, localhost.Next(), now) {
		t.Error("a token must be valid after one interval, but not after two or for another address")
	}
}

// The library's decoder is the reference for every packet that it accepts.
func FuzzRawValue_MatchesLibraryDecoder(f *testing.F) {
	f.Add(bencode.MustMarshal(Key{}.signValue(make([]byte, ed25519.SeedSize))))
	for _, packet := range []string{"d1:ali1ed1:a0:ee1:bi-5ee", "d1:a", "d1:a5:abe", "e", "di1ei2ee", "d1:aie"} {
		f.Add([]byte(packet))
	}
	f.Fuzz(func(t *testing.T, packet []byte) {
		message := parseValue(packet)
		message.findField("a").asInt()
		var fields map[string]bencode.Bytes
		if message == nil || bencode.Unmarshal(message, &fields) != nil {
			return
		}
		for key, expected := range fields {
			if actual := message.findField(key); !bytes.Equal(actual, expected) {
				t.Errorf("field %q is %q, expected %q", key, actual, expected)
			}
		}
	})
}
