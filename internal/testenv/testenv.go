// Package testenv locates the programs and data outside the repository that tests
// depend on, and skips or fails a test whose dependency is missing.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// SkipIfShort skips the test under -short, so that only `make test-all` runs it.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped under -short; make test-all runs it")
	}
}

// RequireProgram returns the path of an installed program. It skips the test under
// -short. If the program is missing, the test fails in CI and is skipped elsewhere.
func RequireProgram(t testing.TB, name string) string {
	t.Helper()
	SkipIfShort(t)
	path, err := exec.LookPath(name)
	if err != nil {
		skipOrFail(t, isCI(), err)
	}
	return path
}

// RequireSharedData returns the path of name in the directory ../shared, which holds
// data that may not be redistributed. If the file is missing, the test is skipped,
// but it fails in CI if that directory exists.
func RequireSharedData(t testing.TB, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	return requireFile(t, filepath.Join(filepath.Dir(source), "..", "..", "..", "shared"), name)
}

func requireFile(t testing.TB, directory, name string) string {
	t.Helper()
	path := filepath.Join(directory, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		_, directoryErr := os.Stat(directory)
		skipOrFail(t, isCI() && directoryErr == nil, err)
	}
	return path
}

func isCI() bool { return os.Getenv("CI") != "" }

func skipOrFail(t testing.TB, isRequired bool, err error) {
	t.Helper()
	if isRequired {
		t.Fatal(err)
	} else {
		t.Skip(err)
	}
}
