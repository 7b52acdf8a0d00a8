package churn

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

func mustReadTrace(t testing.TB, name, text string, options TraceOptions) *Trace {
	t.Helper()
	trace, err := ReadTrace(name, []byte(text), options)
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return trace
}

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// assertSeconds compares the span and the transitions, in seconds from the first time.
func assertSeconds(t *testing.T, label string, trace *Trace, expectedSpan float64, expected [][]float64) {
	t.Helper()
	got := make([][]float64, len(trace.transitions))
	for host, transitions := range trace.transitions {
		for _, transition := range transitions {
			got[host] = append(got[host], (transition - trace.first).Seconds())
		}
	}
	if span := (trace.last - trace.first).Seconds(); span != expectedSpan || !reflect.DeepEqual(got, expected) {
		t.Errorf("%s: got %v over %v s, expected %v over %v s", label, got, span, expected, expectedSpan)
	}
}

func TestReadTrace_PublicFormatsGiveSameSessions(t *testing.T) {
	for name, options := range map[string]TraceOptions{
		"expected.csv":              {},
		"failure-trace-archive.tab": {},
		"up-and-down-rows.tab":      {},
		"nebula-sessions.csv":       {},
		"oversim-events.trace":      {},
		"milliseconds.csv":          {Unit: time.Millisecond},
	} {
		trace := mustReadTrace(t, name, readTestdata(t, name), options)
		assertSeconds(t, name, trace, 7200, [][]float64{{0, 900, 1500}, {0}, {0, 2400, 3000}, {600, 1800, 5400}, {0}})
		if summary := trace.Summary(); summary.HostCount != 5 || summary.MedianSession != 55*time.Minute {
			t.Errorf("%s: got %+v", name, summary)
		}
	}
}

func TestReadTrace_KeepsNodesWhoseNamesStartWithHash(t *testing.T) {
	trace := mustReadTrace(t, "f", readTestdata(t, "hash-names.csv"), TraceOptions{})
	assertSeconds(t, "hash-names.csv", trace, 86_400, [][]float64{{0, 3600}, {0, 3600}, {0}, {0}})
}

var expectedSmallTrace = [][]float64{{0, 10.5, 20}, {5, 30}, {7}}

