package main

import (
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

// burstLoss is Gilbert's model: each sender is a Markov chain with two states, which
// makes one step for each message.
type burstLoss struct {
	startProbability, endProbability float64
	isInBurst                        map[int]bool // by sender
}

func readBurstLoss(s *setting.Section) network.LinkModel {
	return &burstLoss{
		startProbability: s.Fraction("start", 0.01, "Probability that a message starts a burst."),
		endProbability:   1 / s.Number("length", 10, 1, 1e6, "Mean number of messages in a burst."),
		isInBurst:        map[int]bool{},
	}
}

// Transmit implements [network.LinkModel].
func (b *burstLoss) Transmit(m network.Message, random *sim.Stream) (time.Duration, bool) {
	lossProbability := b.startProbability
	if b.isInBurst[m.From] {
		lossProbability = 1 - b.endProbability
	}
	b.isInBurst[m.From] = random.Float64() < lossProbability
	return m.Delay, !b.isInBurst[m.From]
}
