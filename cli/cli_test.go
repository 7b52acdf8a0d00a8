package cli_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected files in the test scripts that a cmp command compares with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dhtsim": func() { cli.Main() }, "mysim": Example, "beacon": runBeaconProgram})
}

func newScriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       *updateScripts,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": cmdExits, "replace": cmdReplace, "await": cmdWaitForFile},
	}
}

func TestCommands_PassScripts(t *testing.T) { testscript.Run(t, newScriptParams("testdata")) }

func TestRun_ReplaysWithRealTraceAndMatrix(t *testing.T) {
	testenv.SkipIfShort(t)
	p := newScriptParams("testdata/shared")
	data := testenv.RequireSharedData(t, "data")
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("DATA", data)
		return nil
	}
	testscript.Run(t, p)
}

// GOAMD64=v3 lets the compiler emit fused multiply-add instructions.
func TestOutput_IsIdenticalAcrossGOAMD64Levels(t *testing.T) {
	goTool := testenv.RequireProgram(t, "go")
	if runtime.GOARCH != "amd64" {
		t.Skip("GOAMD64 applies only to amd64")
	}
	p := newScriptParams("testdata/amd64")
	bin := t.TempDir()
	for _, level := range []string{"v1", "v3"} {
		build := exec.Command(goTool, "build", "-buildvcs=false", "-o", filepath.Join(bin, level), "../cmd/dhtsim")
		build.Env = append(os.Environ(), "GOAMD64="+level)
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	if output, _ := exec.Command(filepath.Join(bin, "v3"), "version").CombinedOutput(); bytes.Contains(output, []byte("can only be run on")) {
		t.Skip("this processor lacks level v3")
	}
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("BIN", bin)
		return nil
	}
	testscript.Run(t, p)
}

// cmdExits implements `exits STATUS PROGRAM ARGS…`, which asserts the program's exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, expected exit status %s", err, args[0])
	}
}

// cmdReplace implements `replace FILE OLD NEW`, which replaces the first occurrence of OLD.
func cmdReplace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := bytes.Cut([]byte(ts.ReadFile(args[0])), []byte(args[1]))
	if !found {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), bytes.Join([][]byte{before, after}, []byte(args[2])), 0o666))
}

// cmdWaitForFile implements `await FILE`, which waits up to a minute until FILE exists.
func cmdWaitForFile(ts *testscript.TestScript, _ bool, args []string) {
	for range 6000 {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s did not appear", args[0])
}
