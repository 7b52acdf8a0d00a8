package reconfig

import (
	_ "embed"
	"sync"
	"time"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/setting"
)

//go:embed instances/jiang-500.json
var builtinProblemData []byte

// loadBuiltinProblem parses the embedded problem on first use.
var loadBuiltinProblem = sync.OnceValue(func() *problem.Problem {
	p, err := problem.Parse("jiang-500.json", builtinProblemData)
	if err != nil {
		panic(err)
	}
	return p
})

// The values of the key replan.
const (
	replanWarm  = "warm"
	replanCold  = "cold"
	replanNever = "never"
)

type settings struct {
	problem        *problem.Problem // nil for the built-in problem
	replan         string
	avoidsDetected bool
	searchOptions  solve.Options

	evaluationTime, switchTime          time.Duration
	advertiseInterval, advertisementTTL time.Duration
	getInterval, pingInterval           time.Duration
	maxPingAttempts                     int
}

const maxEvaluations = 1_000_000

func readSettings(s *setting.Section) (c settings) {
	if s.Has("problem") {
		c.problem = s.File("problem", "", "A problem file in JSON or YAML. The default is a built-in problem with 8 devices and 500 resources.", problem.Parse)
	}
	c.replan = s.Enum("replan", replanWarm, []string{replanWarm, replanCold, replanNever},
		"Whether searches after the first plan start from the earlier searches' pheromone, start untrained, or are disabled.")
	c.avoidsDetected = s.Bool("avoid_detected", true, "Whether the planner excludes devices on which the defender has detected an intrusion.")
	c.searchOptions.MaxEvaluations = s.Count("evaluations", 20_000, 1, maxEvaluations, "Maximum number of evaluations per search. After a search that neither finds a plan nor proves that none exists, this and `patience` are multiplied by 4, up to three times.")
	c.searchOptions.MaxStallEvaluations = s.Count("patience", 1000, 1, maxEvaluations, "A search stops after this many evaluations without improvement. The default method first needs a feasible plan.")
	c.evaluationTime = s.Duration("evaluation_time", 10*time.Millisecond, 0, time.Minute, "Simulated time per evaluation.")
	c.switchTime = s.Duration("switch_time", 5*time.Second, 0, setting.MaxDuration, "Delay from selecting a plan until it runs. The previous plan runs until then, if it works.")

	readInterval := func(key string, fallback time.Duration, help string) time.Duration {
		return s.Duration(key, fallback, time.Second, setting.MaxDuration, help)
	}
	c.advertiseInterval = readInterval("advertise_every", 10*time.Minute, "Interval between a device's puts of its advertisement. It also puts one after it joins.")
	c.advertisementTTL = readInterval("advertisement_life", min(c.advertiseInterval*5/2, setting.MaxDuration), "TTL of an advertisement. The default is 2.5 times `advertise_every`.")
	c.getInterval = readInterval("get_every", 2*time.Minute, "Interval between the planner's gets of the advertisements. While it has no available plan, it also gets them at every `ping_every`.")
	c.pingInterval = readInterval("ping_every", 30*time.Second, "Interval between pings of the running plan's devices.")
	c.maxPingAttempts = s.Count("missed_pings", 2, 1, 100, "Consecutive ping timeouts after which a device counts as lost. Each retry is sent immediately.")
	c.searchOptions.Parameters = solve.ReadParameters(s.Section("solver", "The method and its parameters, as for [`dhtsim reconfigure`](reconfig.md)."), solve.ListMethods())
	if c.searchOptions.MaxStallEvaluations > c.searchOptions.MaxEvaluations {
		s.MarkIneffective("patience", "a search ends after %d evaluations", c.searchOptions.MaxEvaluations)
	}
	return c
}
