package solve

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

func mustRead(t testing.TB, path string) *problem.Problem {
	t.Helper()
	p, err := problem.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// solveCase solves a problem of testdata as the command does without flags.
func solveCase(t *testing.T, name string) Result {
	t.Helper()
	result, err := Solve(t.Context(), mustRead(t, "testdata/"+name+".json"), Options{Parameters: DefaultParameters(Priced), Seed: 1})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

// The efficiencies in this file are those of HiGHS 1.15.1, to five digits.
func TestPriced_ProvesOptimaUnderTightConstraints(t *testing.T) {
	for name, expected := range map[string]string{"ring40-1": "0.70283", "match-1": "0.57222", "mem0-2": "0.44278", "fork-1": "0.68303"} {
		if result := solveCase(t, name); fmt.Sprintf("%.5f", result.Efficiency) != expected || !result.IsProved() {
			t.Errorf("%s: got %v with bound %v, expected a proof of %s", name, result.Efficiency, result.Bound, expected)
		}
	}
}

func TestPriced_SolvesPackingAndGeneralizedAssignment(t *testing.T) {
	testenv.SkipIfShort(t)
	if result := solveCase(t, "pack1-1"); result.Plan == nil || result.Violations != nil {
		t.Errorf("pack1-1: got %+v, expected a feasible plan", result.Score)
	}
	if result := solveCase(t, "gapd-1"); !(result.Efficiency >= 0.449245) {
		t.Errorf("gapd-1: got %v, expected at least 0.44925", result.Efficiency)
	}
}

func TestSolve_DistinguishesInfeasibleFromNotFound(t *testing.T) {
	p := mustRead(t, "testdata/ring40-1.json")
	if _, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: 20}); !errors.Is(err, ErrNotFound) {
		t.Errorf("a feasible problem with 20 evaluations: got %v, expected ErrNotFound", err)
	}
	p.Devices[20].Capacity[problem.Slots] = 0 // 39 slots for 40 steps
	for _, method := range []Method{Priced, HiCoACR} {
		if _, err := SearchWithBound(t.Context(), p, Options{Parameters: DefaultParameters(method), MaxStallEvaluations: 100}); !errors.Is(err, ErrInfeasible) {
			t.Errorf("%s: got %v, expected ErrInfeasible", method, err)
		}
	}
}

const twoParties = `
limits: {time: 50, cpu: 50, memory: 50, energy: 50}
steps:
  - {id: encrypt, function: aead@client}
  - {id: decrypt, function: aead@server, after: [encrypt]}
ties: [[encrypt, decrypt]]
resources:
  - {id: chacha-client, algorithm: chacha, function: aead@client, security: 256, time: 2, cpu: 2, memory: 1, energy: 2}
  - {id: aesgcm-client, algorithm: aesgcm, function: aead@client, security: 256, time: 6, cpu: 6, memory: 1, energy: 6}
  - {id: chacha-server, algorithm: chacha, function: aead@server, security: 256, time: 3, cpu: 3, memory: 1, energy: 3}
  - {id: aesgcm-server, algorithm: aesgcm, function: aead@server, security: 256, time: 1, cpu: 1, memory: 1, energy: 1}`

func TestTie_MakesBothPartiesUseOneAlgorithm(t *testing.T) {
	for text, expected := range map[string]string{twoParties: "[0 2]", strings.Replace(twoParties, "ties:", "#", 1): "[0 3]"} {
		for _, method := range append(ListMethods(), Walk) {
			result, err := Solve(t.Context(), mustParse(t, text), Options{Parameters: DefaultParameters(method), MaxEvaluations: 200})
			if fmt.Sprint(result.Plan) != expected {
				t.Errorf("%s: got %v, %v; expected %s", method, result.Plan, err, expected)
			}
		}
	}
}
