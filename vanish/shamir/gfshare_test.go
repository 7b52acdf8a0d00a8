package shamir

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// forEachSplit runs test in an empty working directory, for secrets and splits of
// several sizes.
func forEachSplit(t *testing.T, test func(t *testing.T, secret []byte, n, threshold int)) {
	for _, c := range []struct{ size, n, threshold int }{{1, 2, 2}, {32, 10, 7}, {16, 50, 45}, {5003, 5, 3}, {33, 200, 150}} {
		t.Run(fmt.Sprintf("%d-of-%d", c.threshold, c.n), func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t, readRandomBytes(newSeededRandom(), c.size), c.n, c.threshold)
		})
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runProgram(t *testing.T, program string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func TestSplit_InteroperatesWithGfcombine(t *testing.T) {
	gfcombine := testenv.RequireProgram(t, "gfcombine")
	forEachSplit(t, func(t *testing.T, secret []byte, n, threshold int) {
		args := []string{"-o", "secret"}
		for _, share := range mustSplit(t, newSeededRandom(), secret, n, threshold)[n-threshold:] {
			name := fmt.Sprintf("share.%03d", share.X)
			requireNoError(t, os.WriteFile(name, share.Y, 0o600))
			args = append(args, name)
		}
		runProgram(t, gfcombine, args...)
		actual, err := os.ReadFile("secret")
		requireNoError(t, err)
		if !bytes.Equal(actual, secret) {
			t.Errorf("actual %x, expected %x", actual, secret)
		}
	})
}

func TestCombine_InteroperatesWithGfsplit(t *testing.T) {
	gfsplit := testenv.RequireProgram(t, "gfsplit")
	forEachSplit(t, func(t *testing.T, secret []byte, n, threshold int) {
		requireNoError(t, os.WriteFile("secret", secret, 0o600))
		runProgram(t, gfsplit, "-m", strconv.Itoa(n), "-n", strconv.Itoa(threshold), "secret", "share")
		names, err := filepath.Glob("share.*")
		requireNoError(t, err)
		var shares []Share
		for _, name := range names {
			x, err := strconv.ParseUint(filepath.Ext(name)[1:], 10, 8)
			requireNoError(t, err)
			y, err := os.ReadFile(name)
			requireNoError(t, err)
			shares = append(shares, Share{byte(x), y})
		}
		assertSecret(t, shares, threshold, secret)
		assertSecret(t, shares[len(shares)-threshold:], threshold, secret)
	})
}
