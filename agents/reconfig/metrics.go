package reconfig

import (
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	workingRatio = &metric.Metric{Name: "reconfig_working_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Higher,
		Title: "Time working", Order: 170,
		Help: "Fraction of the elapsed time in which the devices of the running plan were online and could reach each other."}
	compromisedRatio = &metric.Metric{Name: "reconfig_compromised_ratio", Unit: "ratio", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Title: "Time on compromised devices", Order: 175,
		Help: "Fraction of the working time in which the running plan used a device on a malicious host, detected or not."}
	efficiencyMean = &metric.Metric{Name: "reconfig_efficiency_mean", Unit: "ratio", Use: metric.InResult, Better: metric.Higher,
		Title: "Mean efficiency", Order: 180,
		Help: "Time average of the efficiency of the running plan, counting 0 during outages."}
	workingEfficiencyMean = &metric.Metric{Name: "reconfig_working_efficiency_mean", Unit: "ratio", Use: metric.InResult, Better: metric.Higher,
		Title: "Efficiency when working", Order: 200,
		Help: "Time average of the efficiency of the running plan, excluding outages."}
	currentEfficiency = &metric.Metric{Name: "reconfig_efficiency", Unit: "ratio", Use: metric.InSeries,
		Help: "Current efficiency of the running plan, or 0 during an outage."}
	recoverySecondsMean = &metric.Metric{Name: "reconfig_recovery_seconds_mean", Unit: "seconds", Use: metric.InResult, Better: metric.Lower,
		Title: "Mean recovery time", Order: 190,
		Help: "Mean duration of the outages that ended."}
	evaluationsMean = &metric.Metric{Name: "reconfig_evaluations_mean", Unit: "evaluations", Use: metric.InResult, Better: metric.Lower,
		Title: "Mean evaluations", Order: 210,
		Help: "Mean number of evaluations per search."}
	reconfigurationsTotal = &metric.Metric{Name: "reconfig_reconfigurations_total", Kind: metric.Counter, Unit: "reconfigurations", Use: metric.InResult | metric.InSeries,
		Help: "Switches from one plan to another."}
	outagesTotal = &metric.Metric{Name: "reconfig_outages_total", Kind: metric.Counter, Unit: "outages", Use: metric.InResult, Better: metric.Lower,
		Help: "Transitions of the protocol from working to not working."}
	searchesTotal = &metric.Metric{Name: "reconfig_searches_total", Kind: metric.Counter, Unit: "searches", Use: metric.InResult,
		Help: "Searches for a plan, whether or not they led to a switch."}

	metrics = []*metric.Metric{
		workingRatio, compromisedRatio, efficiencyMean, workingEfficiencyMean, currentEfficiency, recoverySecondsMean,
		evaluationsMean, reconfigurationsTotal, outagesTotal, searchesTotal,
	}
)

// registerMetrics registers each metric's source. A mean over nothing is 0/0, which
// is NaN and is recorded as no value.
func (a *actor) registerMetrics(p *planner) {
	t := &a.availability
	watch := a.world.Metrics.Watch
	getIntegrals := func() timeIntegrals {
		integrals, _ := t.computeIntegrals()
		return integrals
	}
	getTotal := func() float64 { return getIntegrals().total }
	getWorking := func() float64 { return getIntegrals().working }
	getEfficiency := func() float64 { return getIntegrals().efficiency }
	watchQuotient := a.world.Metrics.WatchQuotient
	watchQuotient(workingRatio, getWorking, getTotal)
	watchQuotient(compromisedRatio, func() float64 { return getIntegrals().compromised }, getWorking)
	watchQuotient(efficiencyMean, getEfficiency, getTotal)
	watchQuotient(workingEfficiencyMean, getEfficiency, getWorking)
	watch(currentEfficiency, t.getEfficiency)
	watchQuotient(recoverySecondsMean, func() float64 { return t.recoveryTime.Seconds() }, func() float64 { return float64(t.recoveryCount) })
	watchQuotient(evaluationsMean, func() float64 { return float64(p.evaluationCount) }, func() float64 { return float64(p.searchCount) })
	watch(reconfigurationsTotal, func() float64 { return float64(p.reconfigurationCount) })
	watch(outagesTotal, func() float64 { return float64(t.outageCount) })
	watch(searchesTotal, func() float64 { return float64(p.searchCount) })
}

// Figures plots the efficiency of the running plan over time.
func (a *actor) Figures(s *metric.Series) []metric.Figure {
	efficiency := s.Line("efficiency", currentEfficiency)
	efficiency.Style = metric.Steps
	return []metric.Figure{{
		Name: "reconfig_efficiency", Title: "Efficiency of the running plan",
		Caption: "It is 0 during an outage. An outage between two samples is not visible.",
		X:       metric.TimeAxis, Y: metric.Axis{Label: "Efficiency", Unit: "ratio"},
		Lines: []metric.Line{efficiency},
	}}
}

var searchTable = &world.Table{
	Name:    "searches",
	Columns: []string{"search", "time_seconds", "cause", "resources", "evaluations", "efficiency", "devices", "chosen"},
}

// A searchRecord is a row of searchTable.
type searchRecord struct {
	id                             int
	startTime                      time.Duration
	cause                          string
	resourceCount, evaluationCount int
	result                         *deployment // nil if no feasible plan was found
	firstPlanEvaluation            int
	pheromone                      solve.Pheromone
	isChosen                       bool
}

func (r searchRecord) ID() int { return r.id }

func (r searchRecord) Cells() []string {
	var efficiency, deviceCount string
	if r.result != nil {
		efficiency = metric.Format(r.result.efficiency)
		deviceCount = strconv.Itoa(len(r.result.nodes))
	}
	return []string{
		strconv.Itoa(r.id), metric.Format(r.startTime.Seconds()), r.cause,
		strconv.Itoa(r.resourceCount), strconv.Itoa(r.evaluationCount), efficiency, deviceCount, strconv.FormatBool(r.isChosen),
	}
}
