package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// Results is implemented by [Run] and [Sweep].
type Results interface {
	BuildPage() Page
	SelectFigures(Selection) ([]metric.Figure, error)
}

// A Selection specifies figures in addition to the default ones. Either field may be empty.
type Selection struct {
	Metrics []string
	X       string // a sweep's varied key, a run's series metric, or "time"
}

const timeName = "time"

// ComposePage returns the default page of results with the selected figures first, and
// the number of those. An empty selection selects the default figures.
func ComposePage(results Results, selection Selection) (page Page, selectedCount int, err error) {
	page = results.BuildPage()
	if len(selection.Metrics) == 0 && selection.X == "" {
		return page, len(page.Figures), nil
	}
	selected, err := results.SelectFigures(selection)
	if err != nil {
		return Page{}, 0, err
	}
	selected = appendUnique(nil, selected)
	page.Figures = appendUnique(selected, page.Figures)
	return page, len(selected), nil
}

// appendUnique appends each of added whose name is not yet in figures.
func appendUnique(figures, added []metric.Figure) []metric.Figure {
	for _, figure := range added {
		if !slices.ContainsFunc(figures, func(other metric.Figure) bool { return other.Name == figure.Name }) {
			figures = append(figures, figure)
		}
	}
	return figures
}

// findName returns the index of name in names, ignoring case. flag is used in the error message.
func findName(flag, name string, names []string) (int, error) {
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
		return i, nil
	}
	if suggestion := setting.SuggestName(name, names); suggestion != "" {
		return 0, fmt.Errorf("%s %.80q: not found in these results%s", flag, name, suggestion)
	}
	return 0, fmt.Errorf("%s %.80q: expected one of %s", flag, name, strings.Join(names, ", "))
}