func TestReadTrace_EquivalentFormatsGiveSameSessions(t *testing.T) {
	for format, text := range map[string]string{
		"header":                      "node,join,leave\na,0,10.5\na,20,40\nb,5,30\nc,7,\n",
		"no header":                   "c,7,\nb,5,30\na,20\na,0,10.5\nc,8,40",
		"node last":                   "0,10.5,a\n20,40,a\n5,30,b\n7,NULL,c\n",
		"spaces and decimal commas":   "a 0 10,5\na 20,0 40\nb 5 30,0\nc 7\n",
		"accents":                     "a\u0301,0,10.5\n\u00e1,20,40\n\u00e9,5,30\n\u00ed,7,\n",
		"bars":                        "node|join|leave\na|0|10,5\na|20|40\nb|5|30\nc|7|\n",
		"title":                       "Table 1\n\na,0,10.5\na,20,40\nb,5,30\nc,7,\n",
		"spreadsheet":                 "\ufeffPeers, 2005;;;\r\n;;;\r\nLeave;Land;NODE;Join;\r\n10,5;x;a;0;\r\n40;x;a;20;\r\n30;;b;5;\r\n;;c;7;\r\n",
		"spaces":                      "node  join leave\na 0 10.5\n a 20 40\nb 5 30\nc 7\n",
		"split sessions":              "a,0,4\na,4,10.5\na,15,15\na,20,40\nb,9,30\nb,5,12\nb,6,7\nc,7,40\nd,3,3\n",
		"split, with attributes":      "node,join,leave,state,id\na,0,4,CA,1\na,4,10.5,CA,2\na,20,40,CA,3\nb,5,30,TX,4\nc,7,,NY,5\n",
		"unread boolean":              "node,join,leave,nat\na,0,10.5,true\na,20,40,false\nb,5,30,true\nc,7,,true\n",
		"unknown header in a comment": "# peer start end\na 0 10.5\na 20 40\nb 5 30\nc 7 40\n",
		"exit status":                 "node,join,leave,status\na,0,10.5,0\na,20,40,0\nb,5,30,0\nc,7,,0\n",
		"states":                      "node,Status,join,leave\na,UP,0,40\na,down,10.5,20\nb,up,5,30\nb,down,30,40\nc,up,7,\nd,down,0,40\n",
		"states as floats":            "node,join,leave,state\na,0,40,1.0\na,10.5,20,0.0\nb,5,30,1.0\nc,7,,1.0\n",
		"states without header":       "a,0,10.5,up\na,10.5,20,down\na,20,40,up\nb,5,30,up\nc,7,,up\n",
		"header in a comment":         "# node_id event_type event_start_time event_stop_time\n1\t1\t0\t10.5\n1\t0\t10.5\t20\n1\t1\t20\t40\n2\t1\t5\t30\n3\t1\t7\t40\n",
		"avt":                         "a\t2\t 0 10.5 20 40\nb\t1\t 5 30\nc\t1\t 7 40\n",
		"avt with a header":           "# peers\nid count times\nd 0\nc 1 7 40\na 2 20 40 0 10.5\nb 1 5 30\n",
		"avt with a comment":          "# node join leave\na\t2\t 0 10.5 20 40\nb\t1\t 5 30\nc\t1\t 7 40\n",
		"avt in cells":                "a;2;0;10,5;20;40\nb;1;5;30;;\nc;1;7;40;;\n",
		"event log":                   "Event,time,node\nleave,30,b\njoin,0,a\nleave,10.5,a\njoin,20,a\njoin,5,b\njoin,7,c\njoin,40,c\n",
		"add and remove":              "0,add,a\n5,add,b\n7,add,c\n10.5,remove,a\n20,add,a\n25,add,b\n25,remove,b\n30,remove,b\n40,remove,c\n",
		"first event is a leave":      "a,0,up\nb,5,up\nc,7,up\na,10.5,down\na,20,up\nb,30,down\nd,0,down\na,40,down\n",
		"numeric node, then time":     "1 0 JOIN\n1 10.5 LEAVE\n1 20 JOIN\n2 5 JOIN\n2 30 LEAVE\n3 7 JOIN\n3 40 LEAVE\n",
		"OverSim commands":            "0 1 JOIN\n5 2 JOIN\n7 3 JOIN\n9 2 PUT foo bar\n10.5 1 LEAVE\n20 1 JOIN\n30 2 LEAVE\n40 1 GET foo\n",
		"dates without header": "2025-03-09T00:00:00Z,2025-03-09T00:00:10.5Z,1\n2025-03-09T01:00:20+01:00,2025-03-09T00:00:40Z,1\n" +
			"2025-03-09T00:00:05Z,2025-03-09T00:00:30Z,2\n2025-03-09T00:00:07Z,,3\n",
		"open Nebula session": "peer_id,first_successful_visit,last_successful_visit,state,uptime\n1,0,10.5,closed,\"[\"\"a\"\",b)\"\n1,20,40,open,\n2,5,30,pending,\n3,7,35,open,\n",
	} {
		t.Run(format, func(t *testing.T) {
			assertSeconds(t, format, mustReadTrace(t, "f", text, TraceOptions{}), 40, expectedSmallTrace)
		})
	}
}

func TestReadTrace_ColumnsSelectFieldsByNameOrNumber(t *testing.T) {
	const rows = "x,10.5,0,a,1\nx,20,10.5,a,0\nx,40,20,a,1\nx,30,5,b,1\nx,,7,c,1\n"
	for text, columns := range map[string]TraceColumns{
		"note,End,start,peer,kind\n" + rows: {Node: "peer", Join: "start", Leave: "end", State: "kind"},
		"note,leave,join,id,kind\n" + rows:  {Node: "id", State: "5"},
		"A title\nv,w,x,y,z\n" + rows:       {Node: "4", Join: "3", Leave: "2", State: "5"},
		rows:                                {Node: "4", Join: "3", Leave: "2", State: "5"},
		"node,join,leave,up\na,0,4,1\na,4,10.5,0\na,20,40,0\nb,5,30,1\nc,7,,1\n":   {State: NoStateColumn},
		"at,id,on\n0,a,1\n10.5,a,0\n20,a,1\n5,b,1\n30,b,0\n7,c,true\n40,c,false\n": {Node: "id", Time: "at", Event: "on"},
	} {
		assertSeconds(t, text, mustReadTrace(t, "f", text, TraceOptions{Columns: columns}), 40, expectedSmallTrace)
	}
}

