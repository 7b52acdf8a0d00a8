package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestHelp_EveryCommandHasExampleWithValidFlags(t *testing.T) {
	for commands := []*cobra.Command{newRootCommand(io.Discard, nil)}; len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		commands = append(commands, cmd.Commands()...)
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			_, call, _ := strings.Cut(line, cmd.CommandPath()+" ")
			call, _, _ = strings.Cut(call, " -- ")
			call, _, _ = strings.Cut(call, " | ")
			for word := range strings.FieldsSeq(call) {
				if flag, ok := strings.CutPrefix(word, "--"); ok && cmd.Flag(flag) == nil {
					t.Errorf("an example of %s has the unknown flag %s", cmd.CommandPath(), word)
				}
			}
		}
	}
}
