// Package report renders results as an HTML page and figures.
//
// A [Page] is plain data. [Write] saves it as a self-contained report.html and as
// figures/NAME.svg. A [Run], from package rundir, and a [Sweep], from package sweep,
// build their own pages; [ComposePage] adds selected figures, and [Export] also saves
// them as PDF or PNG.
//
// All text is escaped, and the same page always gives the same bytes.
package report
