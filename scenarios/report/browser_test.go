package report

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// markup adds an element, requests a file and writes to the console if it is not escaped.
const markup = `"'><x-a/></title></svg></pre><img src=x.png><script>console.error(1)</script>]]>&amp;{{.}}`

// A browser is a headless Chromium tab that records network requests and console messages.
type browser struct {
	ctx context.Context

	mutex              sync.Mutex
	requests, messages []string
}

func newBrowser(t *testing.T) *browser {
	// chromedp adds --no-sandbox only for root, and uses a temporary profile.
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(testenv.RequireProgram(t, "chromium"))}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	b := new(browser)
	b.ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	requireNoError(t, chromedp.Listen(b.ctx, func(event any) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			b.requests = append(b.requests, e.Request.URL)
		case *log.EventEntryAdded:
			b.messages = append(b.messages, e.Entry.Text)
		case *runtime.EventConsoleAPICalled:
			b.messages = append(b.messages, "console."+string(e.Type))
		case *runtime.EventExceptionThrown:
			b.messages = append(b.messages, e.ExceptionDetails.Text)
		}
	}))
	requireNoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(1200, 800)))
	return b
}

// openFile navigates to path, and returns the page's other requests and its console messages.
func (b *browser) openFile(t *testing.T, path string) (requests, messages []string) {
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	requireNoError(t, chromedp.Do(b.ctx, chromedp.Navigate(address)))
	b.mutex.Lock()
	defer b.mutex.Unlock()
	requests = b.requests
	messages = b.messages
	b.requests = nil
	b.messages = nil
	return slices.DeleteFunc(requests, func(r string) bool { return r == address }), messages
}

func evaluateScript[T any](t *testing.T, b *browser, script string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	requireNoError(t, err)
	return value
}

// findTextOverlapsScript lists the SVG texts that are clipped or overlap each other.
const findTextOverlapsScript = `[...document.querySelectorAll("svg")].flatMap(svg => {
	const frame = svg.getBoundingClientRect(), slack = 3 * frame.width / svg.viewBox.baseVal.width / 2
	const texts = [...svg.querySelectorAll("text")].map(e => [e.textContent, e.getBoundingClientRect()])
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack
	return texts.flatMap(([text, a], i) => [
		...a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom ? [text + " is cut off"] : [],
		...texts.slice(i + 1).filter(([, b]) => overlap(a, b)).map(([other]) => text + " covers " + other)])
})`

// To see the pages: go test -run Browser -artifacts -outputdir DIR
func TestPage_BrowserShowsFiguresAndEscapedText(t *testing.T) {
	b := newBrowser(t)
	identity := func(text string) string { return text }
	markupSweep := newSampleSweep(Key{markup, []string{markup, "b"}}, Key{"a" + markup, []string{markup, "c"}}, Key{"b" + markup, []string{markup, "d"}})
	markupSweep.Name = markup
	for name, page := range map[string]Page{
		"samples":      newSamplePage(identity),
		"large graph":  {Title: "Large", Figures: []metric.Figure{newGraphFigure(identity, 100)}},
		"one key":      newSampleSweep(sessions).BuildPage(),
		"names":        newSampleSweep(profiles, models).BuildPage(),
		"four keys":    newSampleSweep(sessions, shares, profiles, models).BuildPage(),
		"markup":       newSamplePage(func(string) string { return markup }),
		"markup sweep": markupSweep.BuildPage(),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.ArtifactDir()
			requireNoError(t, Write(dir, page))
			b.checkFile(t, filepath.Join(dir, PageFile), len(page.Figures))
			if actual := evaluateScript[string](t, b, `document.querySelector("h1").textContent`); actual != page.Title {
				t.Errorf("the heading is %q, expected %q", actual, page.Title)
			}
			if evaluateScript[bool](t, b, `document.documentElement.scrollWidth > innerWidth`) {
				t.Error("the page is wider than the window")
			}
			screenshot, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			requireNoError(t, err)
			requireNoError(t, os.WriteFile(filepath.Join(dir, "page.png"), screenshot, 0o666))
			if name == "markup" { // a standalone SVG file has no content security policy
				for _, file := range ListFigureFiles(page.Figures, chart.SVG) {
					b.checkFile(t, filepath.Join(dir, file), 1)
				}
			}
		})
	}
	t.Run("checks detect a faulty page", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "bad.html")
		requireNoError(t, os.WriteFile(path, []byte(markup+`<svg viewBox="0 0 99 99"><text y=50>one</text><text y=50>two</text></svg>`), 0o666))
		if requests, messages := b.openFile(t, path); len(requests) == 0 || len(messages) == 0 || len(evaluateScript[[]string](t, b, findTextOverlapsScript)) == 0 {
			t.Errorf("saw only %q and %q, or no text overlap", requests, messages)
		}
	})
}

func (b *browser) checkFile(t *testing.T, path string, figures int) {
	if requests, messages := b.openFile(t, path); len(requests)+len(messages) > 0 {
		t.Errorf("%s requested %q, and logged %q", path, requests, messages)
	}
	if n := evaluateScript[int](t, b, `document.querySelectorAll("x-a, img, script, parsererror").length`); n > 0 {
		t.Errorf("%s: unescaped text created %d elements", path, n)
	}
	if n := evaluateScript[int](t, b, `[...document.querySelectorAll("svg")].filter(e => e.getBoundingClientRect().height > 100).length`); n != figures {
		t.Errorf("%s shows %d figures, expected %d", path, n, figures)
	}
	for _, overlap := range evaluateScript[[]string](t, b, findTextOverlapsScript) {
		t.Errorf("%s: %s", filepath.Base(path), overlap)
	}
}
