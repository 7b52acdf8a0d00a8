package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

func mustReadMatrix(t testing.TB, text string) *Matrix {
	t.Helper()
	m, err := ReadMatrix("f", []byte(text), MatrixOptions{Unit: time.Millisecond})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return m
}

func readMatrixFile(path string, options MatrixOptions) (*Matrix, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ReadMatrix(filepath.Base(path), data, options)
}

// listDelays returns the delays between the hosts of a run, which cover every pair of a few sites.
func listDelays(m *Matrix) (delays []time.Duration) {
	const hostCount = 40
	n := New(Config{Latency: m}, 1, hostCount)
	for pair := range hostCount * hostCount {
		delays = append(delays, n.Delay(pair/hostCount, pair%hostCount))
	}
	return delays
}

func TestReadMatrix_PublicFormatsGiveSameDelaysAsGrid(t *testing.T) {
	for name, options := range map[string]MatrixOptions{
		"nested.json":       {},
		"pairs.csv":         {},
		"king.txt":          {Unit: time.Microsecond},
		"table.md":          {},
		"uneven-sites.csv":  {},
		"compressed.csv.gz": {},
		"one-way.csv":       {OneWay: true},
		"three-pairs.csv":   {},
	} {
		stem, _, _ := strings.Cut(name, ".")
		expected, err := readMatrixFile(filepath.Join("testdata", stem+".expected.csv"), MatrixOptions{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := readMatrixFile(filepath.Join("testdata", name), options)
		if err != nil || !slices.Equal(listDelays(got), listDelays(expected)) {
			t.Errorf("%s: got %+v, %v, expected %+v", name, got, err, expected)
		}
	}
}

func TestReadMatrix_EquivalentGridsGiveSameEntries(t *testing.T) {
	expected := []uint32{5250, 5250, 10_000, 5250, 5250, 15_000, 10_000, 15_000, 10_000}
	for format, text := range map[string]string{
		"bare":               "0\t10.5\t20\n10.5\t0\t30\n20\t30\t0\n",
		"aligned":            "Round trips in ms\n   0  10.5  20\n10.5     0  30\n  20    30   0\n",
		"labelled":           ",a,b,c,\na,0,10.5,20,\nb,10.5,0,30,\nc,20,30,0,\n",
		"only labels":        "a,0,10.5,20\nb,10.5,0,30\nc,20,30,0\n",
		"title and labels":   "Round trips between our sites\na 0 10.5 20\nb 10.5 0 30\nc 20 30 0\n",
		"only a header":      "a,b,c\n0,10.5,20\n10.5,0,30\n20,30,0\n",
		"no corner":          "a b c\na 0 10.5 20\nb 10.5 0 30\nc 20 30 0\n",
		"abbreviated header": ",Oslo,New.York,LIM\nOslo,0,10.5,20\nNew York,10.5,0,30\nLima,20,30,0\n",
		"numbered":           ",0,1,2\n0,,10.5,20\n1,10.5,,30\n2,20,30,\n",
		"numbered header":    "0,1,2\n0,10.5,20\n10.5,0,30\n20,30,0\n",
		"from R":             "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,10.5,20\n\"2\",10.5,0,30\n\"3\",20,30,0\n",
		"decimal commas":     "0 10,5 20\n10,5 0 30\n20 30 0\n",
		"empty corner":       ",10.5,20\n10.5,0,30\n20,30,0\n",
		"spreadsheet":        "\ufeffPings;;;\r\n;;;\r\nfrom;A;B;C\r\na;0;10,5;20\r\nb;10,5;0;30\r\nc;20;30;0\r\n",
		"empty diagonal":     ",10.5,20\n10.5,,30\n20,30,\n",
		"lower triangle":     "0,,,\n10.5,0,,\n20,30,0,\n",
		"labelled triangle":  ",a,b,c\na,,,\nb,10.5,,\nc,20,30,\n",
		"missing markers":    "NaN,10.5,n/a\n-1,-,30\n20,0,NA\n",
		"labels like King's": "node 1,0,10.5,20\nnode 2,10.5,0,30\nnode 3,20,30,0\n",
	} {
		if got := mustReadMatrix(t, text).microseconds; !slices.Equal(got, expected) {
			t.Errorf("%s: got %v", format, got)
		}
	}
}

func TestReadMatrix_EquivalentFormatsGiveSameDelays(t *testing.T) {
	expected := listDelays(mustReadMatrix(t, "0,10,20\n10,0,30\n20,30,0\n"))
	for _, c := range []struct {
		name, text string
		columns    PairColumns
	}{
		{name: "another order", text: ",c,A,b\na,20,0,10\nb,30,10,0\nc,0,20,30\n"},
		{name: "numbers in another order", text: ",3,1,2\n1,20,0,10\n2,30,10,0\n3,0,20,30\n"},
		{name: "one site only a row, one only a column", text: "Source,a,c\na,0,20\nb,10,30\n"},
		{name: "units.md", text: "# Pings\n\n| From / to | a | b | c |\n|:--|--:|--:|--:|\n| **a** | – | 10 ms | 20ms |\n| **b** | | – | 30 ms |\n| **c** | | | – |\n"},
		{name: "repeated pairs", text: "dst_addr,prb_id,RTT (ms)\na,b,9\na,b,900\na,b,10\na,b,-1\na,c,19\nA,c,21\nb,c,30\n"},
		{name: "WonderProxy", text: "\"source\",\"destination\",\"timestamp\",\"min\",\"avg\"\n\"1\",\"2\",\"t\",\"1\",\"10\"\n\"1\",\"3\",\"t\",\"1\",\"20\"\n\"3\",\"2\",\"t\",\"1\",\"30\"\n"},
		{name: "unit in the header", text: "Pings in 2020\nfrom to rtt_s\na b 0.01\na c 0.02\nb c 0.03\n"},
		{name: "header in a comment", text: "# src dst rtt\n1 2 10\n1 3 20\n2 3 30\n"},
		{name: "named pairs without header", text: "a,b,10\na,c,20\nb,c,30\n"},
		{name: "numbered pairs without header", text: "1,2,10\n1,3,20\n2,3,30\n2,1,10\n"},
		{name: "unit inside a column name", text: "from to rtt_us_avg\na b 10000\na c 20000\nb c 30000\n"},
		{name: "unit in the corner", text: "RTT (us),a,b,c\na,0,10000,20000\nb,10000,0,30000\nc,20000,30000,0\n"},
		{name: "country in the corner", text: "Region (US),a,b,c\na,0,10,20\nb,10,0,30\nc,20,30,0\n"},
		{name: "grid header in a comment", text: "#,a,b,c\na,0,10,20\nb,10,0,30\nc,20,30,0\n"},
		{name: "names and IDs", text: "src_name,src_id,dst_id,dst_name,rtt\na,1,2,b,10\na,1,3,c,20\nb,2,3,c,30\n"},
		{name: "IDs as floats", text: "src,dst,rtt\n1,2.0,10\n1,3.0,20\n2,3.0,30\n"},
		{name: "columns by name", text: "t,x,y\n10,1,2\n20,1,3\n30,2,3\n", columns: PairColumns{From: "x", To: "Y", RTT: "t"}},
		{name: "one column by name", text: "src,dst,rtt,best\na,b,1,10\na,c,1,20\nb,c,1,30\n", columns: PairColumns{RTT: "best"}},
		{name: "columns by number", text: "1,2,10\n1,3,20\n2,3,30\n", columns: PairColumns{From: "1", To: "2", RTT: "3"}},
		{name: "King", text: "topology King\nnode 1\nnode 2\nnode 3\n1,2 10000\n1,3 20000\n2,3 30000\n3,1 -250\n"},
		{name: "wrapped.json", text: `{"meta": {"unit": "ms"}, "data": {"c": {"b": 30, "a": 20}, "a": {"c": null, "b": "10"}}}`},
	} {
		got, err := ReadMatrix(c.name, []byte(c.text), MatrixOptions{Columns: c.columns})
		if err != nil || !slices.Equal(listDelays(got), expected) {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}

func TestReadMatrix_KeepsDirectionsAndFillsGaps(t *testing.T) {
	m := mustReadMatrix(t, "2,10,0\n12,0,30\n0,0,0\n")
	if expected := []uint32{1000, 5000, 6000, 6000, 6000, 15_000, 6000, 15_000, 6000}; !slices.Equal(m.microseconds, expected) {
		t.Errorf("got %v, expected %v", m.microseconds, expected)
	}
	if summary := m.Summary(); summary.SiteCount != 3 || summary.MedianRTT != 12*time.Millisecond || !(math.Abs(summary.MeasuredFraction-2.0/3) < 1e-9) {
		t.Errorf("got %+v", summary)
	}
}

func TestReadMatrix_SquareGridWithDifferentSitesIsMatchedByName(t *testing.T) {
	got := mustReadMatrix(t, "Source,n,e,w\nn,,24,210\ne,26,,188\ns,131,110,74\n")
	expected := mustReadMatrix(t, "0,24,131,210\n26,0,110,188\n131,110,0,74\n210,188,74,0\n")
	if !slices.Equal(listDelays(got), listDelays(expected)) {
		t.Errorf("got %+v", got)
	}
}

func TestReadMatrix_NearbySitesAtOneIndexStayDistinct(t *testing.T) {
	m := mustReadMatrix(t, "Source,West,Europe,East\nWest,,140,70\nEurope,141,,85\nEast 2,66,88,7\n")
	if m.siteCount != 4 {
		t.Errorf("got %d sites, expected 4", m.siteCount)
	}
}

func TestReadMatrix_RejectsMicrosecondsWithoutUnit(t *testing.T) {
	_, err := ReadMatrix("f", []byte("a,b,40000\na,c,50000\n"), MatrixOptions{})
	if err == nil || !strings.HasPrefix(err.Error(), "f: in milliseconds its median round trip would be 45s") {
		t.Errorf("got %v", err)
	}
}

func TestReadMatrix_ErrorsNameLineAndCause(t *testing.T) {
	var manySites strings.Builder
	for site := range maxSites {
		fmt.Fprintf(&manySites, "a,s%d,5\n", site)
	}
	for text, expected := range map[string]string{
		"hello\n":                                    `f:1: found "hello" and no row of numbers`,
		",7,30\n7,0,5\n30,5,0\n":                     `f:1: found "" before numbers that may be names or times`,
		"5\n":                                        "f: found no round-trip time",
		"0,0\n0,0\n":                                 "f: found no round-trip time",
		"src,dst,rtt\n":                              "f: found no round-trip time",
		"0,1,2\n1,0,3\n":                             "f:1: found 3 times in a grid of 2 rows",
		"0,1,2\n1,0,3\n2,3\n":                        "f:3: found 2 times in a grid of 3 rows",
		"x,1,2\n1,0,3\n5,3,0\n":                      `f:1: column 1: found "x"`,
		"0,1,2\n1,0,3s\n2,3,0\n":                     `f:2: column 3: found "3s"`,
		"0,-5\n5,0\n":                                "f:1: column 2: found -5",
		"0,1e300\n5,0\n":                             "f:1: column 2: found 1e+300",
		"0,135000\n135000,0\n":                       "f: found a median round trip of 2m15s",
		",a,b\na,0,5\nb,5,0\nTotal,5,5\n":            `f:4: found the row "Total", expected a site`,
		",a,b,Mean\na,0,4,2\nb,4,0,2\n":              `f:1: found "Mean", expected a site`,
		",a,b\na,0,5\nb,5,0\na,0,6\n":                `f:4: found the site "a" twice`,
		",a,b,c\na,0,5,6\nb,5\n":                     "f:3: found 1 times, expected one for each of the columns",
		",a,b,c\na,0,x,y\nb,5,0,1\nc,5,1,0\n":        `f:2: column 3: found "x"`,
		"src,dst,rtt\n-,-,-\na,b,5\n":                `f:2: from: found "-", expected the name of a site`,
		",,\n10,,\n20,30,\n":                         "f:2: found a triangle",
		"1,2,80\n1,3,140\n2,3,220\n":                 "f:1: found 3 rows that may be a grid or a list of pairs",
		"x,y,z\n1,2,80\n1,3,140\n2,3,220\n":          "f:2: found 3 rows that may be a grid or a list of pairs",
		"x,y,z\na,b,80\na,c,140\n":                   `f:1: found the columns "x, y, z", expected a grid, or from, to and rtt; for a list of pairs`,
		"x,y,z\n7,2,80\n7,3,9\n2,3,9\n4,3,9\n":       `f:2: found 3 times in a grid of 4 rows under the columns "x, y, z"`,
		"x,y,z\np,7,80\nq,7,140\nr,8,90\n":           `f:1: found the columns "x, y, z", which may be a grid or a list of pairs`,
		"i,j,ms\n1,2,80\n2,1,80\n":                   "f:2: found 2 rows that may be a grid or a list of pairs",
		",2,3,4\n1,10,20,30\n2,0,40,50\n3,40,0,60\n": "f:1: found an empty corner before numbers that may be names or times",
		"#,b,a,c\na,10,0,20\nb,0,10,30\nc,30,20,0\n": "f:1: found a comment that lists the sites in another order",
		"src,dst,rtt\na,b,1,5\n":                     "f:2: found 4 cells, expected 3",
		"src,dst,rtt\na,b,300\na,c,1.200\n":          `f:3: rtt: found "1.200", where`,
		"src,dst,rtt\na,b,300\n#c,b,200\n":           `f:3: found "#c", which may start a comment or a data row`,
		"src,dst,rtt_us\na,b,300\n":                  `f:1: found "rtt_us", which states the unit 1µs, but the unit is 1ms`,
		"node 1\nnode 2\n1,2 40\n1,3 50\n":           `f:4: found the site "3", expected a number from 1 to 2`,
		"{\"a\": {\"b\": 5}}":                        "f:1: found JSON; end the file name in .json",
		strings.Repeat("1\n", 1e5):                   "f:1: found 1 times in a grid of 100000 rows",
		manySites.String():                           "f:5000: to: found more than the limit of 5000 sites",
	} {
		if _, err := ReadMatrix("f", []byte(text), MatrixOptions{Unit: time.Millisecond}); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%.60q: got %v, expected %s", text, err, expected)
		}
	}
	_, err := readMatrixFile("testdata/thousands-separator.tsv", MatrixOptions{})
	if err == nil || !strings.Contains(err.Error(), `:1: column 2: found "1.200", where`) {
		t.Errorf("thousands separator: got %v", err)
	}
}

func TestReadMatrix_JSONErrorsNameLineOrPair(t *testing.T) {
	for text, expected := range map[string]string{
		"{\"a\": {\"b\": 5},\n\"b\": {\"a\": \"x\"}}": `f.json:2: found an unexpected value at "/b/a"`,
		"{\"a\": {\"b\": 5,\n\"b\": 6}}":              "f.json:2: duplicate object member name",
		"[[0, 5], [5, 0]]":                            `f.json:1: found an unexpected value at "/"`,
		`{"a": {"b": -5}}`:                            `f.json: "a" to "b": found -5`,
	} {
		if _, err := ReadMatrix("f.json", []byte(text), MatrixOptions{}); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestReadMatrix_MeasuredDataMatchesIndependentStatistics(t *testing.T) {
	for name, c := range map[string]struct {
		unit                     time.Duration
		siteCount                int
		median, forward, reverse float64 // round-trip times in unit; forward is from site 0 to site 1
	}{
		"PlanetLabData_1": {time.Millisecond, 490, 135.01, 0.175, 0.175},
		"SeattleData_1":   {time.Second, 99, 0.21, 0.17, 0.12},
		"wonderproxy.csv": {time.Millisecond, 217, 138.1385, 218.592, 218.592},
		"aws.csv":         {time.Millisecond, 21, 154.675, 302.56, 283.19},
	} {
		m, err := readMatrixFile(testenv.RequireSharedData(t, "data/latency/"+name), MatrixOptions{Unit: c.unit})
		if err != nil {
			t.Fatal(err)
		}
		if m.siteCount != c.siteCount || slices.Min(m.microseconds) == 0 {
			t.Errorf("%s: got %d sites and a minimum delay of %d", name, m.siteCount, slices.Min(m.microseconds))
		}
		expected := []float64{c.median, c.forward, c.reverse}
		for index, rtt := range []time.Duration{m.Summary().MedianRTT, 2 * time.Duration(m.lookupDelay(0, 1)) * time.Microsecond, 2 * time.Duration(m.lookupDelay(1, 0)) * time.Microsecond} {
			if (rtt - time.Duration(expected[index]*float64(c.unit))).Abs() > 2*time.Microsecond {
				t.Errorf("%s: statistic %d is %v, expected %v × %v", name, index, rtt, expected[index], c.unit)
			}
		}
	}
}

func FuzzReadMatrix_DelaysArePositiveAndBounded(f *testing.F) {
	f.Add(",a,b\na,0,1.5\nb,,2\n")
	f.Add("title\n;0;1\n0;0;1,5\n1;NaN;0\n")
	f.Add("src,dst,rtt\na,b,5\n")
	f.Add("node 1\nnode 2\n1,2 4000\n")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ReadMatrix("f", []byte(text), MatrixOptions{})
		if err != nil {
			return
		}
		if slices.Min(m.microseconds) == 0 || time.Duration(slices.Max(m.microseconds))*time.Microsecond > maxRTT/2 {
			t.Fatalf("got the delays %v", m.microseconds)
		}
	})
}

func BenchmarkReadMatrix(b *testing.B) {
	for _, siteCount := range []int{490, 1550} {
		var text []byte
		random := rand.New(rand.NewPCG(1, 2))
		for range siteCount {
			for range siteCount {
				text = fmt.Appendf(text, "%.3f\t", 300*random.Float64())
			}
			text = append(text, '\n')
		}
		b.Run(fmt.Sprint(siteCount, " sites"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := ReadMatrix("f", text, MatrixOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
