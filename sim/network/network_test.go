package network

import (
	"math"
	"slices"
	"testing"
	"time"
)

func newTestModels(t testing.TB) map[string]Latency {
	return map[string]Latency{
		"constant": Constant(0),
		"geo":      Geo(),
		"matrix":   mustReadMatrix(t, "0 0.0001 7\n3.3333 0 0\n9 0 1\n"),
	}
}

func TestDelay_DependsOnlyOnSeedAndPair(t *testing.T) {
	for name, latency := range newTestModels(t) {
		small := New(Config{Latency: latency}, 1, 50)
		large := New(Config{Latency: latency, Loss: 0.5, Unreachable: 0.5}, 1, 500)
		otherSeed := New(Config{Latency: latency}, 2, 50)
		differs := false
		for from := range 50 {
			for to := range 50 {
				delay := small.Delay(from, to)
				if delay <= 0 || delay%time.Microsecond != 0 || delay != large.Delay(from, to) {
					t.Fatalf("%s: %d to %d takes %v, and %v in a larger network", name, from, to, delay, large.Delay(from, to))
				}
				differs = differs || delay != otherSeed.Delay(from, to)
			}
		}
		if differs == (name == "constant") {
			t.Errorf("%s: another seed changes delays: %v", name, differs)
		}
	}
}

func TestGeo_QuantilesMatchMeasuredNetworks(t *testing.T) {
	const hostCount = 200_000 // makes the sampling error negligible
	n := New(Config{}, 1, hostCount)
	var rtts []float64
	for from := range hostCount - 1 {
		rtts = append(rtts, (n.Delay(from, from+1)+n.Delay(from+1, from)).Seconds()*1000)
	}
	slices.Sort(rtts)
	for _, c := range []struct{ quantile, planetLab, wonderProxy float64 }{
		{0.05, 19, 20},
		{0.1, 32, 32},
		{0.25, 59, 70},
		{0.5, 135, 138},
		{0.75, 202, 207},
		{0.9, 291, 270},
		{0.95, 325, 301},
	} {
		got := rtts[int(c.quantile*float64(len(rtts)))]
		t.Logf("quantile %v: %.0f ms", c.quantile, got)
		if got < 0.9*min(c.planetLab, c.wonderProxy) || got > 1.1*max(c.planetLab, c.wonderProxy) {
			t.Errorf("quantile %v: %.0f ms is more than 10%% outside %v and %v", c.quantile, got, c.planetLab, c.wonderProxy)
		}
	}
}

func TestRegions_FitCoordinateRangeAndSumTo100Percent(t *testing.T) {
	percent := 0
	for _, r := range regions {
		percent += r.percent
		if extent := max(r.x, -r.x, r.y, -r.y, r.z, -r.z) + r.radius; extent*stepsPerMillisecond > math.MaxInt16 {
			t.Errorf("%+v overflows a coordinate", r)
		}
	}
	if percent != 100 {
		t.Errorf("the regions hold %d%% of hosts", percent)
	}
}

func TestShouldDrop_MatchesLossAndIsIndependentPerSender(t *testing.T) {
	const messageCount = 100_000
	for _, loss := range []float64{0, 0.05, 1} {
		oneSender := New(Config{Loss: loss}, 1, 2)
		twoSenders := New(Config{Loss: loss}, 1, 2)
		dropCount := 0.0
		for range messageCount {
			twoSenders.ShouldDrop(0, 1)
			got := twoSenders.ShouldDrop(1, 0)
			if got != oneSender.ShouldDrop(1, 0) {
				t.Fatal("the messages of host 0 changed which messages of host 1 are dropped")
			}
			if got {
				dropCount++
			}
		}
		if math.Abs(dropCount-loss*messageCount) > 4*math.Sqrt(messageCount*loss*(1-loss)) {
			t.Errorf("loss %v: %v of %d were dropped", loss, dropCount, messageCount)
		}
	}
}

func BenchmarkDelay(b *testing.B) {
	const hostCount = 1 << 16
	for name, latency := range newTestModels(b) {
		b.Run(name, func(b *testing.B) {
			n := New(Config{Latency: latency}, 1, hostCount)
			for i := uint(0); b.Loop(); i++ {
				n.Delay(int(i*7919%hostCount), int(i*104_729%hostCount))
			}
		})
	}
}
