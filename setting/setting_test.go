package setting

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dhtsim/dhtsim/sim"
)

// A sample holds the values that readSample reads.
type sample struct {
	name, model, data string
	nodes, threshold  int
	share, shape      float64
	every, expiry     time.Duration
	upkeep            bool
	items             int
}

func readSample(s *Section) (v sample) {
	v.name = s.Str("name", "", "")
	v.nodes = s.Count("nodes", 100, 2, 1_000_000, "")
	v.threshold = s.CountOf("threshold", 7, v.nodes, "")
	v.share = s.Fraction("share", 0, "")
	v.every = s.Duration("every", time.Minute, 0, MaxDuration, "")
	v.expiry = s.Duration("expiry", sim.Never, time.Second, sim.Never, "")
	if v.upkeep = s.Bool("upkeep", true, ""); !v.upkeep {
		v.items = s.Count("idle", 0, 0, 9, "")
	}
	churn := s.Section("churn", "")
	switch v.model = churn.Enum("model", "exponential", []string{"exponential", "weibull", "trace"}, ""); v.model {
	case "weibull":
		v.shape = churn.Number("shape", 0.5, 0.1, 10, "")
	case "trace":
		v.data = churn.File("file", "", "", func(_ string, data []byte) (string, error) { return string(data), nil })
	}
	for _, item := range s.List("items", "") {
		v.items += item.Count("count", 1, 0, 9, "")
	}
	return v
}

func loadSample(name, text string, sets ...string) (v sample, resolved *ResolvedConfig, err error) {
	d, err := Parse(name, []byte(text))
	if err != nil {
		return v, nil, err
	}
	for _, set := range sets {
		o, err := ParseOverride("--set "+set, set)
		if err == nil {
			d, err = d.WithOverrides(o)
		}
		if err != nil {
			return v, nil, err
		}
	}
	resolved, err = d.Read(func(s *Section) { v = readSample(s) })
	return v, resolved, err
}

func TestRead_ResolvesEachSpellingOfAValue(t *testing.T) {
	for given, expected := range map[string]string{
		"nodes: 010":                      "nodes: 10",
		"nodes: 1e5":                      "nodes: 100000",
		"nodes: 10_000":                   "nodes: 10000",
		"NODES: '12'":                     "nodes: 12",
		"threshold: 7%":                   "threshold: 7", // 0.07 × 100 is above 7 in floating point
		"threshold: 70.1%":                "threshold: 71",
		"{nodes: 9, threshold: 70%}":      "threshold: 7",
		"share: 7%":                       "share: 0.07",
		"share: 5 %":                      "share: 0.05",
		"nodes: 9,":                       "nodes: 9",
		"name: a\n\t\n\t# note\nnodes: 9": "nodes: 9",
		"share: 0,05":                     "share: 0.05",
		"share: 2,5 %":                    "share: 0.025",
		"every: 1,5h":                     "every: 1h30m",
		"name: 1,5":                       `name: "1,5"`,
		"idle: null":                      "upkeep: true",
		"share: .5":                       "share: 0.5",
		"every: 5.4h":                     "every: 5h24m",
		"every: 1h 30m":                   "every: 1h30m",
		"every: 1.5d":                     "every: 36h",
		"every: 7D":                       "every: 7d",
		"every: 1d90s":                    "every: 24h1m30s",
		"every: 0":                        "every: 0s",
		"every: null":                     "every: 1m",
		"expiry: Never":                   "expiry: never",
		"upkeep: FALSE":                   "upkeep: false",
		"churn:":                          "  model: exponential",
		"churn: {Model: Weibull}":         "  shape: 0.5",
		"nodes: &n 8\nthreshold: *n":      "threshold: 8",
		"name: >-\n  two\n  lines":        `name: "two lines"`,
		"name:":                           `name: ""`,
		`{"name": "\ud83d\ude00"}`:        `name: "😀"`,
		"churn: {model:weibull,shape:2}":  "  shape: 2",
		"churn: {model:'weibull'}":        "  model: weibull",
		"name: 'null'":                    `name: "null"`,
		"%YAML 1.2\n---\nnodes: 8\n...":   "nodes: 8",
		"\ufeffnodes: 8 # x\r\n\r\n":      "nodes: 8",
		"items: [{count: 3}, {}]":         "    count: 3",
	} {
		v, resolved, err := loadSample("s.yaml", given)
		if err != nil {
			t.Errorf("%q: %v", given, err)
			continue
		}
		if stored := "\n" + string(resolved.YAML()); !strings.Contains(stored, "\n"+expected+"\n") {
			t.Errorf("%q: no line %q in%s", given, expected, stored)
		}
		if reloaded, _, err := loadSample("s.yaml", string(resolved.YAML())); err != nil || reloaded != v {
			t.Errorf("%q: stored as %+v, %v; expected %+v", given, reloaded, err, v)
		}
	}
}

