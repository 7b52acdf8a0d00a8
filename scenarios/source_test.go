package scenarios

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestParse_AcceptsEncodingsAndFormattingVariants(t *testing.T) {
	const clean = "name: \"São\"\nduration: 1.5h # long enough\nchurn:\n  model: weibull\n  shape: 0.7\nnetwork: {nodes: 50, loss: 1%}\n"
	encodeUTF16 := func(order binary.ByteOrder) string {
		return string(must(binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+clean)))))
	}
	expected := must(loadScenario(clean)).Resolved.YAML()
	for form, text := range map[string]string{
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16LE":           encodeUTF16(binary.LittleEndian),
		"UTF-16BE":           encodeUTF16(binary.BigEndian),
		"letter case":        strings.Replace(strings.ToUpper(clean), "SÃO", "São", 1),
		"blank rows":         strings.ReplaceAll(clean, "\n", " \n\n  \n"),
		"title":              "# A study\n---\n" + clean,
		"decimal commas":     strings.ReplaceAll(clean, ".", ","),
		"trailing separator": strings.ReplaceAll(clean, "}", ",}"),
		"JSON":               `{"name":"São","duration":"90m","churn":{"model":"weibull","shape":0.7},"network":{"nodes":50,"loss":0.01}}`,
	} {
		if scenario, err := loadScenario(text); err != nil {
			t.Errorf("%s: %v", form, err)
		} else if actual := scenario.Resolved.YAML(); !bytes.Equal(actual, expected) {
			t.Errorf("%s: read as\n%s", form, actual)
		}
	}
}

// FuzzScenario checks that no read function panics, and that the stored form of any
// accepted input loads to the same values.
func FuzzScenario(f *testing.F) {
	for _, name := range BuiltinNames() {
		f.Add(string(must(ReadBuiltin(name))))
	}
	f.Add("events: [{at: 1h, kill: 0.3}, {at: 2h, join: 20}, {at: 3h, set: {network.loss: 5%}}]\nsweep: {vary: {seed: '1:3:1'}}")
	comment := regexp.MustCompile(`(?m)^ *#.*`)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(comment.ReplaceAllString(text, ""), "/") {
			t.Skip("might read files outside this directory")
		}
		scenario, err := loadScenario(text)
		if err != nil {
			return
		}
		stored := scenario.Resolved.YAML()
		if again, err := loadScenario(string(stored)); err != nil || !bytes.Equal(again.Resolved.YAML(), stored) {
			t.Errorf("%v, from what was stored:\n%s", err, stored)
		}
	})
}