func TestReadTrace_TimesOfZeroAndOneAreNotEvents(t *testing.T) {
	trace := mustReadTrace(t, "f", "a,0.0,1.0\nb,0.0,1.0\nc,0.0,9.5\n", TraceOptions{})
	assertSeconds(t, "sessions", trace, 9.5, [][]float64{{0, 1}, {0, 1}, {0}})
}

func TestReadTrace_NodeWhoseFirstEventIsLeaveStartsOnline(t *testing.T) {
	trace := mustReadTrace(t, "f", "a,10,join\nb,15,leave\nb,20,join\na,30,leave\n", TraceOptions{})
	assertSeconds(t, "event log", trace, 20, [][]float64{{0}, {0, 5, 10}})
}

func TestReadTrace_ErrorsNameLineAndCause(t *testing.T) {
	for text, expected := range map[string]string{
		"node,join,leave\n":                                               "f: found no node that is ever online",
		"a,5,5\n":                                                         "f: found no node that is ever online",
		"hello\n":                                                         "f:1: found no row with three cells",
		"0,100\n5,200\n":                                                  "f:1: found no row with three cells",
		"a,1,2\nA,3,4\n":                                                  `f:2: node: found "A" after "a"`,
		"A,1,2\na,3,4\n":                                                  `f:2: node: found "a" after "A"`,
		"a,1,2\nNULL,1,2\n":                                               `f:2: node: found "NULL", expected a name`,
		"a,1,2\nTotal,1,2\n":                                              `f:2: node: found "Total"`,
		"a,1,2\n\ufeffa,3,4\n":                                            `f:2: node: found "\ufeffa" after "a"`,
		"Skype,2005\na,1,2\nb,1,2\n":                                      `f:1: found "Skype, 2005", which may be a title`,
		"Skype trace,2005,\na,1,2\n":                                      `f:1: found "Skype trace, 2005", which may be a title`,
		"node;join;leave\na;0;86.400\n":                                   `f:2: leave: found "86.400", where`,
		"node,join,leave\na,900,3.600\n":                                  `f:2: leave: found "3.600", where`,
		"a,x,9\nb,1,2\n":                                                  `f:1: join: found "x"`,
		"a,1,2\nb,9,3\n":                                                  "f:2: leave: found 3, expected a time no earlier",
		"a,1,2\n,1,2\nb,1,2\n":                                            "f:2: node: found an empty cell",
		"a,-1,2\n":                                                        "f:1: join: found -1 × 1s, expected 0 to",
		"a,1700000000000,\n":                                              "f:1: join: found 1700000000000 × 1s, expected 0 to 4000000000 seconds; if the times have another unit",
		"node,start,length\na,1,20\n":                                     `f:1: found the columns "node, start, length", expected "node, join, leave"; name the columns`,
		"id,kind,from,to\na,1,0,5\na,0,5,9\n":                             `f:1: found the columns "id, kind, from, to"`,
		"a,1,2\nb,1,2\nc,1,5,20\n":                                        "f:3: found 4 cells",
		"node,join,leave\nc,1,5,20\n":                                     "f:2: found 4 cells, the header on line 1 has 3",
		"a,1,2\nnode,join,leave\nb,1,2\n":                                 "f:1: found a session above the header",
		"a;1;2\nb,1,2\nc,1,2\n":                                           `f:1: join: found ""`,
		"a\t1\t 1 2\nb\t2\t 1 2 3\n":                                      "f:2: found a count of 2 and 3 times",
		"a\t1\t 1\nb\t1\t 1 2\nc\t1\t 1 2\n":                              "f:1: found a count of 1 and 1 times",
		"a\t1\t 1 2\nb\t1e18\t 1 2\n":                                     "f:2: found a count of 1e18",
		"node;join;leave\na;1,000;2,000\n":                                `f:2: join: found "1,000", where`,
		"a,2005-09-01,2005-09-02\nb,1,2\n":                                `f:2: join: found "1", expected a date`,
		"a,01/09/2005,02/09/2005\n":                                       `f:1: join: found "01/09/2005", which may be day-first or month-first`,
		"node,join,leave\na,0001-01-01,\n":                                `f:2: join: found "0001-01-01", expected a date from 1970`,
		"node,join,leave\na,0,5\n#b,0,5\n":                                `f:3: found "#b", which may start a comment or a data row`,
		"1,2,up\n2,1,up\n":                                                "f:1: found numbers in columns 1 and 2, and either may be the node or the time",
		"0 1 JOIN\n1 2 JOIN\n5 1 CRASH\n":                                 `f:3: event: found "CRASH"`,
		"node,join,leave,state\na,0,5,up\na,5,6,busy\nb,0,9,up\n":         `f:3: state: found "busy"`,
		"node,join,leave,code\na,0,5,A\na,5,9,U\nb,0,9,A\n":               `f:3: the sessions of this node touch or overlap, and the unread column code ("A, U") may be a state`,
		"node,join,leave,kind\na,0,4,up\na,5,9,down\nb,0,9,up\n":          `f:3: the rows of this node differ, and the unread column kind ("up, down") may be a state`,
		"node,join,leave,node_state\na,0,4,1\na,5,9,0\nb,0,9,1\n":         `f:3: the rows of this node differ, and the unread column node_state`,
		"node,join,leave,state\na,0,4,U\na,5,9,D\nb,0,9,U\n":              `f:3: the rows of this node differ, and the unread column state`,
		"node,join,leave,status,online\na,0,4,1,1\na,5,9,1,0\n":           `f:3: the rows of this node differ, and the unread column online`,
		"node\tversion\tjoin\tleave\na\t0.4\t0\t86.400\nb\t0.5\t0\t900\n": `f:2: leave: found "86.400", where`,
		"# node join duration\n1 0 900\n2 100 7200\n":                     `f:1: found the columns "node, join, duration" in a comment`,
		"# start end peer\n0 900 1001\n100 7200 8002\n":                   `f:1: found the columns "start, end, peer" in a comment`,
		readTestdata(t, "thousands-separator.tsv"):                        `f:2: leave: found "86.400", where`,
	} {
		if _, err := ReadTrace("f", []byte(text), TraceOptions{}); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestReadTrace_RejectsOptionsThatDoNotFit(t *testing.T) {
	for expected, options := range map[string]TraceOptions{
		`f:1: found the columns "node, join, leave", expected "peer, join, leave"`: {Columns: TraceColumns{Node: "peer"}},
		"f: columns: found one column with two roles":                              {Columns: TraceColumns{Leave: "join"}},
		"columns: found both kinds":                                                {Columns: TraceColumns{Join: "a", Time: "b"}},
		`f:2: found the date "2025-03-09", to which unit does not apply`:           {Unit: time.Hour},
	} {
		if _, err := ReadTrace("f", []byte("node,join,leave\na,2025-03-09,2025-03-10\n"), options); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestNameIndex_RejectsNodeBeyondLimit(t *testing.T) {
	names := newNameIndex(2)
	for index, name := range []string{"a", "b", "a", "c"} {
		if _, err := names.internName(name); (err != nil) != (index == 3) {
			t.Errorf("%s at index %d: got %v", name, index, err)
		}
	}
}

func FuzzReadTrace_TransitionsIncreaseWithinSpan(f *testing.F) {
	f.Add("node,join,leave\na,0,10.5\nb,7,\n")
	f.Add("a\t2\t 0 10.5 20 40\nb\t0\n")
	f.Add("0 1 JOIN\n5 1 LEAVE\n7 1 GET a\n")
	f.Add("node,join,leave,state\na,3/13/25 1:00 PM,3/14/25,up\na,3/13/25 2:00 PM,,down\n")
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := ReadTrace("f", []byte(text), TraceOptions{})
		if err != nil {
			return
		}
		first, last := trace.Span()
		model := trace.ReplayFrom(first)
		schedule := model.NewSchedule(1, 0)
		for host := range model.HostCount() {
			online, transition := schedule.InitialState(host)
			for now := time.Duration(0); transition != sim.Never; transition = schedule.NextTransition(host, online, now) {
				if transition <= now || transition > last-first {
					t.Fatalf("host %d has a transition at %v after %v", host, transition, now)
				}
				online = !online
				now = transition
			}
		}
	})
}

func BenchmarkReadTrace(b *testing.B) {
	for _, nodeCount := range []int{2000, 20_000} {
		var text bytes.Buffer
		for session := range 15 * nodeCount {
			fmt.Fprintf(&text, "node%d,%d,%d\n", session%nodeCount, 10*session, 10*session+9000)
		}
		b.Run(fmt.Sprint(nodeCount, " nodes"), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := ReadTrace("f", text.Bytes(), TraceOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
