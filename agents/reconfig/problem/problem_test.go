package problem

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
)

func readExample(t testing.TB) string {
	data, err := os.ReadFile("testdata/example.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// editExample returns the example with each (old, new) pair of edits applied.
func editExample(t testing.TB, edits ...string) string {
	text := readExample(t)
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("the example has no %s", edit[0])
		}
		text = strings.Replace(text, edit[0], edit[1], 1)
	}
	return text
}

func mustParse(t *testing.T, text string) *Problem {
	t.Helper()
	p, err := Parse("p", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// parsePlan parses a plan of the form "step=resource step=resource".
func parsePlan(p *Problem, text string) Plan {
	plan := slices.Repeat(Plan{Skipped}, len(p.Steps))
	for pair := range strings.FieldsSeq(text) {
		step, resource, _ := strings.Cut(pair, "=")
		plan[slices.IndexFunc(p.Steps, func(s Step) bool { return s.ID == step })] =
			slices.IndexFunc(p.Resources, func(r Resource) bool { return r.ID == resource })
	}
	return plan
}

func TestEvaluate_MatchesWorkedExample(t *testing.T) {
	p := mustParse(t, readExample(t))
	for _, c := range []struct {
		plan       string
		totals     Amounts
		efficiency float64
	}{
		{"kx=ecdh-sw id=sha256 seal=gcm-hw", Amounts{10, 25, 16, 20, 3}, 0.53},
		{"kx=ecdh-hw id=sha256 enc=aes-ctr tag=hmac", Amounts{14, 35, 22, 32, 4}, 0.387},
		{"kx=ecdh-sw id=sha256 enc=aes-ctr tag=hmac", Amounts{16, 40, 22, 34, 4}, 0.339},
		{"kx=ecdh-hw id=sha256 seal=gcm-hw", Amounts{8, 20, 16, 18, 3}, 0},
	} {
		actual := p.Evaluate(parsePlan(p, c.plan))
		if actual.Totals != c.totals || actual.Security != 128 || math.Abs(actual.Efficiency-c.efficiency) > 1e-12 || (actual.Violations == nil) != (c.efficiency > 0) {
			t.Errorf("%s: got %+v, expected %v and %v", c.plan, actual, c.totals, c.efficiency)
		}
	}
}

func TestBuildSchedule_SkippedStepKeepsDependencies(t *testing.T) {
	p := mustParse(t, `
limits: {time: 0.3, cpu: 1, memory: 1, energy: 1}
steps:
  - {id: last, function: slow, after: [skipped]}
  - {id: skipped, function: quick, after: [first]}
  - {id: first, function: quick}
  - {id: aside, function: quick}
choices: [{id: c, options: [[skipped], [aside]]}]
resources:
  - {id: q, function: quick, security: 0, time: 0.1, cpu: 0, memory: 0, energy: 0}
  - {id: s, function: slow, security: 0, time: 0.2, cpu: 0, memory: 0, energy: 0}`)
	plan := parsePlan(p, "first=q aside=q last=s")
	var actual []string
	for _, task := range p.BuildSchedule(plan) {
		actual = append(actual, fmt.Sprintf("%s %.1f %.1f %v", task.Step.ID, task.Start, task.Finish, task.Critical))
	}
	if expected := []string{"first 0.0 0.1 true", "aside 0.0 0.1 false", "last 0.1 0.3 true"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
	if violations := p.Evaluate(plan).Violations; violations != nil {
		t.Errorf("0.1 + 0.2 does not fit in 0.3: %v", violations)
	}
}

func TestParse_EquivalentEncodingsGiveEqualProblems(t *testing.T) {
	clean := readExample(t)
	var tree any
	if err := yaml.Unmarshal([]byte(clean), &tree); err != nil {
		t.Fatal(err)
	}
	block, _ := yaml.Marshal(tree)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"block YAML":       "---\n# a comment\n" + string(block) + "---\n",
		"CRLF":             strings.ReplaceAll(string(block), "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16,
		"tabs":             strings.ReplaceAll(clean, "\n ", "\n\t"),
		"letter case":      strings.ReplaceAll(clean, `"cpu"`, `"CPU"`),
		"trailing commas":  strings.ReplaceAll(clean, "}]", "},]"),
		"numbers":          editExample(t, `"time": 20`, `"time": 020`, `"cpu": 50`, `"cpu": 5e1`, `"memory": 40`, `"memory": "40.0"`),
		"decimal commas":   strings.ReplaceAll(string(block), ": 0.", ": 0,"),
		"commas at ends":   strings.ReplaceAll(string(block), "cpu: 5\n", "cpu: 5,\n"),
		"null for absent":  editExample(t, `"slots": 1`, `"slots": 1, "cpu": null`),
		"anchor and alias": editExample(t, `"cpu": 50`, `"cpu": &limit 50`, `"energy": 50`, `"energy": *limit`),
		"merge key":        editExample(t, `{"id": "ecdh-sw"`, `&sw {"id": "ecdh-sw"`, `"function": "hash", "device": "mcu", "security": 128`, `<<: *sw, "function": "hash"`),
	} {
		if actual, err := Parse("p", []byte(text)); err != nil || !reflect.DeepEqual(actual, mustParse(t, clean)) {
			t.Errorf("%s: got %+v, %v", name, actual, err)
		}
	}
	if p := mustParse(t, editExample(t, `"example"`, `"\ud83d\udd11\/"`)); p.Name != "🔑/" {
		t.Errorf("JSON's escapes gave %q", p.Name)
	}
}

func TestParse_AcceptsSimilarFunctionsIfBothMatch(t *testing.T) {
	p := mustParse(t, strings.ReplaceAll(readExample(t), `"mac"`, `"Hash"`))
	if hmac := &p.Resources[4]; hmac.CanServe(&p.Steps[1]) || !hmac.CanServe(&p.Steps[3]) {
		t.Errorf("%+v matches the wrong steps among %+v", hmac, p.Steps)
	}
}

func TestParse_ManualMatchesExampleFile(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reconfig.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(page), "```yaml")
	text, _, _ = strings.Cut(text, "```")
	if actual := mustParse(t, text); !reflect.DeepEqual(actual, mustParse(t, readExample(t))) {
		t.Errorf("got %+v", actual)
	}
}

func TestParse_NormalizesWeights(t *testing.T) {
	const weights = `"weights": {"time": 0.3, "security": 0.3, "cpu": 0.1, "memory": 0.1, "energy": 0.2},`
	if p := mustParse(t, editExample(t, weights, `"weights": {"time": 3, "security": 1},`)); p.Weights != (Amounts{0.75}) || p.SecurityWeight != 0.25 {
		t.Errorf("weights 3 and 1 gave %v and %v", p.Weights, p.SecurityWeight)
	}
	if p := mustParse(t, editExample(t, weights, "")); p.Weights != (Amounts{0.2, 0.2, 0.2, 0.2}) || p.SecurityWeight != 0.2 {
		t.Errorf("omitted weights gave %v and %v", p.Weights, p.SecurityWeight)
	}
}

func TestParse_ErrorNamesLineAndCause(t *testing.T) {
	for _, c := range []struct{ text, expected string }{
		{editExample(t, `"key_agreement"}`, `"key_agreement", "after": ["tag"]}`), `step "kx": the steps form a cycle: "kx" after "tag" after "enc" after "kx"`},
		{editExample(t, `["kx"]`, `["enc"]`), `cycle: "enc" after "enc"`},
		{editExample(t, `["kx"]`, `["seall"]`), `step "enc": after: unknown step "seall"; did you mean seal?`},
		{editExample(t, `["kx"]`, `"kx"`), `step "enc": after: found "kx", expected a list`},
		{editExample(t, `"device": "card"`, `"device": "hsm"`), `resource "ecdh-hw": device: unknown device "hsm"`},
		{editExample(t, `["seal"]`, `["wrap"]`), `choice "protect": options: unknown step "wrap"`},
		{editExample(t, `["seal"]`, `["seal", "tag"]`), `step "tag" is already in an option of choice "protect"`},
		{editExample(t, `"choices"`, `"ties": [["enc", "tag"]], "choices"`), `resource "aes-ctr": algorithm is missing, and is required because step "enc" is in a tie`},
		{editExample(t, `"choices"`, `"ties": [["enc", "tag"]], "choices"`, `"aes-ctr"`, `"a", "algorithm": "AES"`, `"hmac"`, `"b", "algorithm": "aes"`), `found "aes", and another resource has "AES"`},
		{editExample(t, `"choices"`, `"ties": [["enc", "tag"], ["kx", "enc"]], "choices"`), `ties: step "enc" is listed twice`},
		{editExample(t, `"choices"`, `"ties": [["enc"]], "choices"`), `ties: found a list of length 1`},
		{editExample(t, `"choices"`, `"ties": ["enc", "tag"], "choices"`), `ties: found "enc", expected a list`},
		{editExample(t, `"choices"`, `"ties": [["enc", "dec"]], "choices"`), `ties: unknown step "dec"`},
		{editExample(t, `["seal"]`, `[]`), `an option has no steps`},
		{editExample(t, `, ["seal"]`, ``), `options: found 1, expected at least 2`},
		{editExample(t, `"cpu": 15`, `"cpu": -15`), `resource "ecdh-sw": cpu: found "-15", expected a number from 0`},
		{editExample(t, `"cpu": 15`, `"cpu": .nan`), `cpu: found ".nan"`},
		{editExample(t, `"cpu": 15`, `"cpu": inf`), `cpu: found "inf"`},
		{editExample(t, `"cpu": 15`, `"cpu": 0x1p4`), `cpu: found "0x1p4"`},
		{editExample(t, `"cpu": 15`, `"cpu": 1e999`), `cpu: found "1e999"`},
		{editExample(t, `"cpu": 15`, `"cpu": true`), `cpu: found "true"`},
		{editExample(t, `"cpu": 15`, `"cpu": 1,5`), `unknown key "5"; a comma starts a new key`},
		{editExample(t, `"cpu": 15`, `"cpu": "1,500"`), `found "1,500", expected one number, with a decimal point and no thousands separator`},
		{"weights:\n  time: 0,5\nlimits:\n  time: 1.500", `p:4: limits: time: 1.500 on line 4 may have a thousands separator, since 0,5 on line 2`},
		{editExample(t, `"cpu": 15`, `"cpu": 1.`+strings.Repeat("0", maxStringBytes)), `cpu: found "1.000`},
		{editExample(t, `"key_agreement", "device": "card"`, `"Key_Agreement", "device": "card"`), `resource "ecdh-hw": function: found "Key_Agreement", and step "kx" has "key_agreement"`},
		{editExample(t, `"aead", "after"`, `"aead ", "after"`), `resource "gcm-hw": function: found "aead", and step "seal" has "aead "`},
		{editExample(t, `"cipher", "after"`, `"HASH", "after"`), `resource "sha256": function: found "hash", and step "enc" has "HASH"`},
		{"limits:\n\ttime: 1", `p:2: not valid YAML: found character that cannot start any token; indent with spaces`},
		{"name:\u00a0x\nlimits: {}", `p:1: not valid YAML: mapping values are not allowed in this context; the line has a no-break space`},
		{"```yaml\nname: x", `remove the Markdown fence`},
		{"limits: {<<: {}, <<: {}}", `duplicate key <<`},
		{"[" + strings.Repeat("a,", maxDelimiters) + "]", `more than the limit of 1500000`},
		{editExample(t, `"time": 0.3`, `"time": null`), `weights: time: found no value`},
		{editExample(t, `"slots": 1`, `"slots": `), `device "card": slots: found no value`},
		{"`name: x", `p:1: not valid YAML`},
		{editExample(t, `"cpu": 15, `, ``), `resource "ecdh-sw": cpu is missing`},
		{editExample(t, `"cpu": 15`, `"cpu": 15, "CPU": 1`), `duplicate key cpu`},
		{editExample(t, `"security": 192`, `"security": 257`), `expected a number of bits from 0 to 256`},
		{editExample(t, `"memory": 40, `, ``), `limits: memory is missing`},
		{editExample(t, `"memory": 40`, `"memory": 0`), `limits: memory: found "0", expected a number above 0`},
		{editExample(t, `"memory": 24`, `"memroy": 24`), `device "mcu": unknown key "memroy"; did you mean memory?`},
		{editExample(t, `"id": "hmac"`, `"id": "sha256"`), `resource "sha256": duplicate id, first used on line`},
		{editExample(t, `"id": "hmac", `, ``), `resource 5: id is missing`},
		{"limits: {time: 1, cpu: 1, memory: 1, energy: 1}\nsteps: []", `p:2: steps: the list is empty`},
		{"\nweights: {time: 0}", `p:2: weights: all are 0`},
		{"{\n\n\"limits\": []}", `p:3: limits: found a list`},
		{"{\"name\":\n\"x\"\n\"limits\": {}}", `p:3: not valid JSON`},
		{"name: x\nlimits: [\n", `p:2: not valid YAML`},
		{"name: a\n---\nname: b", `p:2: found a second YAML document`},
		{"# nothing\n", `p: the file is empty`},
		{"[]", `p:1: the problem: found a list`},
		{"name: \xff", `p: line 1 is not UTF-8`},
		{"limits: &l {<<: *l}", `merge keys nest deeper`},
		{strings.Repeat("[", 100_000), `not valid YAML`},
		{strings.Repeat(" ", maxFileMiB<<20+1), `larger than the limit of 8 MiB`},
		{"limits: {time: 1, cpu: 1, memory: 1, energy: 1}\nsteps: [" + strings.Repeat("a,", MaxSteps+1) + "]", `more than the limit of 1000`},
	} {
		if _, err := Parse("p", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), "p") || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got %v, expected %s", err, c.expected)
		}
	}
}

