package solve

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

// samplePath is a file as the first release wrote it. It must not be modified.
const samplePath = "testdata/pheromone-v1.json"

var samplePheromone = Pheromone{
	Searches:  3,
	Options:   map[string]float64{"protect/enc": 0.125, "protect/seal": 0.875},
	Resources: map[string]float64{"ecdh-sw": 0.875, "elsewhere": 0.25, "sha256": 1},
}

func TestReadPheromone_ReadsVersion1(t *testing.T) {
	if actual, err := ReadPheromone(samplePath); err != nil || !reflect.DeepEqual(actual, samplePheromone) {
		t.Errorf("got %+v, %v", actual, err)
	}
}

func TestParsePheromone_AcceptsWindowsEncodings(t *testing.T) {
	data, _ := samplePheromone.Encode()
	text := strings.ReplaceAll(string(data), "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\ufeff" + text, utf16} {
		if actual, err := ParsePheromone("f", []byte(saved)); err != nil || !reflect.DeepEqual(actual, samplePheromone) {
			t.Errorf("got %+v, %v", actual, err)
		}
	}
}

func TestSolve_UpdatesStoredPheromone(t *testing.T) {
	p, err := problem.Read("../problem/testdata/example.json")
	if err != nil {
		t.Fatal(err)
	}
	initial, _ := ReadPheromone(samplePath)
	result, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(HiCoACR), MaxEvaluations: 1000, Pheromone: initial})
	// Every round ends at the optimum, and this search is one of four.
	expected := Pheromone{
		Searches:  4,
		Options:   map[string]float64{"protect/enc": 0.0938, "protect/seal": 0.9063},
		Resources: map[string]float64{"ecdh-sw": 0.9063, "elsewhere": 0.25, "gcm-hw": 0.25, "sha256": 1},
	}
	if err != nil || !reflect.DeepEqual(result.Pheromone, expected) || !reflect.DeepEqual(initial, samplePheromone) {
		t.Errorf("got %+v, %v, and the initial one is now %+v", result.Pheromone, err, initial)
	}
}

func TestSolve_TrainedPheromoneImprovesEarlyPlans(t *testing.T) {
	p := readProtocol(t)
	trained, _ := Solve(t.Context(), p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: 5000})
	for _, method := range ListMethods() {
		var cold, warm float64
		for seed := range uint64(20) {
			o := Options{Parameters: DefaultParameters(method), Seed: seed, MaxEvaluations: 10}
			result, _ := Solve(t.Context(), p, o)
			cold += result.Efficiency
			o.Pheromone = trained.Pheromone
			result, _ = Solve(t.Context(), p, o)
			warm += result.Efficiency
		}
		if warm <= cold {
			t.Errorf("%s: %v with pheromone, and %v without", method, warm/20, cold/20)
		}
	}
}

func TestParsePheromone_RejectsInvalidFiles(t *testing.T) {
	for text, expected := range map[string]string{
		``:                                "f:1: not a pheromone file",
		"{\n\"version\": 1,\n}":           "f:3: not a pheromone file",
		`{}`:                              "expected a version",
		`{"version": 2, "colonies": []}`:  "has pheromone format 2",
		`{"version": 1, "resource": {}}`:  `unknown field "resource"`,
		`{"version": 1, "resources": []}`: "f:1: not a pheromone file: unexpected array",
		`{"version": 1, "searches": 1, "resources": {"aes": -1}}`: `"aes" has the level -1`,
		`{"version": 1, "searches": 1, "options": {"c/a": null}}`: `"c/a" has no level`,
	} {
		if _, err := ParsePheromone("f", []byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", text, err, expected)
		}
	}
}

func TestSave_ReplacesOnlyPheromoneFiles(t *testing.T) {
	dir := t.TempDir()
	trails := filepath.Join(dir, "trails")
	link := filepath.Join(dir, "link")
	notes := filepath.Join(dir, "notes")
	if err := (Pheromone{Searches: 1}).Save(trails); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(trails, link); err != nil {
		t.Skip(err)
	}
	err := samplePheromone.Save(link)
	if actual, _ := ReadPheromone(trails); err != nil || !reflect.DeepEqual(actual, samplePheromone) {
		t.Errorf("through a link: got %+v, %v", actual, err)
	}
	if err := os.WriteFile(notes, []byte("{}"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{notes, dir, filepath.Join(dir, "missing", "trails")} {
		if CheckPheromonePath(path) == nil || samplePheromone.Save(path) == nil {
			t.Errorf("saved in %s", path)
		}
	}
	text, _ := os.ReadFile(notes)
	if entries, _ := os.ReadDir(dir); len(entries) != 3 || string(text) != "{}" {
		t.Errorf("left %v, and notes of %q", entries, text)
	}
}

func FuzzParsePheromone(f *testing.F) {
	seed, _ := samplePheromone.Encode()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := ParsePheromone("f", data)
		if err != nil {
			return
		}
		data, _ = p.Encode()
		if again, err := ParsePheromone("f", data); err != nil || !reflect.DeepEqual(again, p) {
			t.Errorf("%+v came back as %+v, %v", p, again, err)
		}
	})
}