func TestRead_ReportsPositionAndCause(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c <= 'z'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c,", c-1), 9))
	}
	for given, expected := range map[string]string{
		"":                                       "s.yaml:1: found no value, expected lines of KEY: VALUE",
		"# x\r\n# y\r\nnodes: 10.7":              `s.yaml:3: nodes: found "10.7", expected an integer from 2 to 1000000`,
		"nodes: 10.000":                          `nodes: found "10.000"`,
		"nodes: 0x10":                            `nodes: found "0x10"`,
		"nodes: 1e99":                            `nodes: found "1e99"`,
		"nodes: [3]":                             "nodes: found a list",
		"nodes:":                                 "nodes: found no value",
		"nodes: 5":                               "threshold: the default, 7, is more than 5",
		"threshold: 101":                         "expected an integer from 1 to 100, or a percentage",
		"threshold: 0%":                          `threshold: found "0%"`,
		"threshold: 0.7":                         `threshold: found "0.7"`,
		"share: 1.01":                            "expected a fraction from 0 to 1",
		"share: .nan":                            `share: found ".nan"`,
		"share: -1%":                             `share: found "-1%"`,
		"My study\n\nnodes: 9":                   "s.yaml:1: not valid YAML: mapping values are not allowed in this context; the line is not KEY: VALUE, so start it with #",
		"nodes: 9\n  share: 0":                   "check the indentation",
		`name: "C:\data"`:                        "backslash in single quotes",
		"churn:\n\u00a0\u00a0model: weibull":     "unknown key; the line has a no-break space",
		"every: 1,500s":                          `every: found "1,500s"`,
		"nodes: 10,000":                          "to 1000000; write one value, with a decimal point and no thousands separators",
		"idle: 3":                                "idle: has no effect with the other keys here; remove it, or pass --set idle=null",
		"churn: {file: x}":                       "(it is for trace); give the model too",
		"n\x00a\x00":                             "s.yaml: found zero bytes",
		"```yaml\nnodes: 9":                      "remove the Markdown fence",
		"{share: 0,05}":                          "a comma starts a new key",
		"every: 90":                              `every: found "90", expected a duration with its unit`,
		"every: never":                           `every: found "never"`,
		"every: 1 5m":                            `every: found "1 5m"`,
		"every: 3m1d":                            `every: found "3m1d"`,
		"expiry: 3651d":                          "from 1s to 3650d, or never",
		"expiry: 99999999999h":                   "from 1s to 3650d, or never",
		"upkeep: 1":                              "expected true or false",
		"name: a\nnodse: 3":                      "s.yaml:2: nodse: unknown key; did you mean nodes?",
		"nodse: null":                            "did you mean nodes?",
		"churn: {colour: red}":                   "churn.colour: unknown key; the keys here are model",
		"churn.model: weibull":                   "write a.b as a: {b: VALUE}",
		"churn: weibull":                         `churn: found "weibull", expected a block`,
		"churn: {model: wiebull}":                "did you mean weibull?",
		"churn:\n  shape: 2":                     "s.yaml:2: churn.shape: model exponential does not read this key (it is for weibull)",
		"churn: {model: trace, fiel: x}":         `churn.file: expected the path of a file; is "fiel" misspelt?`,
		"churn: {model: trace, file: nope}":      "churn.file: cannot read nope",
		"items: [{cuont: 1}]":                    "items[0].cuont: unknown key",
		"items: {}":                              "items: found a block of keys, expected a list",
		"nodes: 9\nNodes: 8":                     "s.yaml:2: Nodes: given twice",
		"nodes: 9\n---\nnodes: 8":                "s.yaml:3: a second YAML document",
		"nodes: 9\nchurn: {model":                "s.yaml:2: not valid YAML",
		"churn:\n\tmodel: weibull":               "indent with spaces, not tabs",
		"name:\u00a0x\nnodes: 9":                 "the line has a no-break space",
		"nodes: !!int 9":                         "without tags",
		"nodes: *n":                              "unknown anchor 'n'",
		"churn: &c {model: *c}":                  "nested deeper",
		"name: \xe9":                             "line 1 is not UTF-8",
		bomb:                                     "with aliases written out",
		strings.Repeat("[", 20_000):              "exceeded max depth",
		strings.Repeat("- ", 2000):               "nested deeper",
		strings.Repeat("k", 999) + ": 1":         "a key is longer",
		strings.Repeat("#", MaxBytes+1):          "larger than the limit",
		strings.Repeat("1,", maxValues+1):        "lines and commas",
		strings.Repeat("k: 1\n", maxBlockKeys+1): "keys in one block",
	} {
		if _, _, err := loadSample("s.yaml", given); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.50q: actual %v, expected %q", given, err, expected)
		}
	}
}

