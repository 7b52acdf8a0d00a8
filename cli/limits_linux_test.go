//go:build !race

// The race detector needs more memory than the scripts' ulimit allows.

package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestCommands_HandleResourceLimits(t *testing.T) {
	testscript.Run(t, newScriptParams("testdata/limits"))
}
