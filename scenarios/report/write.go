package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"os"
	"path/filepath"
	"strings"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

//go:embed page.html
var pageTemplate string

// A renderedFigure is the template data of one figure.
type renderedFigure struct {
	metric.Figure
	File  string
	SVG   template.HTML
	Width float64 // in points
	Err   error   // set if the figure is invalid; SVG is then empty
}

// IsWide reports whether the figure is wider than one page column.
func (d renderedFigure) IsWide() bool { return d.Width > 1.2*chart.Width }

// Write saves page in the directory dir as report.html and figures/NAME.svg,
// replacing each earlier file atomically. An invalid figure is shown as its error message.
func Write(dir string, page Page) error { return Export(dir, page, 0, chart.SVG) }

// Export is like [Write], and also saves the first count figures in format.
func Export(dir string, page Page, count int, format chart.Format) error {
	staging, err := atomicfile.CreateDir(dir)
	if err != nil {
		return err
	}
	defer staging.Discard()
	if err := writePage(staging.Path, page); err != nil {
		return err
	}
	if format != chart.SVG {
		if err := writeImages(staging.Path, page.Figures[:count], format); err != nil {
			return err
		}
	}
	return staging.MergeInto(dir, PageFile)
}

func writePage(dir string, page Page) error {
	if err := os.Mkdir(filepath.Join(dir, figuresDir), 0o777); err != nil {
		return err
	}
	var figures []renderedFigure
	for i, file := range ListFigureFiles(page.Figures, chart.SVG) {
		figure := renderedFigure{Figure: page.Figures[i], File: file}
		var c chart.Chart
		if c, figure.Err = chart.New(figure.Figure); figure.Err == nil {
			figure.SVG = template.HTML(c.RenderSVG())
			figure.Width = c.Width()
			if err := os.WriteFile(filepath.Join(dir, file), []byte(figure.SVG), 0o666); err != nil {
				return err
			}
		}
		figures = append(figures, figure)
	}
	layout, err := template.New("").Funcs(template.FuncMap{"line": chart.SanitizeText, "table": renderTable}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	page.Listing.Text = strings.ToValidUTF8(page.Listing.Text, "\uFFFD")
	var html bytes.Buffer
	if err := layout.Execute(&html, struct {
		Page
		RenderedFigures []renderedFigure
	}{page, figures}); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, PageFile), html.Bytes(), 0o666)
}

func writeImages(dir string, figures []metric.Figure, format chart.Format) error {
	for i, file := range ListFigureFiles(figures, format) {
		c, err := chart.New(figures[i])
		if err != nil {
			return err
		}
		data, err := c.Encode(format)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
