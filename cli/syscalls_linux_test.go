package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// The scripts inject errors and signals into the system calls of dhtsim with strace.
func TestCommands_TolerateSystemCallFaults(t *testing.T) {
	testenv.RequireProgram(t, "strace")
	testscript.Run(t, newScriptParams("testdata/syscalls"))
}