func TestWithOverrides_AppliesInOrder(t *testing.T) {
	const file = "nodes: 50\nchurn: {model: weibull, shape: 2}"
	for sets, expected := range map[string]string{
		"churn.shape=3":                            "50 weibull 3",
		"churn={model: weibull}":                   "50 weibull 0.5",
		"churn=null;nodes=null":                    "100 exponential 0",
		"churn=null;churn.model=weibull":           "50 weibull 0.5",
		"churn=null;churn.shape=null":              "50 exponential 0",
		"churn.model=exponential;churn.shape=null": "50 exponential 0",
		"churn.file=null;NODES=8;nodes=9":          "9 weibull 2",
		"churn.model=exponential":                  "s.yaml:2: churn.shape: model exponential does not read",
		"churn.shpe=null":                          "--set churn.shpe=null: churn.shpe: unknown key; did you mean shape?",
		"chrun.shape=1":                            "--set chrun.shape=1: chrun: unknown key; did you mean churn?",
		"nodes=1":                                  `--set nodes=1: nodes: found "1"`,
		"nodes.x=1":                                `--set nodes.x=1: nodes: holds "50", which has no keys`,
		"share=0,1":                                `--set share=0,1: share: found "0,1"`,
		"name=run #1":                              "--set name=run #1: YAML takes the rest after # for a comment",
		"nodes=":                                   "--set nodes=: nodes: found no value",
		"nodes":                                    "--set nodes: expected KEY=VALUE",
	} {
		v, _, err := loadSample("s.yaml", file, strings.Split(sets, ";")...)
		actual := fmt.Sprintf("%d %s %g", v.nodes, v.model, v.shape)
		if err != nil {
			actual = err.Error()
		}
		if !strings.HasPrefix(actual, expected) {
			t.Errorf("%s: actual %s, expected %s", sets, actual, expected)
		}
	}
}

