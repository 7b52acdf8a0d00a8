package scenarios

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md and the golden files")

const referenceCommand = "go test ./scenarios -run Reference -update"

func TestReference_MatchesDeclarations(t *testing.T) {
	const path = "../docs/reference.md"
	page := formatReferencePage()
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(stored), "\r\n", "\n") != page {
		t.Errorf("docs/reference.md does not match the code (%v); run: %s", err, referenceCommand)
	}
}

func formatReferencePage() string {
	page := "# Keys and metrics\n\n`" + referenceCommand + "` writes this page from the code.\n" +
		"[Scenarios](scenarios.md) explains the format.\n\n## Keys\n\n" +
		"Where one key bounds another, as `shares` bounds `threshold`, the range shown is for the defaults.\n"
	// The keys in expect are the metrics, which have tables of their own.
	page += formatKeyTables(slices.DeleteFunc(DescribeKeys(), func(k setting.Key) bool { return strings.HasPrefix(k.Path, "expect.") }), "")
	page += "\n## Metrics\n\nA result is in `result.json` and the summary, and `expect` can bound it. " +
		"A series is a column of `series.csv`.\nA metric with no value, such as a mean of nothing, is omitted from `result.json` and empty in `series.csv`.\n"
	page += formatMetricTable("Every run", world.Metrics)
	for _, kind := range BuiltinKinds() {
		page += formatMetricTable("With `"+kind.Key+"`", kind.Metrics)
	}
	return page
}

// formatKeyTables returns a table of the keys in block, followed by those of its nested
// blocks.
func formatKeyTables(keys []setting.Key, block string) string {
	var rows, blocks string
	for _, k := range keys {
		switch parent, name := k.SplitPath(); {
		case parent != block:
		case k.Type == setting.TypeBlock || k.Type == setting.TypeList:
			blocks += fmt.Sprintf("\n### `%s`\n\n%s\n%s", k.Path, k.Help, formatKeyTables(keys, k.Path))
		default:
			rows += fmt.Sprintf("| `%s` | %s | %s | %s%s |\n", name, formatDefaults(k), formatAllowed(k), k.Help, formatCondition(k, keys))
		}
	}
	if rows != "" {
		rows = "\n| key | default | allowed | meaning |\n|---|---|---|---|\n" + rows
	}
	return rows + blocks
}

func formatAllowed(k setting.Key) string {
	return strings.NewReplacer("a duration with its unit (ms, s, m, h, d), from ", "", "an integer from ", "",
		"a fraction from 0 to 1, or from 0% to 100%", "a fraction", "one of ", "").Replace(k.Allowed)
}

func formatDefaults(k setting.Key) string {
	formatValue := func(value string) string { return strings.Replace("`"+cmp.Or(value, `""`)+"`", "`\"\"`", "none", 1) }
	text := formatValue(k.Default)
	for _, c := range k.Cases {
		if c.Default != k.Default {
			text += fmt.Sprintf("; %s: %s", c.Option, formatValue(c.Default))
		}
	}
	return text
}

func formatCondition(k setting.Key, keys []setting.Key) string {
	i := slices.IndexFunc(keys, func(enum setting.Key) bool { return enum.Path == k.EnumPath })
	if i < 0 || len(k.Cases) == len(keys[i].Options) {
		return ""
	}
	var options []string
	for _, c := range k.Cases {
		options = append(options, c.Option)
	}
	return fmt.Sprintf(" For `%s` %s.", k.EnumPath, strings.Join(options, ", "))
}

func formatMetricTable(title string, metrics []*metric.Metric) string {
	if len(metrics) == 0 {
		return ""
	}
	uses := map[metric.Use]string{metric.InResult: "result", metric.InSeries: "series", metric.InResult | metric.InSeries: "both"}
	table := "\n### " + title + "\n\n| metric | unit | in | meaning |\n|---|---|---|---|\n"
	for _, m := range metrics {
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", m.Name, m.Unit, uses[m.Use], m.Help)
	}
	return table
}
