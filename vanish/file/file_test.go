package file

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"filippo.io/age"

	"github.com/dhtsim/dhtsim/dht/mainline"
)

func TestOpen_ReportsUnresponsiveNetworkAsNoReply(t *testing.T) {
	t.Parallel()
	conn := must(mainline.AllowList{}.Listen(freeLoopbackPort))
	defer func() { _ = conn.Close() }()
	network := mainline.Network{Bootstrap: []netip.AddrPort{netip.MustParseAddrPort(conn.LocalAddr().String())}}
	if err := Open(t.Context(), io.Discard, bytes.NewReader(readSample()), network); !errors.Is(err, mainline.ErrNoReply) {
		t.Errorf("Open returned %v", err)
	}
}

func TestOpen_RestoresPlaintextAtChunkBoundaries(t *testing.T) {
	n := startNetwork(t, 3, time.Hour)
	for _, size := range []int{0, 1, chunkSize - 1, chunkSize, chunkSize + 1, 1 << 20, 3<<20 + 1} {
		n.assertOpen(n.sealWithOneShare(generateRandomBytes(size)), generateRandomBytes(size), nil)
	}
}

func TestOpen_ReportsEveryModificationAsDamage(t *testing.T) {
	n := startNetwork(t, 1, time.Hour)
	short := n.sealWithOneShare([]byte("hi"))
	for i := range short {
		modified := slices.Clone(short)
		modified[i] ^= 1 << (i % 8)
		n.assertOpen(modified, nil, ErrDamaged)
		n.assertOpen(short[:i], nil, ErrDamaged)
	}
	n.assertOpen(append(short, '\n'), nil, ErrDamaged)

	long := n.sealWithOneShare(generateRandomBytes(3 << 20))
	n.assertOpen(long[:len(long)-chunkSize-16], nil, ErrDamaged) // truncated at the end of a chunk
	for _, i := range []int{1 << 19, 3 << 19, 5 << 19} {
		modified := slices.Clone(long)
		modified[i]++
		n.assertOpen(modified, nil, ErrDamaged)
	}
}

var errDisk = errors.New("disk failure")

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errDisk }

func TestOpen_ReturnsIOErrorsUnchanged(t *testing.T) {
	n := startNetwork(t, 1, time.Hour)
	sealed := n.sealWithOneShare(generateRandomBytes(2 * chunkSize))
	if err := Open(t.Context(), failingWriter{}, bytes.NewReader(sealed), n.Network); !errors.Is(err, errDisk) {
		t.Errorf("after a write error, Open returned %v", err)
	}
	for _, offset := range []int{0, 30, 100, 195, 1000, len(sealed)} {
		src := io.MultiReader(bytes.NewReader(sealed[:offset]), iotest.ErrReader(errDisk))
		if err := Open(t.Context(), io.Discard, src, n.Network); !errors.Is(err, errDisk) {
			t.Errorf("after a read error at offset %d, Open returned %v", offset, err)
		}
	}
}

type zeroReader struct{}

func (zeroReader) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestSealAndOpen_UseConstantMemory(t *testing.T) {
	const size = 128 << 20
	n := startNetwork(t, 1, time.Hour)
	sealed := must(os.Create(t.TempDir() + "/sealed"))
	defer func() { _ = sealed.Close() }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(Seal(t.Context(), sealed, io.LimitReader(zeroReader{}, size), n.Network, SealOptions{Shares: 1, Threshold: 1}))
	must(sealed.Seek(0, io.SeekStart))
	err := Open(t.Context(), io.Discard, sealed, n.Network)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || allocated > size/16 {
		t.Errorf("allocated %d bytes: %v", allocated, err)
	}
}

func TestOpen_ReadsVersion1SampleFromEitherKindOfNode(t *testing.T) {
	for _, startNode := range []func(mainline.Config) *mainline.Node{mainline.StartNode, mainline.StartStandardNode} {
		n := &testNetwork{t: t}
		n.addNode(startNode, mainline.Config{TTL: mainline.TTLLimits{Default: time.Hour, Max: time.Hour}})
		n.assertOpen(readSample(), nil, ErrTooFewShares)
		n.putSampleShares()
		n.assertOpen(readSample(), []byte(samplePlaintext), nil)
	}
}

func TestDecodeTicket_ReportsNewerVersion(t *testing.T) {
	body := []byte("the body of version 2")
	stanza := &age.Stanza{Type: stanzaType, Args: []string{"2"}, Body: append(body, computeChecksum("2", body)...)}
	if _, err := decodeTicket([]*age.Stanza{stanza}); !errors.Is(err, ErrVersion) {
		t.Errorf("the error is %v", err)
	}
}

func FuzzDecodeTicket_RoundTripsOrReportsDamage(f *testing.F) {
	f.Add(append([]byte{3, 2}, generateRandomBytes(64)...))
	f.Add(append([]byte{2, 3}, generateRandomBytes(64)...))
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, body []byte) {
		stanza := &age.Stanza{Type: stanzaType, Args: []string{version}, Body: slices.Concat(body, computeChecksum(version, body))}
		ticket, err := decodeTicket([]*age.Stanza{stanza})
		if err == nil && (ticket.Validate() != nil || !bytes.Equal(encodeTicket(&ticket).Body, stanza.Body)) || err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("decoded %+v: %v", ticket, err)
		}
	})
}