func TestFile_ResolvesPathAgainstItsSourceAndParsesOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("sub", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"t.csv", "sub/t.csv"} {
		if err := os.WriteFile(path, []byte(path), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	name := filepath.Join("sub", "s.yaml")
	text := "churn: {model: trace, file: t.csv}"
	if v, _, err := loadSample(name, text); v.data != "sub/t.csv" {
		t.Errorf("from the file: read %q, %v", v.data, err)
	}
	if v, _, err := loadSample(name, text, "churn.file=t.csv"); v.data != "t.csv" {
		t.Errorf("from --set: read %q, %v", v.data, err)
	}

	d, err := Parse("s.yaml", []byte("a: t.csv\nb: sub/t.csv"))
	if err != nil {
		t.Fatal(err)
	}
	parseCount := 0
	parse := func(string, []byte) (int, error) {
		parseCount++
		return 0, nil
	}
	for _, variant := range []string{"ms", "ms", "s"} {
		resolved, err := d.WithoutKey("c").Read(func(s *Section) {
			s.File("a", variant, "", parse)
			s.File("b", "", "", parse)
		})
		if err != nil || string(resolved.YAML()) != "a: inputs/t.csv\nb: inputs/2-t.csv\n" || string(resolved.Inputs[1].Data) != "sub/t.csv" {
			t.Fatalf("actual %+v, %v", resolved, err)
		}
	}
	if parseCount != 3 {
		t.Errorf("parsed %d times, expected once for b and once for each variant of a", parseCount)
	}
}

func TestStoredScalars_RoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a1 \\\"'#:\n\t\x1b\u00a0{[")))).Draw(t, "name")
		every := time.Duration(rapid.Int64Range(0, int64(MaxDuration)).Draw(t, "every"))
		every = every.Truncate(rapid.SampledFrom([]time.Duration{1, time.Second, time.Minute, time.Hour, day}).Draw(t, "unit"))
		share := rapid.Float64Range(0, 1).Draw(t, "share")
		v, _, err := loadSample("s.yaml", fmt.Sprintf("name: %s\nevery: %s\nshare: %s\n", quoteScalar(name), FormatDuration(every), formatNumber(share)))
		if err != nil || v.name != name || v.every != every || v.share != share {
			t.Fatalf("actual %+v, %v", v, err)
		}
	})
}

func TestDescribeKeys_ExploresEnumsAndRanges(t *testing.T) {
	keys := DescribeKeys(func(s *Section) { readSample(s) })
	var paths []string
	for _, k := range keys {
		paths = append(paths, k.Path)
	}
	if actual, expected := strings.Join(paths, " "), "name nodes threshold share every expiry upkeep churn churn.model churn.shape churn.file items items[].count idle"; actual != expected {
		t.Fatalf("actual %s, expected %s", actual, expected)
	}
	expected := Key{Path: "churn.shape", Type: TypeNumber, Default: "0.5", Allowed: "a number from 0.1 up to 10", Min: 0.1, Max: 10,
		Pattern: decimalPattern.String(), EnumPath: "churn.model", Cases: []Case{{"weibull", "0.5"}}}
	if actual := keys[slices.Index(paths, expected.Path)]; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	if actual := keys[slices.Index(paths, "threshold")].Max; actual != 1_000_000 {
		t.Errorf("threshold has the maximum %v, expected that of nodes", actual)
	}
}

// FuzzParse checks that the stored form of any accepted input loads to the same values.
func FuzzParse(f *testing.F) {
	f.Add("name: &a x\nnodes: 10\nshare: 5%\nevery: 1d2h\nchurn: {model: weibull, shape: 2}\nitems:\n  - count: 2\n")
	f.Add("? name\n: |\n  text\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "file") {
			t.Skip("would read this machine's files")
		}
		v, resolved, err := loadSample("s.yaml", text)
		if err != nil {
			return
		}
		if reloaded, _, err := loadSample("s.yaml", string(resolved.YAML())); err != nil || reloaded != v {
			t.Errorf("stored as %+v, %v; expected %+v", reloaded, err, v)
		}
	})
}
