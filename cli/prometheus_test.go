package cli_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

const monitoredScenario = `
duration: 1h
network: {nodes: 50}
dht: {profile: kademlia}
churn: {mean_session: 3h}
malice: {drop: {share: 10%}}
workload: {lookups: {count: 2000}, vanish: {objects: 5, probe_every: 1m}}
`

func TestDashboard_EveryQueryReturnsData(t *testing.T) {
	prometheus := testenv.RequireProgram(t, "prometheus")
	promtool := testenv.RequireProgram(t, "promtool")
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) string {
		requireNoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		return filepath.Join(dir, name)
	}
	scenario := write("watched.yaml", monitoredScenario)
	startMonitored := func(args ...string) string {
		args = append(args, scenario, "--listen", "0", "--hold", "--out", filepath.Join(dir, args[0]))
		return startServer(t, `Serving http://(.*)/metrics`, "dhtsim", args...)
	}
	// The paced run takes up to a minute; the test ends as soon as every query has data.
	run := startMonitored("run", "--pace", "60")
	sweep := startMonitored("sweep", "--pace", "900", "--vary", "churn.mean_session=1h,4h", "--seeds", "8", "--jobs", "2")

	shipped, err := os.ReadFile("../monitoring/prometheus.yml")
	requireNoError(t, err)
	before, after, found := strings.Cut(string(shipped), `["127.0.0.1:9464"]`)
	if !found {
		t.Fatal("prometheus.yml does not name the documented target")
	}
	config := write("prometheus.yml", before+`["`+run+`", "`+sweep+`"]`+after)
	server := startServer(t, `msg="Listening on" address=(\S+)`, prometheus,
		"--config.file", config, "--storage.tsdb.path", filepath.Join(dir, "data"), "--web.listen-address", "127.0.0.1:0")

	for _, query := range readDashboardQueries(t) {
		for _, instance := range []string{run, sweep} {
			if instance == sweep || !strings.Contains(query, "dhtsim_sweep_") {
				waitForData(t, server, restrictToInstance(query, instance))
			}
		}
	}
	for _, instance := range []string{run, sweep} {
		lint := exec.Command(promtool, "check", "metrics")
		lint.Stdin = strings.NewReader(string(fetchURL(t, "http://"+instance+"/metrics")))
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("promtool: %v: %s", err, output)
		}
	}
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startServer runs program until the test ends, and returns the first submatch of pattern in
// its standard error.
func startServer(t *testing.T, pattern, program string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), program, args...)
	stderr, err := cmd.StderrPipe()
	requireNoError(t, err)
	requireNoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	output := ""
	for lines := bufio.NewScanner(stderr); lines.Scan(); output += lines.Text() + "\n" {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return match[1]
		}
	}
	t.Fatalf("%s exited with:\n%s", program, output)
	return ""
}

// readDashboardQueries returns the queries of the dashboard's panels and variables, with the
// variables substituted.
func readDashboardQueries(t *testing.T) (queries []string) {
	var dashboard struct {
		Templating struct {
			List []struct {
				Name, Type, Query string
				Current           struct{ Value string }
			}
		}
		Panels []struct{ Targets []struct{ Expr string } }
	}
	data, err := os.ReadFile("../monitoring/dashboard.json")
	requireNoError(t, err)
	requireNoError(t, json.Unmarshal(data, &dashboard))
	variables := []string{"$__rate_interval", "1m"}
	for _, v := range dashboard.Templating.List {
		if v.Type == "query" {
			variables = append(variables, "$"+v.Name, v.Current.Value)
			queries = append(queries, regexp.MustCompile(`label_values\((\w+), (\w+)\)`).ReplaceAllString(v.Query, `$1{$2!=""}`))
		}
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer(variables...).Replace(target.Expr))
		}
	}
	if expected := strings.Count(string(data), `"expr"`); len(queries) <= expected {
		t.Fatalf("read %d queries, expected more than the panels' %d", len(queries), expected)
	}
	return queries
}

// restrictToInstance adds an instance label matcher to each selector in query.
func restrictToInstance(query, instance string) string {
	narrowed := regexp.MustCompile(`dhtsim_\w+`).ReplaceAllString(query, `$0{instance="`+instance+`"}`)
	return strings.ReplaceAll(narrowed, "}{", ",")
}

// waitForData polls server until query returns a sample that is not NaN.
func waitForData(t *testing.T, server, query string) {
	type sample struct{ Value [2]json.RawMessage }
	var body []byte
	for range 600 {
		var response struct{ Data struct{ Result []sample } }
		body = fetchURL(t, "http://"+server+"/api/v1/query?query="+url.QueryEscape(query))
		_ = json.Unmarshal(body, &response) // the body is plain text while the server starts
		if slices.ContainsFunc(response.Data.Result, func(s sample) bool { return string(s.Value[1]) != `"NaN"` }) {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.Fatalf("%s returns no data: %s", query, body)
}

func fetchURL(t *testing.T, address string) []byte {
	response, err := http.Get(address)
	requireNoError(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	requireNoError(t, err)
	return body
}

func TestHold_ServesResultUntilInterrupted(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	cmd := exec.Command("dhtsim", "run", "lookups", "--set", "network.nodes=30", "--set", "workload.lookups.count=17", "--out", out, "--listen", ":0", "--hold")
	stderr, err := cmd.StderrPipe()
	requireNoError(t, err)
	requireNoError(t, cmd.Start())
	defer interruptProcess(t, cmd)
	output := bufio.NewReader(stderr)
	serving, err := output.ReadString('\n')
	requireNoError(t, err)
	if holding, _ := output.ReadString('\n'); !strings.HasPrefix(serving, "Serving http://127.0.0.1:") || !strings.HasPrefix(holding, "Still serving") {
		t.Fatalf("standard error is %q", serving+holding)
	}
	_, err = os.Stat(filepath.Join(out, "result.json"))
	requireNoError(t, err)
	if page := string(fetchURL(t, strings.Fields(serving)[1])); !strings.Contains(page, "\ndhtsim_lookups_total 17\n") {
		t.Errorf("the response lacks the result:\n%s", page)
	}
}

func TestGrafanaDataSource_MatchesScrapeIntervalAndDashboard(t *testing.T) {
	readValue := func(file, pattern string) string {
		data, err := os.ReadFile(filepath.Join("../monitoring", file))
		requireNoError(t, err)
		match := regexp.MustCompile(pattern).FindSubmatch(data)
		if match == nil {
			t.Fatalf("%s does not match %s", file, pattern)
		}
		return string(match[1])
	}
	const dataSource = "grafana/datasources/dhtsim.yml"
	scrapeInterval := readValue("prometheus.yml", `(?m)^ +scrape_interval: (\S+)`)
	if interval := readValue(dataSource, `(?m)^ +timeInterval: (\S+)`); interval != scrapeInterval {
		t.Errorf("timeInterval = %s, expected the scrape interval %s", interval, scrapeInterval)
	}
	readValue("dashboard.json", `"value": "(`+readValue(dataSource, `(?m)^ +uid: (\S+)`)+`)"`)
}
