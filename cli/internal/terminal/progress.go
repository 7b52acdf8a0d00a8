package terminal

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/dhtsim/dhtsim/setting"
)

// progressSteps is the resolution of the bar, high enough to register progress early in a long
// run.
const progressSteps = 1_000_000

// A Progress is a progress bar with the estimated remaining time. It does nothing unless its
// file is a terminal, and it ignores write errors.
type Progress struct {
	bar         *progressbar.ProgressBar
	label       string
	firstSample *progressSample // the first sample after setup; the baseline for the rate
}

type progressSample struct {
	at       time.Time
	fraction float64
}

// NewProgress returns a bar at 0% on file.
func NewProgress(file *os.File, label string) Progress {
	if !term.IsTerminal(int(file.Fd())) {
		return Progress{}
	}
	label = fmt.Sprintf("%.20s", collapseWhitespace(label))
	return Progress{label: label, firstSample: new(progressSample), bar: progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(file),
		progressbar.OptionSetDescription(label),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetWidth(max(DetectStyle(file).Width-50, 5)),
		progressbar.OptionSetTheme(progressbar.Theme{Saucer: "━", SaucerPadding: "·"}),
		progressbar.OptionSetPredictTime(false), // its format is "[3s:39s]"
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionUseANSICodes(true), // clears the entire line, including an echoed ^C
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionThrottle(100*time.Millisecond),
	)}
}

// Show sets the completed fraction, in [0, 1].
func (p Progress) Show(fraction float64) {
	if p.bar == nil {
		return
	}
	_ = p.bar.Set(min(int(fraction*progressSteps), progressSteps-1))
	if p.firstSample.fraction == 0 {
		*p.firstSample = progressSample{time.Now(), fraction}
	}
	// The rate at the start of a run is not representative, so wait before estimating.
	if elapsed, advance := time.Since(p.firstSample.at).Seconds(), fraction-p.firstSample.fraction; elapsed > 0.5 && advance >= 0.01 || elapsed > 10 && advance > 0 {
		p.bar.Describe(p.label + ", " + formatTimeLeft(elapsed/advance*max(1-fraction, 0)))
	}
}

func formatTimeLeft(seconds float64) string {
	left := time.Duration(math.Ceil(min(seconds, setting.MaxDuration.Seconds()))) * time.Second
	if left > time.Hour {
		left = left.Round(time.Minute)
	}
	return setting.FormatDuration(left) + " left"
}

// Clear removes the bar.
func (p Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
