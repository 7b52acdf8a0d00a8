package testenv

import (
	"path/filepath"
	"testing"
)

// An outcomeRecorder records a skip or failure without ending the test.
type outcomeRecorder struct {
	testing.TB
	outcome string
}

func (r *outcomeRecorder) Skip(...any)  { r.outcome = "skip" }
func (r *outcomeRecorder) Fatal(...any) { r.outcome = "fail" }

func TestRequireFile_FailsOnlyInCIWithTheDirectory(t *testing.T) {
	existing := t.TempDir()
	missing := filepath.Join(existing, "missing")
	for _, c := range []struct{ ci, directory, name, expected string }{
		{"true", existing, ".", ""},
		{"true", existing, "data.csv", "fail"},
		{"true", missing, "data.csv", "skip"},
		{"", existing, "data.csv", "skip"},
	} {
		t.Setenv("CI", c.ci)
		recorder := &outcomeRecorder{TB: t}
		requireFile(recorder, c.directory, c.name)
		if recorder.outcome != c.expected {
			t.Errorf("%+v: outcome %q", c, recorder.outcome)
		}
	}
}
