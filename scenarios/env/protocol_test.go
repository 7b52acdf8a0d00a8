package env_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios/env"
)

// serveRequests returns the response lines of a new session of lookupScenario.
func serveRequests(t *testing.T, requests ...string) []string {
	t.Helper()
	var out strings.Builder
	session := must(env.NewSession(must(loadScenario(lookupScenario)), ""))
	if err := session.Serve(t.Context(), strings.NewReader(strings.Join(requests, "\n")), &out); err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(out.String()))
}

const (
	resetRequest = `{"reset": {"seed": 1}}`
	stepRequest  = `{"step": {"dht.alpha": 8, "network.loss": "10%"}}`
)

func TestServe_InvalidRequestDoesNotAffectEpisode(t *testing.T) {
	expectedResponses := serveRequests(t, resetRequest, `{"step": {}}`)
	for request, expected := range map[string]string{
		`step`:                          "not valid JSON at byte 0",
		`{"step": {}} {"step": {}}`:     "not valid JSON",
		"{\"step\": {\"\xff\": 1}}":     "not valid JSON",
		`{"step": {"a": 1, "a": 1}}`:    "duplicate",
		`{}`:                            "expected one of",
		`null`:                          "expected one of",
		`[1]`:                           "expected one of",
		`{"step": 3}`:                   "expected one of",
		`{"step": null}`:                "expected one of",
		`{"stop": {}}`:                  "expected one of",
		`{"step": {}, "reset": {}}`:     "expected one of",
		`{"reset": {"seed": -1}}`:       "expected an integer from 0",
		`{"reset": {"seed": 1.5}}`:      "expected an integer from 0",
		`{"reset": {"sede": 1}}`:        "the only parameter of reset",
		`{"step": {"dht.alpa": 1}}`:     "did you mean dht.alpha?",
		`{"step": {"seed": 2}}`:         "its keys are [dht.alpha, network.loss]",
		`{"step": {"dht.alpha": 2}}`:    "expected one of 1, 3, 8",
		`{"step": {"dht.alpha": null}}`: "expected one of 1, 3, 8",
		`{"step": {"dht.alpha": 8, "network.loss": 0.5}}`: "expected one of 0, 10%",
		strings.Repeat("x", 200_000):                      "longer than the limit",
	} {
		responses := serveRequests(t, resetRequest, request, `{"step": {}}`)
		if len(responses) != 3 || !strings.HasPrefix(responses[1], `{"error":`) || !strings.Contains(responses[1], expected) || responses[2] != expectedResponses[1] {
			t.Errorf("%.60q: responses %q, expected the error %q and then %q", request, responses, expected, expectedResponses[1])
		}
	}
}

func TestServe_RefusesStepOutsideEpisode(t *testing.T) {
	responses := serveRequests(t, slices.Concat([]string{stepRequest, resetRequest}, slices.Repeat([]string{stepRequest}, 7), []string{resetRequest, stepRequest})...)
	for index, expected := range map[int]string{
		0:  "reset first",
		1:  `{"time_seconds":0,"observation":{"lookup_seconds_p50":null,"lookups_total":0,"messages_total":0},"reward":0,"terminated":false}`,
		6:  `"terminated":false`,
		7:  `"terminated":true`,
		8:  "the episode has terminated",
		10: responses[2],
	} {
		if !strings.Contains(responses[index], expected) {
			t.Errorf("response %d is %s, expected %s", index, responses[index], expected)
		}
	}
}

func TestServe_AcceptsEquivalentNotations(t *testing.T) {
	expected := serveRequests(t, resetRequest, stepRequest)
	actual := serveRequests(t, "", `{"reset": {}}`+"\r", " ", `{"step": {"network.loss": 1e-1, "dht.alpha": 8.0}}`, "")
	if !slices.Equal(actual, expected) {
		t.Errorf("responses %q, expected %q", actual, expected)
	}
}

func TestServe_DescribesSpaces(t *testing.T) {
	const expected = `{"step_seconds":600,"step_count":6,"actions":[{"key":"dht.alpha","values":[1,3,8]},{"key":"network.loss","values":[0,"10%"]}],` +
		`"observe":["lookup_seconds_p50","messages_total","lookups_total"]}` + "\n"
	if actual := serveRequests(t, `{"describe": {}}`)[0]; actual != expected {
		t.Errorf("response %s, expected %s", actual, expected)
	}
}

func TestServe_EndsIfEpisodeCannotBeSaved(t *testing.T) {
	outputDirectory := filepath.Join(t.TempDir(), "out")
	session := must(env.NewSession(must(loadScenario(lookupScenario, "agents.external.step=1h")), outputDirectory))
	if err := os.WriteFile(outputDirectory, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := session.Serve(t.Context(), strings.NewReader(resetRequest+"\n"+stepRequest), &out)
	if !errors.As(err, new(env.SaveError)) || !strings.Contains(out.String(), `{"error":"cannot save`) {
		t.Errorf("error %v and responses %s, expected a SaveError in both", err, out.String())
	}
}

// BenchmarkServe measures the cost that a step adds: the network is idle, and each action
// changes two keys.
func BenchmarkServe(b *testing.B) {
	const stepCount = 3300
	session := must(env.NewSession(must(loadScenario(lookupScenario, "agents.external.step=1s", "workload.lookups.count=1", "churn=null")), ""))
	var requests strings.Builder
	requests.WriteString(resetRequest + "\n")
	for i := range stepCount {
		fmt.Fprintf(&requests, `{"step": {"dht.alpha": %d, "network.loss": %g}}`+"\n", []int{1, 3, 8}[i%3], 0.1*float64(i%2))
	}
	for b.Loop() {
		if err := session.Serve(b.Context(), strings.NewReader(requests.String()), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*stepCount), "µs/step")
}
