package churn

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

const (
	propertyNodeCount = 5
	propertySeconds   = 60
)

// assertReplayMatches replays rows, in a random order, from a random time, and compares
// each node's state in each second with isOnline. Every node must be online at some time.
func assertReplayMatches(t *rapid.T, header string, rows []string, isOnline *[propertyNodeCount][propertySeconds]bool) {
	trace, err := ReadTrace("f", []byte(header+strings.Join(rapid.Permutation(rows).Draw(t, "rows"), "")), TraceOptions{})
	if err != nil {
		t.Fatal(err)
	}
	const origin = 20 * time.Second
	startSecond := rapid.IntRange(0, 20).Draw(t, "start")
	schedule := trace.ReplayFrom(origin).NewSchedule(1, time.Duration(startSecond)*time.Second-origin)
	for node := range propertyNodeCount {
		online, transition := schedule.InitialState(node)
		for second := startSecond; second < propertySeconds; second++ {
			if now := time.Duration(second)*time.Second - origin; now == transition {
				online = !online
				transition = schedule.NextTransition(node, online, now)
			}
			if online != isOnline[node][second] {
				t.Fatalf("node %d: online is %v at %d s", node, online, second)
			}
		}
	}
}

func TestReplay_IsUnionOfUpIntervalsMinusDownIntervals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var isOnline [propertyNodeCount][propertySeconds]bool
		var rows []string
		for node := range propertyNodeCount {
			rows = append(rows, fmt.Sprintf("%d,99,100,up\n", node))
			for _, state := range []string{"up", "down"} {
				for _, start := range rapid.SliceOf(rapid.IntRange(0, 49)).Draw(t, state) {
					end := start + rapid.IntRange(0, 9).Draw(t, "length")
					rows = append(rows, fmt.Sprintf("%d,%d,%d,%s\n", node, start, end, state))
					for second := start; second < end; second++ {
						isOnline[node][second] = state == "up"
					}
				}
			}
		}
		assertReplayMatches(t, "node,join,leave,state\n", rows, &isOnline)
	})
}

func TestReplay_FollowsLatestEvent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var isOnline [propertyNodeCount][propertySeconds]bool
		var rows []string
		for node := range propertyNodeCount {
			rows = append(rows, fmt.Sprintf("%d,99,join\n", node))
			online := false
			for second := range propertySeconds {
				if second == 0 || rapid.Bool().Draw(t, "has event") {
					online = rapid.Bool().Draw(t, "online")
					rows = append(rows, fmt.Sprintf("%d,%d,%v\n", node, second, online))
				}
				isOnline[node][second] = online
			}
		}
		assertReplayMatches(t, "node,time,event\n", rows, &isOnline)
	})
}

func TestNameTable_MatchesMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := newNameTable()
		expected := map[string]uint32{}
		for index, name := range rapid.SliceOfN(rapid.StringMatching(`[ab]{0,7}`), 100, 200).Draw(t, "names") {
			expectedNode, isPresent := expected[name]
			if node, ok := names.getNode(name); ok != isPresent || ok && node != expectedNode {
				t.Fatalf("%q: got %d, %v, expected %d, %v", name, node, ok, expectedNode, isPresent)
			}
			if !isPresent {
				names.addName(name, uint32(index))
				expected[name] = uint32(index)
			}
		}
	})
}

func TestSelectByRank_MatchesSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Uint64Max(1000*maxTraceSeconds), 1, 50).Draw(t, "values")
		rank := rapid.IntRange(0, len(values)-1).Draw(t, "rank")
		if got, expected := selectByRank(slices.Values(values), rank), slices.Sorted(slices.Values(values))[rank]; got != expected {
			t.Fatalf("got %d, expected %d", got, expected)
		}
	})
}

func TestReadTrace_SkypeTraceMatchesIndependentCounts(t *testing.T) {
	data, err := os.ReadFile(testenv.RequireSharedData(t, "data/churn/SKYPE.avt"))
	if err != nil {
		t.Fatal(err)
	}
	trace := mustReadTrace(t, "skype", string(data), TraceOptions{})
	// countHosts counts the hosts that are online at a time, and those that stay for 8 more hours.
	countHosts := func(second time.Duration) (onlineCount, stayingCount int) {
		model := trace.ReplayFrom(second * time.Second)
		schedule := model.NewSchedule(1, 0)
		for host := range model.HostCount() {
			if online, transition := schedule.InitialState(host); online {
				onlineCount++
				if transition > 8*time.Hour {
					stayingCount++
				}
			}
		}
		return onlineCount, stayingCount
	}
	assertEqual := func(label string, got, expected int) {
		if got != expected {
			t.Errorf("%s: got %d, expected %d", label, got, expected)
		}
	}
	first, last := trace.Span()
	assertEqual("first time", int(first), 0)
	assertEqual("last time", int(last/time.Second), 2_478_200)
	assertEqual("hosts", trace.Summary().HostCount, 2081)
	assertEqual("median session", int(trace.Summary().MedianSession/time.Second), 18_395)
	assertEqual("transitions", len(slices.Concat(trace.transitions...)), 2*29_217-682)
	for second, expected := range map[time.Duration]int{0: 133, 86_400: 700, 604_800: 679, 2_478_200: 682} {
		onlineCount, _ := countHosts(second)
		assertEqual(fmt.Sprintf("online at %d s", second), onlineCount, expected)
	}
	var onlineTotal, stayingTotal int
	for second := time.Duration(86_400); second+8*3600 <= 2_160_000; second += 3600 {
		onlineCount, stayingCount := countHosts(second)
		onlineTotal += onlineCount
		stayingTotal += stayingCount
	}
	assertEqual("online, summed hourly", onlineTotal, 402_123)
	assertEqual("staying, summed hourly", stayingTotal, 283_426)
}
