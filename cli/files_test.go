package cli_test

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// readyOutput is the JSON output of testnet and node.
type readyOutput struct{ Bootstrap, Metrics string }

// startNodeProcess starts a testnet or node command with --json, which runs until the
// test ends. It returns a function that waits until the command is ready.
func startNodeProcess(t *testing.T, cmd *exec.Cmd) (waitUntilReady func() readyOutput) {
	stdout, err := cmd.StdoutPipe()
	requireNoError(t, err)
	requireNoError(t, cmd.Start())
	t.Cleanup(func() { interruptProcess(t, cmd) })
	return func() (ready readyOutput) {
		requireNoError(t, json.NewDecoder(stdout).Decode(&ready))
		return ready
	}
}

// startOnLoopback runs the testnet or node command on a free loopback port.
func startOnLoopback(t *testing.T, args ...string) readyOutput {
	return startNodeProcess(t, exec.Command("dhtsim", append(args, "--listen", "127.0.0.1:0", "--json")...))()
}

// interruptProcess sends SIGINT to cmd unless it has exited, and expects exit status 0.
func interruptProcess(t *testing.T, cmd *exec.Cmd) {
	switch {
	case cmd.ProcessState != nil:
	case runtime.GOOS == "windows": // which has no SIGINT
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	default:
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v after SIGINT: %v", cmd.Args, err)
		}
	}
}

func TestFileCommands_PassScripts(t *testing.T) {
	unresponsive, err := net.ListenPacket("udp4", "127.0.0.1:0")
	requireNoError(t, err)
	t.Cleanup(func() { _ = unresponsive.Close() })
	addresses := map[string]string{
		"NET":          startOnLoopback(t, "testnet").Bootstrap,
		"SHORT_TTL":    startOnLoopback(t, "testnet", "--nodes", "3", "--expiry", "1ns").Bootstrap,
		"UNRESPONSIVE": unresponsive.LocalAddr().String(),
	}
	params := newScriptParams("testdata/files")
	params.Setup = func(env *testscript.Env) error {
		for name, address := range addresses {
			env.Setenv(name, address)
		}
		return nil
	}
	testscript.Run(t, params)
}

func TestNode_JoinsAndServesMetrics(t *testing.T) {
	first := startOnLoopback(t, "node")
	second := startOnLoopback(t, "node", "--bootstrap", first.Bootstrap, "--max-items", "2", "--metrics", "0")
	seal := exec.Command("dhtsim", "seal", "-", "--bootstrap", first.Bootstrap, "--shares", "3", "--out", t.TempDir()+"/sealed")
	output, err := seal.CombinedOutput()
	requireNoError(t, err)
	output = append(output, fetchURL(t, second.Metrics)...)
	for _, expected := range []string{
		"1 of 6 puts failed", "the store is full", "It expires in ",
		"dhtsim_node_contacts 1\n", "dhtsim_node_items 2\n", `dhtsim_node_puts_total{result="rejected"} 1`,
	} {
		if !strings.Contains(string(output), expected) {
			t.Errorf("the output of seal and the metrics lack %q:\n%s", expected, output)
		}
	}
}
