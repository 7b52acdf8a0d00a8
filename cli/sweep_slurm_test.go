//go:build linux

package cli_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// slurmConf is a format string whose arguments are a directory, a user, a host name and two
// ports.
const slurmConf = `ClusterName=test
SlurmctldHost=%[3]s(127.0.0.1)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthInfo=socket=%[1]s/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=n1 NodeHostname=%[3]s NodeAddr=127.0.0.1 CPUs=8
PartitionName=short Nodes=n1 Default=YES
`

func TestSweep_PassesSlurmScripts(t *testing.T) {
	conf := startSlurm(t)
	p := newScriptParams("testdata/slurm")
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("SLURM_CONF", conf)
		return nil
	}
	testscript.Run(t, p)
}

// startSlurm starts a one-node cluster on loopback for the duration of the test, and returns
// the path of its slurm.conf.
func startSlurm(t *testing.T) string {
	testenv.RequireProgram(t, "sbatch")
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	dir := t.TempDir()
	conf := filepath.Join(dir, "slurm.conf")
	key := filepath.Join(dir, "munge.key")
	socket := filepath.Join(dir, "munge.socket")
	t.Setenv("SLURM_CONF", conf)
	currentUser, userErr := user.Current()
	host, hostErr := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	if err := errors.Join(userErr, hostErr); err != nil {
		t.Fatal(err)
	}
	text := fmt.Appendf(nil, slurmConf, dir, currentUser.Username, host, findUnusedPort(t), findUnusedPort(t))
	if err := errors.Join(os.WriteFile(conf, text, 0o644), os.WriteFile(key, []byte(rand.Text()+rand.Text()), 0o600)); err != nil {
		t.Fatal(err)
	}
	// munged requires its socket to be accessible to all users.
	if err := errors.Join(os.Chmod(dir, 0o755), os.Chmod(filepath.Dir(dir), 0o755)); err != nil {
		t.Fatal(err)
	}
	startDaemon(t, "munged", "--foreground", "--key-file="+key, "--socket="+socket, "--pid-file="+socket+".pid", "--seed-file="+socket+".seed")
	waitForOutput(t, "MUNGE:", "munge", "--no-input", "--socket="+socket)
	startDaemon(t, "slurmctld", "-D")
	startDaemon(t, "slurmd", "-D", "-N", "n1")
	waitForOutput(t, "idle", "sinfo", "--noheader", "--format=%T")
	return conf
}

func findUnusedPort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}

func startDaemon(t *testing.T, name string, args ...string) {
	var log strings.Builder
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 10*time.Minute)
	t.Cleanup(stop)
	daemon := exec.CommandContext(ctx, testenv.RequireProgram(t, name), args...)
	daemon.Stdout = &log
	daemon.Stderr = &log
	daemon.Cancel = func() error { return daemon.Process.Signal(syscall.SIGTERM) }
	daemon.WaitDelay = 10 * time.Second
	daemon.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop()
		if err := daemon.Wait(); t.Failed() {
			t.Logf("%s: %v\n%s", name, err, log.String())
		}
	})
}

// waitForOutput runs a command repeatedly until its output starts with expectedPrefix.
func waitForOutput(t *testing.T, expectedPrefix, name string, args ...string) {
	var output []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if output, _ = exec.Command(name, args...).CombinedOutput(); strings.HasPrefix(string(output), expectedPrefix) {
			return
		}
	}
	t.Fatalf("%s prints %q, expected %q", name, output, expectedPrefix)
}
