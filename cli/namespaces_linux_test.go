package cli_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// The hosts are 10.99.0.N on one bridge, which has no route to any other network.
const (
	allowedPrefix = "10.99.0.0/25"
	nodeHostCount = 30
	clientHost    = 100
	outsiderHost  = 200 // outside allowedPrefix
)

// A namespaceNetwork is a set of network namespaces that the test has created.
type namespaceNetwork struct {
	t          *testing.T
	namePrefix string
}

func newNamespaceNetwork(t *testing.T) namespaceNetwork {
	testenv.RequireProgram(t, "ip")
	if os.Geteuid() != 0 {
		t.Skip("creating network namespaces requires root")
	}
	n := namespaceNetwork{t, "dhtsim-test-" + rand.Text()[:8] + "-"}
	bridge := n.addNamespace("bridge")
	n.runIP("-n", bridge, "link", "add", "bridge", "up", "type", "bridge")
	return n
}

func (n namespaceNetwork) runIP(args ...string) {
	if output, err := exec.Command("ip", args...).CombinedOutput(); err != nil {
		n.t.Fatalf("ip %v: %v: %s", args, err, output)
	}
}

func (n namespaceNetwork) addNamespace(suffix string) (name string) {
	name = n.namePrefix + suffix
	n.runIP("netns", "add", name)
	n.t.Cleanup(func() { n.runIP("netns", "delete", name) })
	return name
}

// addHost creates a namespace with the address 10.99.0.host, attached to the bridge.
func (n namespaceNetwork) addHost(host int) {
	name := n.addNamespace(fmt.Sprint(host))
	n.runIP("-n", n.namePrefix+"bridge", "link", "add", fmt.Sprint("port", host), "up", "master", "bridge", "type", "veth", "peer", "name", "eth0", "netns", name)
	n.runIP("-n", name, "address", "add", fmt.Sprintf("10.99.0.%d/24", host), "dev", "eth0")
	n.runIP("-n", name, "link", "set", "eth0", "up")
	n.runIP("-n", name, "link", "set", "lo", "up")
}

// newCommand returns a dhtsim command on host. All hosts but the first bootstrap from it.
func (n namespaceNetwork) newCommand(host int, args ...string) *exec.Cmd {
	args = append([]string{"netns", "exec", fmt.Sprint(n.namePrefix, host), "dhtsim", "--allow", allowedPrefix}, args...)
	if host != 1 {
		args = append(args, "--bootstrap", "10.99.0.1:7000")
	}
	return exec.Command("ip", args...)
}

// assertOutput runs a command on host, and checks its exit status and combined output.
func (n namespaceNetwork) assertOutput(host, expectedStatus int, expectedText string, args ...string) []byte {
	n.t.Helper()
	cmd := n.newCommand(host, args...)
	output, _ := cmd.CombinedOutput()
	if status := cmd.ProcessState.ExitCode(); status != expectedStatus || !strings.Contains(string(output), expectedText) {
		n.t.Fatalf("%v exited with %d, expected %d and the text %q:\n%s", args, status, expectedStatus, expectedText, output)
	}
	return output
}

// startNodes starts a node on each of the hosts 1 to nodeHostCount, concurrently.
func (n namespaceNetwork) startNodes() (nodes []*exec.Cmd) {
	var waitFunctions []func() readyOutput
	for host := 1; host <= nodeHostCount; host++ {
		n.addHost(host)
		node := n.newCommand(host, "node", "--listen", []string{"0.0.0.0:7000", fmt.Sprintf("10.99.0.%d:7000", host)}[host%2], "--json")
		nodes = append(nodes, node)
		waitFunctions = append(waitFunctions, startNodeProcess(n.t, node))
	}
	for _, waitUntilReady := range waitFunctions {
		waitUntilReady()
	}
	return nodes
}

func TestRealHosts_HonourLifetimeAndAllowList(t *testing.T) {
	testenv.SkipIfShort(t)
	n := newNamespaceNetwork(t)
	t.Chdir(t.TempDir())
	const plaintext = "Meet me at noon."
	requireNoError(t, os.WriteFile("letter", []byte(plaintext), 0o600))
	n.addHost(clientHost)
	n.addHost(outsiderHost)
	nodes := n.startNodes()

	n.assertOutput(outsiderHost, 1, "no node answered", "seal", "letter", "--out", "outsider")
	n.assertOutput(clientHost, 0, "Found 255 of its 255 shares", "seal", "letter", "--shares", "255", "--out", "large")
	n.assertOutput(clientHost, 0, "It expires in", "seal", "letter", "--lifetime", "20s", "--out", "extended")
	var sealed struct{ Expires time.Time }
	requireNoError(t, json.Unmarshal(n.assertOutput(clientHost, 0, "expires", "seal", "letter", "--lifetime", "20s", "--out", "expiring", "--json"), &sealed))
	if remaining := time.Until(sealed.Expires); remaining > 20*time.Second {
		t.Fatalf("the file expires in %v, expected at most 20s", remaining)
	}
	n.assertOutput(clientHost, 0, "Extended", "extend", "extended", "--lifetime", "10m")
	for _, node := range nodes[2*nodeHostCount/3:] {
		interruptProcess(t, node)
	}

	time.Sleep(time.Until(sealed.Expires.Add(-5 * time.Second)))
	n.assertOutput(clientHost, 0, plaintext, "open", "expiring", "--out", "-")
	time.Sleep(time.Until(sealed.Expires.Add(2 * time.Second)))
	n.assertOutput(clientHost, 1, "found 0 of 10", "open", "expiring", "--out", "-")
	n.assertOutput(clientHost, 0, plaintext, "open", "extended", "--out", "-")
	n.assertOutput(outsiderHost, 1, "no node answered", "open", "extended", "--out", "-")
}
