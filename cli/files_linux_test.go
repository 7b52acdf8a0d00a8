package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestOpen_LeavesNoPlaintextAfterSignal(t *testing.T) {
	address := startOnLoopback(t, "node").Bootstrap
	seal := exec.Command("dhtsim", "seal", "-", "--bootstrap", address)
	seal.Stdin = bytes.NewReader(make([]byte, 4<<20))
	sealed, err := seal.Output()
	requireNoError(t, err)
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGKILL} {
		directory := t.TempDir()
		open := exec.Command("dhtsim", "open", "-", "--bootstrap", address, "--out", directory+"/plaintext")
		stdin, err := open.StdinPipe()
		requireNoError(t, err)
		requireNoError(t, open.Start())
		// The write returns only after open has decrypted all but a pipe buffer of it.
		_, err = stdin.Write(sealed[:len(sealed)-1])
		requireNoError(t, err)
		requireNoError(t, open.Process.Signal(signal))
		_ = open.Wait()
		entries, err := os.ReadDir(directory)
		requireNoError(t, err)
		if status := open.ProcessState.ExitCode(); len(entries) > 0 || status != 1 && signal != syscall.SIGKILL {
			t.Errorf("after %v the exit status is %d and the directory holds %v, expected status 1 and no file", signal, status, entries)
		}
	}
}
