package report

import "github.com/dhtsim/dhtsim/sim/metric"

// A Page is the content of a report. The fields are shown in this order, and each may be
// empty.
type Page struct {
	Title     string
	Subtitle  string   // one sentence
	Facts     string   // metadata, such as the seed and the method
	DataFiles []string // one line for each data file that was read
	Warning   string   // shown highlighted
	Headlines []Headline
	Figures   []metric.Figure
	Tables    []Table
	Listing   Listing
}

// A Headline is a summary value at the top of a page.
type Headline struct {
	Label string
	Value string
	Note  string // a unit or a comparison, in a small font
}

// A Table has len(Columns) cells in each row. Numeric columns are right-aligned.
type Table struct {
	Title   string
	Columns []string
	Rows    [][]string
}

// A Listing is preformatted text, such as the input.
type Listing struct {
	Title string
	Text  string
}
