package churn

import (
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mathext"

	"github.com/dhtsim/dhtsim/sim"
)

const sampleSize = 20_000

// sampleLengths returns the first and the second session of each host, in hours and sorted.
func sampleLengths(p DurationDistribution) (residual, full []float64) {
	const start = -time.Hour
	schedule := Renewal(sampleSize, p, nil).NewSchedule(1, start)
	for host := range sampleSize {
		_, transition := schedule.InitialState(host)
		residual = append(residual, transition.Hours()-start.Hours())
		full = append(full, schedule.NextTransition(host, true, 0).Hours())
	}
	slices.Sort(residual)
	slices.Sort(full)
	return residual, full
}

// passesKSTest is the Kolmogorov-Smirnov test at the level 0.001.
func passesKSTest(sorted []float64, survival func(float64) float64) bool {
	n := float64(len(sorted))
	distance := 0.0
	for i, x := range sorted {
		below := 1 - survival(x)
		distance = max(distance, below-float64(i)/n, float64(i+1)/n-below)
	}
	return distance < 1.95/math.Sqrt(n)
}

func TestSessionLengths_MatchDistribution(t *testing.T) {
	type survival = func(hours float64) float64
	exp := func(x float64) float64 { return math.Exp(-x / 3) }
	for name, c := range map[string]struct {
		distribution   DurationDistribution
		full, residual survival
	}{
		"exponential": {Exponential(3 * time.Hour), exp, exp},
		"Weibull 0.5": {
			Weibull(2*time.Hour, 0.5),
			func(x float64) float64 { return math.Exp(-math.Sqrt(x)) },
			func(x float64) float64 { return (1 + math.Sqrt(x)) * math.Exp(-math.Sqrt(x)) },
		},
		"Weibull 2": {
			Weibull(time.Hour, 2),
			func(x float64) float64 { return math.Exp(-math.Pi / 4 * x * x) },
			func(x float64) float64 { return math.Erfc(math.SqrtPi / 2 * x) },
		},
		"Weibull 0.34": {
			Weibull(time.Duration(math.Gamma(1+1/0.34)*float64(time.Hour)), 0.34),
			func(x float64) float64 { return math.Exp(-math.Pow(x, 0.34)) },
			func(x float64) float64 { return mathext.GammaIncRegComp(1/0.34, math.Pow(x, 0.34)) },
		},
		"Pareto 3": {
			Pareto(time.Hour, 3),
			func(x float64) float64 { return math.Pow(1+x/2, -3) },
			func(x float64) float64 { return math.Pow(1+x/2, -2) },
		},
		"Pareto 1.5": {
			Pareto(2*time.Hour, 1.5),
			func(x float64) float64 { return math.Pow(1+x, -1.5) },
			func(x float64) float64 { return math.Pow(1+x, -0.5) },
		},
	} {
		residual, full := sampleLengths(c.distribution)
		if !passesKSTest(full, c.full) {
			t.Errorf("%s: later sessions do not match the distribution", name)
		}
		if !passesKSTest(residual, c.residual) {
			t.Errorf("%s: first sessions do not match the residual-life distribution", name)
		}
		if _, longer := sampleLengths(c.distribution.WithMean(c.distribution.Mean() * 6 / 5)); passesKSTest(longer, c.full) {
			t.Errorf("%s: the test also accepts sessions that are 20%% longer", name)
		}
	}
}

func TestKAD_MatchesPublishedFits(t *testing.T) {
	online, offline := KAD()
	for _, c := range []struct {
		distribution DurationDistribution
		meanMinutes  float64
		survivals    [4]float64 // full 1 h and 8 h, residual 1 h and 8 h
	}{
		{online, 247.1, [4]float64{0.590, 0.150, 0.823, 0.322}},
		{offline, 908.0, [4]float64{0.671, 0.342, 0.949, 0.736}},
	} {
		if actual := c.distribution.Mean().Minutes(); math.Abs(actual-c.meanMinutes) > 0.06 {
			t.Errorf("mean %v min, expected %v", actual, c.meanMinutes)
		}
		residual, full := sampleLengths(c.distribution)
		for i, expected := range c.survivals {
			shorter, _ := slices.BinarySearch([][]float64{full, residual}[i/2], []float64{1, 8}[i%2])
			if actual := 1 - float64(shorter)/sampleSize; math.Abs(actual-expected) > 4*math.Sqrt(expected*(1-expected)/sampleSize) {
				t.Errorf("mean %v min, probability %d: found %v, expected %v", c.meanMinutes, i, actual, expected)
			}
		}
	}
}

