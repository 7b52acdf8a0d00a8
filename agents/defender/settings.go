package defender

import (
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// maxRounds bounds the number of detection rounds in one run.
const maxRounds = 100_000

type settings struct {
	graph       *graph.Graph
	measures    []plan.Measure
	sites       []site
	disclosures []disclosure

	budget, reserveFraction, delta     float64
	method                             plan.Method
	evaluations                        int
	detectionProbability               float64
	stepTime, planInterval, deployTime time.Duration
}

// A site is a host of the attack graph. It runs a fraction of the DHT's hosts.
type site struct {
	name         string
	nodes        []int   // graph nodes; the site is compromised if any of them is
	hostFraction float64 // of the DHT's hosts
}

// A disclosure is a vulnerability whose nodes have probability 0 until the time at.
type disclosure struct {
	at          time.Duration
	nodes       []int
	probability float64 // or useGraphProbability
}

const useGraphProbability = -1

func readSettings(s *setting.Section, c *world.Config) (v settings) {
	v.graph, v.measures = readProblem(s)
	v.budget = s.Number("budget", 100, 0, plan.MaxCost, "Exclusive upper bound on the total cost of all measures of the run. 0 disables the defence.")
	problem := plan.Problem{Measures: v.measures, Budget: v.budget}
	if err := problem.CheckRequired(); err != nil && v.budget > 0 {
		s.Errorf("measures", "%w", err)
	}
	v.reserveFraction = s.Fraction("reserve", 0.25, "Fraction of the budget that is reserved until the intruder is detected or a vulnerability is disclosed.")
	v.delta = s.Fraction("delta", plan.DefaultDelta, "Weight of risk in the objective; cost has the weight 1 − delta.")
	methods := []string{string(plan.Hybrid), string(plan.QLPSO), string(plan.PSO), string(plan.Greedy)}
	v.method = plan.Method(s.Enum("method", methods[0], methods, "Search method of the planner."))
	v.evaluations = s.Count("evaluations", 0, 0, plan.MaxEvaluations, "Evaluation limit of each search. With 0, a tenth of the default of `dhtsim defend`.")
	v.planInterval = s.Duration("plan_every", 30*time.Minute, time.Second, setting.MaxDuration, "Interval between rounds. Each round runs intrusion detection, and plans again after a detection, disclosure or budget change.")
	v.deployTime = s.Duration("deploy_time", 15*time.Minute, 0, setting.MaxDuration, "Delay from selecting a measure until it takes effect.")
	v.detectionProbability = s.Fraction("detection", 0.5, "Probability that a round detects a compromised derived fact, and with it its derivation.")
	v.stepTime = s.Duration("step_time", 30*time.Minute, 0, setting.MaxDuration, "Mean time that the intruder takes to apply a rule.")
	if rounds := c.Duration / v.planInterval; rounds > maxRounds {
		s.Errorf("plan_every", "duration / plan_every is %d rounds; at most %d are allowed", rounds, maxRounds)
	}
	v.sites = readSites(s, v.graph)
	v.graph = v.graph.MapNodes(distributeValue(v.sites, s.Number("host_value", 1000, 0, graph.MaxValue,
		"Total value added to the hosts that run DHT nodes, in proportion to their `share`.")))
	v.disclosures = readDisclosures(s, v.graph)
	return v
}

// readProblem returns the graph and the measures. After an error, the graph is empty.
func readProblem(s *setting.Section) (*graph.Graph, []plan.Measure) {
	g, measures := readGraph(s)
	g = g.WithValue(s.Number("value", graph.DefaultValue, 0, graph.MaxValue, "Default value of each node of the graph."))
	if ratings := readFile(s, "ratings", "Table of probabilities, EPSS scores, CVSS vectors and values, by node or CVE."); ratings != nil {
		if rated, err := g.ApplyRatings(*ratings); err != nil {
			s.Errorf("ratings", "%w", err)
		} else {
			g = rated
		}
	}
	if file := readFile(s, "measures", "Table of measures. Without it they are derived from the graph, and the water plant has the paper's."); file != nil {
		measures = file
	}
	if measures == nil {
		return g, plan.DeriveMeasures(g, 0)
	}
	parsed, err := plan.ReadMeasures(g, *measures)
	if err != nil {
		s.Errorf("measures", "%w", err)
	}
	return g, parsed
}

// readGraph returns the graph and, for the built-in water plant, its table of measures.
func readGraph(s *setting.Section) (g *graph.Graph, measures *graph.File) {
	if s.Has("graph") {
		g = s.Files("graph", "MulVAL's output or input facts, as a directory or a file. Without it, the paper's water plant.", graph.FindFiles, parseGraph)
	} else {
		var err error
		if g, err = parseWaterGraph(); err != nil {
			s.Errorf("graph", "%w", err)
		}
		measures = &graph.File{Name: "water/measures.csv", Data: waterMeasures}
	}
	if g == nil {
		g = &graph.Graph{}
	}
	return g, measures
}

func parseGraph(inputs []setting.Input) (*graph.Graph, error) {
	var files []graph.File
	for _, in := range inputs {
		files = append(files, graph.File(in))
	}
	return graph.Parse(files...)
}

// readFile returns the file that the optional key names, or nil.
func readFile(s *setting.Section, key, help string) *graph.File {
	if !s.Has(key) {
		return nil
	}
	return s.File(key, "", help, func(name string, data []byte) (*graph.File, error) { return &graph.File{Name: name, Data: data}, nil })
}

func readSites(s *setting.Section, g *graph.Graph) []site {
	graphSites := findSites(g)
	hostFraction := s.Fraction("share", 0.1, "Fraction of the DHT's hosts that the graph's hosts run, divided equally unless `hosts` overrides it.")
	items := s.List("hosts", "The hosts that run DHT nodes, each `{host: NAME, share: S}`. Without a list, every host of an `execCode` fact does.")
	if len(items) == 0 {
		if len(graphSites) == 0 {
			s.Errorf("hosts", "the graph has no execCode facts that identify hosts; list them, such as [{host: 1, share: 5%%}] for node 1")
		}
		for i := range graphSites {
			graphSites[i].hostFraction = hostFraction / float64(len(graphSites))
		}
		return graphSites
	}
	var sites []site
	total := 0.0
	selector := graph.NewSelector(g)
	for _, item := range items {
		current := readSite(item, graphSites, selector)
		current.hostFraction = item.Fraction("share", hostFraction/float64(len(items)), "Fraction of the DHT's hosts that it runs. The default is an equal part of `agents.defender.share`.")
		sites = append(sites, current)
		total += current.hostFraction
		if total > 1+1e-9 {
			item.Errorf("share", "the hosts' shares sum to %.4g, expected at most 1", total)
		}
	}
	return sites
}

func readSite(item *setting.Section, graphSites []site, selector *graph.Selector) site {
	name := item.Str("host", "", "The host of an `execCode` fact, or nodes of the graph: ids, vulnerabilities or label patterns.")
	names := []string{}
	for _, host := range graphSites {
		if strings.EqualFold(host.name, name) {
			return host
		}
		names = append(names, host.name)
	}
	nodes, err := selector.SelectNodes(name)
	if err != nil {
		item.Errorf("host", "found %.60q, expected a host that has an execCode fact, or nodes of the graph%s", name, setting.SuggestName(name, names))
	}
	return site{name: name, nodes: nodes}
}

// findSites returns one site per host that has an execCode fact.
func findSites(g *graph.Graph) (sites []site) {
	index := map[string]int{}
	for node, n := range g.Nodes {
		if predicate, arguments := n.ParseFact(); predicate == "execCode" && len(arguments) > 0 {
			if _, seen := index[arguments[0]]; !seen {
				index[arguments[0]] = len(sites)
				sites = append(sites, site{name: arguments[0]})
			}
			host := &sites[index[arguments[0]]]
			host.nodes = append(host.nodes, node)
		}
	}
	return sites
}

// distributeValue returns a function for [graph.Graph.MapNodes] that adds value to the
// sites' nodes, in proportion to hostFraction.
func distributeValue(sites []site, value float64) func(int, *graph.Node) {
	total := 0.0
	fractions := map[int]float64{}
	for _, s := range sites {
		total += s.hostFraction
		for _, node := range s.nodes {
			fractions[node] += s.hostFraction / float64(len(s.nodes))
		}
	}
	return func(node int, n *graph.Node) {
		if total > 0 {
			n.Value += value * fractions[node] / total
		}
	}
}

func readDisclosures(s *setting.Section, g *graph.Graph) (disclosures []disclosure) {
	selector := graph.NewSelector(g)
	for _, item := range s.List("vulnerabilities", "Nodes that have probability 0 until they are disclosed to both sides, each `{at: TIME, nodes: NODES, probability: P}`.") {
		if !item.Has("at") || !item.Has("nodes") {
			item.Errorf("", "expected the keys at and nodes, such as {at: 4h, nodes: CVE-1999-0517}")
		}
		d := disclosure{at: item.Duration("at", 0, 0, setting.MaxDuration, "Time of the disclosure. This key is required."), probability: useGraphProbability}
		var err error
		if d.nodes, err = selector.SelectNodes(item.Str("nodes", "", "The affected nodes: ids, vulnerabilities or label patterns.")); err != nil {
			item.Errorf("nodes", "%w", err)
		}
		if item.Has("probability") {
			d.probability = item.Fraction("probability", 1, "Their local probability after the disclosure. The default is the graph's.")
		}
		disclosures = append(disclosures, d)
	}
	return disclosures
}
