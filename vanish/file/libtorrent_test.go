package file

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

// startLibtorrentNode starts a node of Debian's python3-libtorrent on loopback. It returns
// the node's address, and a function that returns the number of puts it has received.
func startLibtorrentNode(t *testing.T) (netip.AddrPort, func() int) {
	python := testenv.RequireProgram(t, "/usr/bin/python3")
	if err := exec.Command(python, "-c", "import libtorrent").Run(); err != nil && os.Getenv("CI") == "" {
		t.Skip("python3-libtorrent is not installed")
	}
	node := exec.Command(python, "testdata/libtorrent_node.py")
	node.Stderr = t.Output()
	stdin := must(node.StdinPipe())
	stdout := must(node.StdoutPipe())
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = node.Wait()
	})
	readInt := func() (value int) {
		if _, err := fmt.Fscanln(stdout, &value); err != nil {
			t.Fatal("reading from the libtorrent node:", err)
		}
		return value
	}
	return must(mainline.ParseAddress(fmt.Sprint(readInt()))), func() int {
		must(fmt.Fprintln(stdin))
		return readInt()
	}
}

func TestSeal_SendsNoShareToLibtorrent(t *testing.T) {
	address, countPuts := startLibtorrentNode(t)
	libtorrent := &testNetwork{t: t, Network: mainline.Network{Bootstrap: []netip.AddrPort{address}}}
	for _, lifetime := range []time.Duration{0, time.Hour} {
		_, err := Seal(t.Context(), io.Discard, strings.NewReader("x"), libtorrent.Network, SealOptions{3, 2, lifetime})
		if !errors.Is(err, keystore.ErrLifetime) {
			t.Errorf("with a lifetime of %v, Seal returned %v", lifetime, err)
		}
	}
	mixed := startNetwork(t, 1, time.Hour)
	mixed.Bootstrap = append(mixed.Bootstrap, address)
	mixed.mustSeal([]byte("x"), SealOptions{Shares: 3, Threshold: 2})
	if count := countPuts(); count != 0 {
		t.Errorf("libtorrent received %d puts", count)
	}

	// A file that the first release sealed on libtorrent still opens.
	libtorrent.putSampleShares()
	libtorrent.assertOpen(readSample(), []byte(samplePlaintext), nil)
	if countPuts() == 0 {
		t.Error("libtorrent did not count the standard puts")
	}
}