func TestCheckFeasibility_NamesTheCause(t *testing.T) {
	for expected, edits := range map[string][]string{
		`<nil>`: {`"aead", "device"`, `"other", "device"`}, // the other option remains
		`no resource can serve step "id" (function "hash", security at least 129)`:  {`"min_security": 128`, `"min_security": 129`},
		`choice "protect" has no feasible option: no resource can serve step "tag"`: {`"aead", "device"`, `"x", "device"`, `"mac", "device"`, `"x", "device"`},
		`the time limit is 7, and every plan uses at least 8`:                       {`"time": 20`, `"time": 7`},
		`the energy limit is 17, and every plan uses at least 18`:                   {`"energy": 50`, `"energy": 17`},
	} {
		if actual := fmt.Sprint(mustParse(t, editExample(t, edits...)).CheckFeasibility()); !strings.HasPrefix(actual, expected) {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(readExample(f))
	f.Add("limits: &l {time: 1, cpu: 1, memory: 1, energy: 1}\nsteps:\n- {id: a, function: f}\nresources:\n- {<<: [*l], id: r, function: f, security: 1}")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse("p", []byte(text))
		if err != nil {
			return
		}
		for s, step := range p.Steps {
			if len(step.After) > 0 && slices.Max(step.After) >= s {
				t.Errorf("step %d precedes one of its predecessors %v", s, step.After)
			}
		}
		_ = p.CheckFeasibility()
	})
}

func BenchmarkParse(b *testing.B) {
	data, err := os.ReadFile("../instances/jiang-500.json")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := Parse("p", data); err != nil {
			b.Fatal(err)
		}
	}
}
