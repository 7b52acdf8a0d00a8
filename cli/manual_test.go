package cli_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// manualStepPattern matches a step of the manual: a YAML file to save, an indented dhtsim
// command, or a list of Prometheus metrics.
var manualStepPattern = regexp.MustCompile("`(\\S+\\.yaml)`:\n\n```yaml\n([^`]*)```" + `|(?m:^ {4}(dhtsim (?:.*\\\n)*.*))` + "|```promql\n([^`]*)```")

func TestManual_CommandsSucceed(t *testing.T) {
	shell := testenv.RequireProgram(t, "sh")
	for name, path := range map[string]string{"README": "../README.md", "tutorial": "../docs/tutorial.md"} {
		t.Run(name, func(t *testing.T) {
			page, err := os.ReadFile(path)
			requireNoError(t, err)
			steps := manualStepPattern.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1)
			if len(steps) == 0 {
				t.Fatal("found no command")
			}
			t.Chdir(t.TempDir())
			server := ""
			for _, s := range steps {
				switch file, text, command, metrics := s[1], s[2], s[3], s[4]; {
				case file != "":
					requireNoError(t, os.WriteFile(file, []byte(text), 0o666))
				case metrics != "":
					waitForMetrics(t, server, strings.Fields(metrics))
				case strings.Contains(command, "--listen"):
					command = regexp.MustCompile(`--listen \S+`).ReplaceAllString(command, "--listen 0") // a free port
					server = startServer(t, `Serving (http://\S+)`, shell, "-c", "exec "+command)
				default:
					if output, err := exec.Command(shell, "-c", command).CombinedOutput(); err != nil {
						t.Fatalf("%s: %v\n%s", command, err, output)
					}
				}
			}
		})
	}
}

func waitForMetrics(t *testing.T, address string, names []string) {
	deadline := time.Now().Add(time.Minute)
	for _, name := range names {
		for !regexp.MustCompile(`(?m)^` + name + `[ {]`).Match(fetchURL(t, address)) {
			if time.Now().After(deadline) {
				t.Fatalf("%s is not served", name)
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
}