// isStationary reports whether, in each of the first twelve hours, the nodes online
// and their departures are within 5% of what renewal theory gives.
func isStationary(online, offline DurationDistribution) bool {
	const nodes, hours = 50_000, 12
	model := Renewal(nodes, online, offline)
	schedule := model.NewSchedule(1, 0)
	var departures, onlineCounts [hours]float64
	for host := range model.HostCount() {
		isOnline, transition := schedule.InitialState(host)
		for hour := range hours {
			if isOnline {
				onlineCounts[hour]++
			}
			for ; transition < time.Duration(hour+1)*time.Hour; transition = schedule.NextTransition(host, isOnline, transition) {
				if isOnline = !isOnline; !isOnline {
					departures[hour]++
				}
			}
		}
	}
	for hour := range hours {
		if math.Abs(departures[hour]*online.Mean().Hours()/nodes-1) > 0.05 || math.Abs(onlineCounts[hour]/nodes-1) > 0.05 {
			return false
		}
	}
	return true
}

// synchronizedStart is a negative control that starts every period at time zero.
type synchronizedStart struct{ DurationDistribution }

func (f synchronizedStart) sampleResidual(s *sim.Stream) float64 { return f.sampleLength(s) }

func TestRenewal_HasConstantDepartureRate(t *testing.T) {
	online, offline := KAD()
	for name, c := range map[string]struct {
		online, offline DurationDistribution
		isStationary    bool
	}{
		"exponential":                 {Exponential(3 * time.Hour), nil, true},
		"Weibull":                     {Weibull(3*time.Hour, 0.5), nil, true},
		"Pareto":                      {Pareto(3*time.Hour, 2), nil, true},
		"Pareto, returning":           {Pareto(time.Hour, 3), Pareto(2*time.Hour, 3), true},
		"KAD":                         {online, offline, true},
		"Weibull, synchronized start": {synchronizedStart{Weibull(3*time.Hour, 0.5)}, nil, false},
		"Pareto, synchronized start":  {synchronizedStart{Pareto(3*time.Hour, 2)}, nil, false},
		"KAD, synchronized start":     {synchronizedStart{online}, synchronizedStart{offline}, false},
	} {
		if actual := isStationary(c.online, c.offline); actual != c.isStationary {
			t.Errorf("%s: isStationary = %v", name, actual)
		}
	}
}

func TestRenewal_HostsAreIndependent(t *testing.T) {
	online, offline := KAD()
	small := Renewal(10, online, offline).NewSchedule(1, 0)
	large := Renewal(99, online, offline).NewSchedule(1, 0)
	large.InitialState(3)
	_, expected := small.InitialState(7)
	if _, actual := large.InitialState(7); actual != expected {
		t.Errorf("other hosts moved a transition from %v to %v", expected, actual)
	}
	if _, actual := Renewal(10, online, offline).NewSchedule(2, 0).InitialState(7); actual == expected {
		t.Error("another seed gave the same transition")
	}
}

func TestAddPeriod_RoundsAndSaturates(t *testing.T) {
	for _, c := range []struct {
		now      time.Duration
		length   float64
		expected time.Duration
	}{
		{0, 0, time.Millisecond},
		{-time.Second, 2.6e6, -997 * time.Millisecond},
		{-time.Second, 1e19, sim.Never},
		{0, math.Inf(1), sim.Never},
		{sim.Never - time.Second, 2e9, sim.Never},
	} {
		if actual := addPeriod(c.now, c.length); actual != c.expected {
			t.Errorf("addPeriod(%v, %v) = %v, expected %v", c.now, c.length, actual, c.expected)
		}
	}
	if actual := Renewal(1e6, Exponential(1), Exponential(sim.Never)).HostCount(); actual != math.MaxInt32 {
		t.Errorf("found %d hosts, expected the count to saturate", actual)
	}
}

func TestNone_KeepsHostsOnline(t *testing.T) {
	model := None(5)
	if online, transition := model.NewSchedule(1, 0).InitialState(4); model.HostCount() != 5 || !online || transition != sim.Never {
		t.Errorf("%d hosts, online %v until %v", model.HostCount(), online, transition)
	}
}
