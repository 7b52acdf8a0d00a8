package metric

import (
	"math"
	"time"
)

// A Figure is the data of a chart, without styling.
//
// It holds lines, a heat map with optional lines, a grid of panels of those, a timeline or
// a graph. All its numbers must be finite: omit a point or cell that has no value.
type Figure struct {
	Name     string    `json:"name"` // snake_case, unique in a run
	Title    string    `json:"title"`
	Caption  string    `json:"caption,omitempty"` // one or two explanatory sentences
	Order    int       `json:"order,omitzero"`    // as in a [Metric]; the terminal summary draws figure 1
	X        Axis      `json:"x"`
	Y        Axis      `json:"y"`
	Lines    []Line    `json:"lines"`
	Legend   string    `json:"legend,omitempty"` // title of the legend
	Grid     *Grid     `json:"grid,omitempty"`
	Heat     *HeatMap  `json:"heat,omitempty"`
	Timeline *Timeline `json:"timeline,omitempty"`
	Graph    *Graph    `json:"graph,omitempty"`
}

// An Axis describes the x, y or colour scale of a figure.
type Axis struct {
	Label string   `json:"label"`
	Unit  string   `json:"unit"`            // as in a Metric; a "ratio" runs from 0 to 1, and is shown in per cent
	Log   bool     `json:"log,omitempty"`   // values of zero or less are not drawn
	Zoom  bool     `json:"zoom,omitempty"`  // span only the values shown, rather than start at zero
	Names []string `json:"names,omitempty"` // if any, the axis is categorical, with the coordinates 0, 1, 2, … under these names
}

// A Line is one curve of a figure. A line without a label has no legend entry.
type Line struct {
	Label     string    `json:"label"`
	X         []float64 `json:"x"`
	Y         []float64 `json:"y"`
	Low       []float64 `json:"low,omitempty"` // with High, a confidence band: empty, or as long as Y
	High      []float64 `json:"high,omitempty"`
	Style     Style     `json:"style,omitempty"`
	Reference bool      `json:"reference,omitempty"` // a target to compare with, not a measurement
}

// AppendPoint appends the rounded point (x, y) to l, unless y is NaN.
func (l *Line) AppendPoint(x, y float64) {
	if !math.IsNaN(y) {
		l.X = append(l.X, Round(x))
		l.Y = append(l.Y, Round(y))
	}
}

// A Style selects how the points of a line are drawn.
type Style string

// The styles of a line.
const (
	Curve  Style = ""       // joined by straight lines
	Steps  Style = "steps"  // each value holds until the next
	Points Style = "points" // marked and not joined; a band becomes error bars
	Path   Style = "path"   // marked, and joined in the order given
)

// TimeAxis is the x axis of the lines that [Series.Line] returns.
var TimeAxis = Axis{Label: "Simulated time", Unit: "hours"}

// Line returns a metric's column as a curve over [TimeAxis].
func (s *Series) Line(label string, m *Metric) Line {
	line := Line{Label: label}
	for row, value := range s.Values(m) {
		line.AppendPoint(s.Times[row].Hours(), value)
	}
	return line
}

// Rate returns the increase per second of a counter, between consecutive points, over
// [TimeAxis]. It has at most 240 points, since bursts dominate shorter intervals.
func (s *Series) Rate(label string, counter *Metric) Line {
	const maxPoints = 240
	totals := s.Values(counter)
	stride := (len(totals) + maxPoints - 1) / maxPoints
	line := Line{Label: label}
	previousTotal := 0.0
	var previousTime time.Duration
	for row, total := range totals {
		if ((row+1)%stride == 0 || row == len(totals)-1) && !math.IsNaN(total) {
			line.AppendPoint(s.Times[row].Hours(), (total-previousTotal)/(s.Times[row]-previousTime).Seconds())
			previousTotal = total
			previousTime = s.Times[row]
		}
	}
	return line
}
