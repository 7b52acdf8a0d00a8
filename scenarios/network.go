package scenarios

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/network"
)

// readNetwork reads the network block, except for the keys nodes and classes.
func readNetwork(s *setting.Section, run *Scenario) network.Config {
	return network.Config{
		Latency:     readLatency(s.Section("latency", "The delay of a message."), run),
		Jitter:      s.Fraction("jitter", 0, "The delay of each message varies uniformly by up to this fraction, in either direction."),
		Bandwidth:   readBandwidth(s, nil),
		Loss:        s.Fraction("loss", 0, "Probability that a message is dropped."),
		Unreachable: s.Fraction("unreachable", 0, "Fraction of the hosts that can send requests but not receive them."),
	}
}

// markIneffectiveQueues marks the key queue of each bandwidth block that no limited link uses.
func markIneffectiveQueues(top *setting.Section, links *network.Config) {
	if s := findSection(top, "network.bandwidth", ""); s != nil && !links.FindSlowestLink().IsLimited() {
		s.MarkIneffective("queue", "up and down are unlimited")
	}
	for _, class := range listClassSections(top) {
		if class.ResolvedText("bandwidth.up") == "unlimited" && class.ResolvedText("bandwidth.down") == "unlimited" {
			class.Section("bandwidth", "").MarkIneffective("queue", "up and down are unlimited")
		}
	}
}

// readBandwidth reads the bandwidth block of parent. Its keys default to those of
// inherited, which it returns if the block is absent.
func readBandwidth(parent *setting.Section, inherited *network.Bandwidth) *network.Bandwidth {
	if !parent.Has("bandwidth") {
		return inherited
	}
	defaults := cmp.Or(inherited, &network.Bandwidth{MaxWait: time.Second})
	s := parent.Section("bandwidth", "The access link of each host, with a FIFO queue in each direction.")
	return &network.Bandwidth{
		Up:      s.BitRate("up", defaults.Up, "Upload rate."),
		Down:    s.BitRate("down", defaults.Down, "Download rate."),
		MaxWait: s.Duration("queue", defaults.MaxWait, 0, time.Hour, "A message that would wait in a queue for longer than this is dropped."),
	}
}

func readLatency(s *setting.Section, run *Scenario) network.Latency {
	switch s.Enum("model", "geo", []string{"geo", "constant", "uniform", "matrix"}, "A synthetic Internet, a constant delay, a uniformly random delay for each pair of hosts, or measured round trips.") {
	case "constant":
		return network.Constant(s.Duration("rtt", 200*time.Millisecond, 0, time.Minute, "Round-trip time between any two hosts."))
	case "uniform":
		minRTT := s.Duration("min", 40*time.Millisecond, 0, time.Minute, "Shortest round-trip time.")
		maxRTT := s.Duration("max", 360*time.Millisecond, 0, time.Minute, "Longest round-trip time.")
		if maxRTT < minRTT {
			s.Errorf("max", "%s is below min, which is %s", setting.FormatDuration(maxRTT), setting.FormatDuration(minRTT))
		}
		return network.Uniform(minRTT, max(minRTT, maxRTT))
	case "matrix":
		if matrix := readMatrix(s, run.source.migrated); matrix != nil {
			run.DataFiles = append(run.DataFiles, describeMatrix(matrix.Summary()))
			return matrix
		}
	}
	return network.Geo()
}

var matrixUnitKey = unitKey{"ms", []string{"us", "ms", "s"}, "Unit of the entries. A King file or a column such as `rtt_us` sets another default."}

// readMatrix reads the keys of the latency model matrix. It returns nil if reading has failed.
func readMatrix(s *setting.Section, isVersion1 bool) *network.Matrix {
	options := network.MatrixOptions{
		Unit:       matrixUnitKey.readGiven(s),
		OneWay:     s.Bool("one_way", false, "The entries are one-way delays, not round-trip times."),
		Columns:    readPairColumns(s),
		IsVersion1: isVersion1,
	}
	matrix := s.File("file", fmt.Sprintf("%#v", options), "Round-trip times between sites: a grid, a list of pairs, a King file or nested JSON.",
		func(name string, data []byte) (*network.Matrix, error) {
			return network.ReadMatrix(name, data, options)
		})
	if matrix != nil {
		matrixUnitKey.recordEffective(s, matrix.Summary().Unit)
	}
	return matrix
}

func readPairColumns(s *setting.Section) network.PairColumns {
	if !s.Has("columns") {
		return network.PairColumns{}
	}
	columns := s.Section("columns", "The columns of a list of pairs whose header is not a known one, each by name or by number from 1.")
	return network.PairColumns{
		From: readColumn(columns, "from", "The sending site."),
		To:   readColumn(columns, "to", "The receiving site."),
		RTT:  readColumn(columns, "rtt", "The round-trip time, or with `one_way` the delay."),
	}
}

func describeMatrix(summary network.MatrixSummary) string {
	description := fmt.Sprintf("Latency: %d sites, median round trip %v", summary.SiteCount, summary.MedianRTT)
	if summary.MeasuredFraction < 1 {
		description += fmt.Sprintf("; %g%% of the pairs are measured, and the others take the median", math.Floor(1000*summary.MeasuredFraction)/10)
	}
	return description
}
