//go:build !race

// The race detector's shadow memory is too large to search.

package mainline

import (
	"bufio"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

const childProcessVariable = "MAINLINE_TEST_CHILD"

// startChildTestnet runs a testnet in a child process, and returns that process and a
// client. The child is this test binary, running t's test.
func startChildTestnet(t *testing.T) (*os.Process, *Client) {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childProcessVariable+"=1")
	stdin := must(child.StdinPipe())
	stdout := must(child.StdoutPipe())
	requireNoError(t, child.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = child.Wait()
	})
	address := must(bufio.NewReader(stdout).ReadString('\n'))
	return child.Process, dialAddress(t, must(ParseAddress(strings.TrimSpace(address))))
}

// findInMemory returns the indices of the values of which any 8 consecutive bytes occur
// in the writable memory of process, in either byte order.
func findInMemory(t *testing.T, process *os.Process, values [][]byte) (indices []int) {
	indexByWord := map[uint64]int{}
	for index, value := range values {
		for offset := range len(value) - 7 {
			indexByWord[binary.LittleEndian.Uint64(value[offset:])] = index
			indexByWord[binary.BigEndian.Uint64(value[offset:])] = index
		}
	}
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", process.Pid))
	if err != nil {
		t.Skip("cannot read the memory of the child process:", err)
	}
	defer func() { _ = memory.Close() }()
	for line := range strings.Lines(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/maps", process.Pid))))) {
		var start, end int64
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &permissions); err != nil || !strings.HasPrefix(permissions, "rw") {
			continue
		}
		region := must(io.ReadAll(io.NewSectionReader(memory, start, end-start)))
		for offset := range len(region) - 7 {
			if word := binary.LittleEndian.Uint64(region[offset:]); word != 0 {
				if index, found := indexByWord[word]; found {
					indices = append(indices, index)
				}
			}
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

func TestNode_LeavesNoExpiredOrRejectedValueInMemory(t *testing.T) {
	if os.Getenv(childProcessVariable) != "" {
		fmt.Println(startTestnet(t, 3).Nodes[0].Address())
		must(io.ReadAll(os.Stdin)) // until the parent closes it
		return
	}
	testenv.SkipIfShort(t)
	t.Parallel()
	const ttl = 2 * time.Second
	process, client := startChildTestnet(t)
	values := make([][]byte, 30)
	foundCount := 0
	for i := range values {
		values[i] = make([]byte, []int{32, 48, 900}[i%3])
		must(rand.Read(values[i]))
		switch key := (Key{byte(i)}); {
		case i == 0: // the positive control
			must(putWithTTL(t, client, key, values[i], time.Hour))
		case i%5 == 0:
			if client.Put(t.Context(), Key{0}, values[i]) == nil {
				t.Fatal("a put replaced the first value")
			}
		default:
			must(putWithTTL(t, client, key, values[i], ttl))
			foundCount += len(getAllValues(t, client, key))
		}
	}
	time.Sleep(ttl)
	var indices []int
	for range 5 { // the child's timers are late on a busy machine
		time.Sleep(ttl / 4)
		if indices = findInMemory(t, process, values); len(indices) <= 1 {
			break
		}
	}
	if !slices.Equal(indices, []int{0}) || foundCount == 0 {
		t.Errorf("the memory contains parts of the values %v, expected only the unexpired value 0; gets found %d replicas", indices, foundCount)
	}
}
