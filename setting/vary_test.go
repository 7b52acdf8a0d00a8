package setting

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseVariation_ExpandsListsAndRanges(t *testing.T) {
	for values, expected := range map[string]string{
		"4h,8h, 16h":           "4h|8h|16h",
		"0:0.3:0.1":            "0|0.1|0.2|0.3", // in floating point 0.3 is missed
		"0.7:1:0.1":            "0.7|0.8|0.9|1",
		"0:1:0.3":              "0|0.3|0.6|0.9",
		"1e3:2_000:500":        "1000|1500|2000",
		"3:1:-1":               "3|2|1",
		"-1:1:1":               "-1|0|1",
		"5:5:1":                "5",
		"0:10%:2.5%":           "0%|2.5%|5%|7.5%|10%",
		"0:2h:45m":             "0s|45m|1h30m",
		"0.1s:0.3s:100ms":      "100ms|200ms|300ms",
		"3d:5d:1d":             "72h|4d|5d",
		"never,1h:2h:1h,8h":    "never|1h|2h|8h",
		"true,false,null":      "true|false|null",
		`"null",a b,"a, b"`:    `"null"|a b|"a, b"`,
		`"=1+1",'@A1',"-2+3"`:  `"=1+1"|"@A1"|"-2+3"`,
		`"a\nb"`:               `"a\nb"`,
		"{},{a: 1, b: {c: 2}}": "{}|{a: 1, b: {c: 2}}",
		"[],[{at: 4h}, 2]":     "[]|[{at: 4h}, 2]",
	} {
		v, err := ParseVariation("flag", "A.b="+values)
		if actual := strings.Join(v.FormatValues(), "|"); err != nil || actual != expected || v.Key != "a.b" {
			t.Errorf("%s: actual %s=%s and error %v, expected %s", values, v.Key, actual, err, expected)
		}
	}
}

func TestParseVariation_RejectsInvalidInput(t *testing.T) {
	for assignment, expected := range map[string]string{
		"a":                   "expected KEY=A,B,C",
		"a..b=1":              "expected a dotted key",
		"a=":                  "found no values",
		"a=1,,2":              "not valid YAML",
		"a={b: 1":             "not valid YAML",
		"a=1] #":              "not valid YAML",
		"a=1]: [2":            "found a list",
		"a=1,2,1":             "the value 1 is given twice",
		"a=4h,240m":           "the value 240m is given twice",
		"a=0.1,10%":           "the value 10% is given twice",
		"a=0:1":               "expected a range FROM:TO:STEP",
		"a=0:1:x":             "expected a range FROM:TO:STEP",
		"a=0:1:0":             "does not lead from 0 to 1",
		"a=2:1:1":             "does not lead from 2 to 1",
		"a=0:0.1:0.3":         "goes past its end", // FROM:STEP:TO, as in MATLAB
		"a=1:8h:1h":           "mixes units",
		"a=0:0.5:10%":         "mixes units",
		"a=1:1e12:1":          "past the limit of 100000 points",
		"a=0:1:1e-999":        "past the limit of 100000 points",
		"a=0:9:1,10:100000:1": "past the limit of 100000 points",
	} {
		if _, err := ParseVariation("flag", assignment); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual error %v, expected %q", assignment, err, expected)
		}
	}
}

func TestFormatValues_MakesPathsRelativeToWorkingDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("study", 0o777), os.WriteFile("study/a", nil, 0o666), os.WriteFile("study/b", nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	d, err := Parse("study/s.yaml", []byte("vary: {data: [{file: a, label: b}]}"))
	if err != nil {
		t.Fatal(err)
	}
	var vary []Variation
	if _, err := d.Read(func(s *Section) { vary = s.Variations("vary", "") }); err != nil {
		t.Fatal(err)
	}
	if d, err = d.WithoutKey("vary").WithOverrides(vary[0].Values[0]); err != nil {
		t.Fatal(err)
	}
	_, err = d.Read(func(s *Section) {
		s.Section("data", "").File("file", "", "", func(string, []byte) (bool, error) { return true, nil })
		s.Section("data", "").Str("label", "", "")
	})
	expected := "{file: " + formatFlow(&node{kind: scalarNode, text: filepath.Join("study", "a")}, nil) + ", label: b}"
	if actual := vary[0].FormatValues()[0]; err != nil || actual != expected {
		t.Errorf("actual %s and error %v, expected %s", actual, err, expected)
	}
}

// FuzzVariation checks that a formatted value parses to the same value, and is not a
// spreadsheet formula.
func FuzzVariation(f *testing.F) {
	for _, seed := range []string{"0:0.3:0.1", "1h:2h:5m", `{a: [1, "x y"], b: null},~`, `"=A1","\t+1",'- a'`, `".inf","...","a - b"`, "{a: }", "-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, values string) {
		v, err := ParseVariation("flag", "a="+values)
		if err != nil || !utf8.ValidString(values) || len(v.Values) > 100 {
			return
		}
		for i, text := range v.FormatValues() {
			if back, err := ParseOverride("flag", "a="+text); err != nil || !areNodesEqual(back.value, v.Values[i].value) {
				t.Errorf("%s does not read back: %v", text, err)
			}
			if strings.ContainsAny(text, "\r\n") || strings.ContainsAny(text[:1], "=+-@\t") && !decimalPattern.MatchString(text) {
				t.Errorf("%q is not safe in a table", text)
			}
		}
	})
}

func areNodesEqual(a, b *node) bool {
	sameKind := a.kind == b.kind || a.kind == mappingNode && b.kind == emptyNode && b.key == ""
	return sameKind && a.text == b.text && slices.EqualFunc(a.children, b.children, func(a, b *node) bool { return a.key == b.key && areNodesEqual(a, b) })
}
