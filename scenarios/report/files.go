package report

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// PageFile is the file name of a report.
const PageFile = "report.html"

const figuresDir = "figures"

var unsafeNameCharacters = regexp.MustCompile(`[^a-z0-9]+`)

func sanitizeFileName(name string) string {
	name = unsafeNameCharacters.ReplaceAllString(strings.ToLower(name), "_")
	return cmp.Or(strings.Trim(fmt.Sprintf("%.150s", name), "_"), "figure")
}

// ListFigureFiles returns the slash-separated path of each figure, relative to the report
// directory. The names are sanitized and unique.
func ListFigureFiles(figures []metric.Figure, format chart.Format) []string {
	var files []string
	nameCounts := map[string]int{}
	for _, figure := range figures {
		name := sanitizeFileName(figure.Name)
		if nameCounts[name]++; nameCounts[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, nameCounts[name])
		}
		files = append(files, path.Join(figuresDir, name+"."+string(format)))
	}
	return files
}

// RemoveFigureFiles removes from the report in dir each file that a default or selected
// figure of s can have, in any format. It keeps other files, and ignores errors.
func (s *Sweep) RemoveFigureFiles(dir string) {
	suffixes := []string{overTimeSuffix, cdfSuffix}
	for _, x := range s.Metrics {
		suffixes = append(suffixes, formatKeySuffix(x.Name))
	}
	for _, x := range s.Keys {
		suffixes = append(suffixes, formatKeySuffix(x.Name), overTimeSuffix+formatKeySuffix(x.Name), cdfSuffix+formatKeySuffix(x.Name))
		for _, y := range s.Keys {
			suffixes = append(suffixes, formatKeySuffix(x.Name, y.Name))
		}
	}
	isGenerated := map[string]bool{}
	for _, m := range s.Metrics {
		for _, suffix := range suffixes {
			name := sanitizeFileName(m.Name + suffix)
			for _, format := range chart.Formats {
				isGenerated[name+"."+string(format)] = true
			}
		}
	}
	entries, _ := os.ReadDir(filepath.Join(dir, figuresDir))
	for _, entry := range entries {
		if isGenerated[entry.Name()] {
			_ = os.Remove(filepath.Join(dir, figuresDir, entry.Name()))
		}
	}
}

// The name of a figure is the name of its metric followed by these suffixes.
const (
	overTimeSuffix = "_over_time"
	cdfSuffix      = "_cdf"
)

func formatKeySuffix(keys ...string) string { return "_by_" + strings.Join(keys, "_and_") }
