package scenarios

import (
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/setting"
)

const (
	minNodes = 2
	maxNodes = 2_000_000 // twice the real Vuze DHT
	maxHosts = 10_000_000
)

var sessionModels = []string{"none", "exponential", "weibull", "pareto", "kad"}

// A churnFactory returns a model that keeps nodeCount nodes online on average.
type churnFactory func(nodeCount int) churn.Model

// readChurn reads the churn block s, and the key nodes of the network block.
func readChurn(s, network, top *setting.Section, run *Scenario) churnFactory {
	model := readChurnModelName(s, append(slices.Clip(sessionModels), "trace"), "Distribution of session lengths, or a measured trace.")
	if model == "trace" {
		if network.Has("nodes") {
			network.Errorf("nodes", "a churn trace sets the number of nodes; remove this key, or pass --set network.nodes=null")
		}
		trace := readTrace(s, top, run)
		run.nodeCount = trace.HostCount()
		run.usesTrace = true
		return func(int) churn.Model { return trace }
	}
	run.nodeCount = network.Count("nodes", 1000, minNodes, maxNodes, "Mean number of nodes online.")
	return readSessionModel(s, model)
}

func readChurnModelName(s *setting.Section, options []string, help string) string {
	model := "none"
	if keys := s.Keys(); len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, "model") }) {
		model = "exponential"
	}
	return s.Enum("model", model, options, help+" In a block with other keys the default is `exponential`.")
}

// readSessionModel reads the keys of one of sessionModels.
func readSessionModel(s *setting.Section, model string) churnFactory {
	if model == "none" {
		return churn.None
	}
	online, offline := readDistributions(s, model)
	swing := s.Fraction("daily_swing", 0, "How much faster, at its peak, the day makes hosts return, and how much slower it makes them leave.")
	var peak time.Duration
	if swing > 0 || s.Has("daily_peak") {
		peak = s.Duration("daily_peak", 0, 0, 24*time.Hour, "When the day's peak comes, counted from time zero.")
		if swing == 0 {
			s.MarkIneffective("daily_peak", "daily_swing is 0")
		}
	}
	return func(nodeCount int) churn.Model {
		result := churn.Daily(nodeCount, online, offline, swing, peak)
		if result.HostCount() > maxHosts {
			s.Errorf("mean_offline", "keeping %d nodes online would take more than the limit of %d hosts; shorten it, or lengthen mean_session", nodeCount, maxHosts)
		}
		return result
	}
}

// readDistributions returns the distributions of online and offline durations. offline
// is nil if a new node replaces each one that leaves.
func readDistributions(s *setting.Section, model string) (online, offline churn.DurationDistribution) {
	online = churn.Exponential(3 * time.Hour)
	offline = online
	const shapeHelp = "The smaller it is, the more very short and very long periods there are."
	switch model {
	case "weibull":
		online = churn.Weibull(online.Mean(), s.Number("shape", 0.5, churn.MinWeibullShape, 100, shapeHelp))
		offline = online
	case "pareto":
		online = churn.Pareto(online.Mean(), s.Number("shape", 3, 1.01, 100, shapeHelp))
		offline = online
	case "kad":
		online, offline = churn.KAD()
	}
	online = online.WithMean(s.Duration("mean_session", online.Mean().Round(time.Second), time.Second, setting.MaxDuration, "Mean time that a host stays online."))
	if !s.Has("mean_offline") {
		return online, nil
	}
	return online, offline.WithMean(s.Duration("mean_offline", 0, time.Second, setting.MaxDuration,
		"Mean time until a host returns under its ID. Without this key, a new node replaces it immediately."))
}
