package shell

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

func TestJoin_ShellParsesSameWords(t *testing.T) {
	words := []string{"", "plain=1,2", "a b", "it's", "$HOME", "`pwd`", "$(pwd)", "~", "*", "{a,b}", "#", "a\nb\n", `\`, `"`, "a;b", "é"}
	output, err := exec.Command(testenv.RequireProgram(t, "sh"), "-c", `printf '%s|' `+Join(words...)).Output()
	if expected := strings.Join(words, "|") + "|"; err != nil || string(output) != expected {
		t.Errorf("got %q and error %v, expected %q", output, err, expected)
	}
}
