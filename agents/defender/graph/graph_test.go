package graph

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

const (
	verticesCSV = `1,"execCode(web,root)","OR",0
2,"RULE 2 (remote exploit of a server program)","AND",0.5
3,"hacl(internet,web,tcp,80)","LEAF",1
4,"vulExists(web,'CVE-2020-1','my httpd',remoteExploit,privEscalation)","LEAF",0.25
`
	arcsCSV = "1,2,-1\n2,3,-1\n2,4,-1\n"
)

func parseTexts(texts ...string) (*Graph, error) {
	var files []File
	for _, text := range texts {
		files = append(files, File{"g", []byte(text)})
	}
	return Parse(files...)
}

func mustParse(t testing.TB, texts ...string) *Graph {
	t.Helper()
	g, err := parseTexts(texts...)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func assertError(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected %q", err, expected)
	}
}

const graphXML = `<?xml version="1.0" encoding="UTF-16"?>
<attack_graph><arcs>
<arc><src>1</src><dst>2</dst></arc><arc><src>2</src><dst>3</dst></arc><arc><src>2</src><dst>4</dst></arc>
</arcs><vertices>
<vertex><id>1</id><fact>execCode(web,root)</fact><metric>0</metric><type>OR</type></vertex>
<vertex><id>2</id><fact>RULE 2 (remote exploit of a server program)</fact><metric>0.5</metric><type>AND</type></vertex>
<vertex><id>3</id><fact>hacl(internet,web,tcp,80)</fact><metric>1</metric><type>LEAF</type></vertex>
<vertex><id>4</id><fact>vulExists(web,'CVE-2020-1','my httpd',remoteExploit,privEscalation)</fact><metric>0.25</metric><type>LEAF</type></vertex>
</vertices></attack_graph>`

func TestParse_FormatVariantsGiveEqualGraphs(t *testing.T) {
	expected := mustParse(t, verticesCSV, arcsCSV)
	if !slices.Equal(expected.LocalProbabilities(), []float64{1, 0.5, 1, 0.25}) || !slices.Equal(expected.Nodes[1].Preconditions, []int{2, 3}) {
		t.Fatalf("read %+v", expected)
	}
	encodeUTF16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	semicolons := strings.NewReplacer(`,"`, `;"`, `",`, `";`, "0.", "0,").Replace(strings.ReplaceAll(verticesCSV, `","`, `";"`))
	for name, texts := range map[string][]string{
		"one text":          {verticesCSV + arcsCSV},
		"XML":               {graphXML},
		"UTF-16":            {encodeUTF16(verticesCSV), encodeUTF16(arcsCSV)},
		"XML in UTF-16":     {encodeUTF16(graphXML)},
		"headers and CRLF":  {"Node,Description,Type,Probability\r\n" + strings.ReplaceAll(verticesCSV, "\n", "\r\n"), "Dest,Source,Direction\n" + arcsCSV},
		"semicolons":        {semicolons, strings.ReplaceAll(arcsCSV, ",", ";")},
		"no quotes":         {strings.ReplaceAll(verticesCSV, `"`, ""), arcsCSV},
		"stray messages":    {"ERROR in file\n" + verticesCSV, "linux file open\n" + arcsCSV + "Done.\n"},
		"unread characters": {"<&" + verticesCSV, arcsCSV},
		"ids as fractions":  {verticesCSV, "1.0,2.0\n2E+00,3\n2,4\n"},
		"a repeated arc":    {verticesCSV, arcsCSV + "2,3,-1\n"},
		"numbered arcs":     {verticesCSV, "1,2, E1\n2,3, E2\n2,4\n"},
		"lower case":        {strings.ReplaceAll(verticesCSV, "LEAF", "leaf"), arcsCSV},
	} {
		if got, err := parseTexts(texts...); err != nil || !reflect.DeepEqual(got, expected) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParse_IgnoresPlaceholderAndCumulativeMetrics(t *testing.T) {
	for metrics, expected := range map[[4]string][]float64{
		{",0", ",0", ",1", ",1"}:         {1, 0.8, 1, 1},
		{",0", ",0", ",0", ",0"}:         {1, 0.8, 1, 1},
		{"", "", "", ""}:                 {1, 0.8, 1, 1},
		{",0.4", ",0.4", ",1", ",0.5"}:   {1, 0.8, 1, 1},
		{",0", ",1", ",1", ",0"}:         {1, 1, 1, 0},
		{",0.0", ",60%", ",1.0", ",0.5"}: {1, 0.6, 1, 0.5},
	} {
		g := mustParse(t, "1,a,OR"+metrics[0]+"\n2,b,AND"+metrics[1]+"\n3,c,LEAF"+metrics[2]+"\n4,d,LEAF"+metrics[3], arcsCSV)
		if !slices.Equal(g.LocalProbabilities(), expected) {
			t.Errorf("metrics %q gave %v, expected %v", metrics, g.LocalProbabilities(), expected)
		}
	}
}

func TestParse_ErrorsNameTheLine(t *testing.T) {
	for expected, text := range map[string]string{
		"g:8: the arc names node 9":              verticesCSV + arcsCSV + "2,9,-1",
		"g:8: node 3 is a LEAF":                  verticesCSV + arcsCSV + "3,2,-1",
		`g:8: found an arc from "x" to "2"`:      verticesCSV + arcsCSV + "x,2,-1",
		`g:8: found an arc from "2" to ""`:       verticesCSV + arcsCSV + "2",
		"g:8: node 4 is already on line 4":       verticesCSV + arcsCSV + "4,again,LEAF,1",
		`g:8: node 5: found the type "XOR"`:      verticesCSV + arcsCSV + "5,e,XOR,1",
		"g:8: metric: found 1.5":                 verticesCSV + arcsCSV + "5,e,LEAF,1.5",
		"g:8: metric: found -0.1":                verticesCSV + arcsCSV + "5,e,LEAF,-0.1",
		`g:8: metric: found "NaN"`:               verticesCSV + arcsCSV + "5,e,LEAF,NaN",
		"g:8: node 5: found 2 cells after":       verticesCSV + arcsCSV + "5,e,LEAF,0,5",
		`g:1: found the id "-1"`:                 "-" + verticesCSV + arcsCSV,
		"g:1: node 1 is an OR, but no arc":       verticesCSV + "2,3,-1",
		"g: found no arcs":                       verticesCSV,
		"g: found no vertices":                   arcsCSV,
		"g: the file is empty":                   "\n",
		"indented tree text; use VERTICES.CSV":   "<1>||--execCode(a,root)\n   (2) RULE 1 : local exploit\n",
		"a DOT file":                             "digraph G {\n}",
		"g:3: the arc names node 7":              strings.Replace(graphXML, "<dst>4", "<dst>7", 1),
		`g:6: metric: found "5"`:                 strings.Replace(graphXML, "0.5", "5", 1),
		"g:9: XML syntax error on line 9: unexp": strings.TrimSuffix(graphXML, "</attack_graph>"),
	} {
		_, err := parseTexts(text)
		assertError(t, err, expected)
	}
}

func TestLoad_FindsBothFilesOfPair(t *testing.T) {
	dir := t.TempDir()
	expected := mustParse(t, verticesCSV, arcsCSV)
	_, err := Load(dir)
	assertError(t, err, "found no attack graph in this directory")
	for name, text := range map[string]string{"Vertices.csv": verticesCSV, "ARCS.CSV": arcsCSV, "VERTICES4.CSV": verticesCSV, "arcs4.csv": arcsCSV, "AttackGraph.xml": "<attack_graph/>"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"", "Vertices.csv", "ARCS.CSV", "arcs4.csv"} {
		if got, err := Load(filepath.Join(dir, name)); err != nil || !reflect.DeepEqual(got, expected) {
			t.Errorf("%q: got %+v, %v", name, got, err)
		}
	}
}

func TestLoad_PublicGraphsHaveExpectedSizes(t *testing.T) {
	for path, expected := range map[string][2]int{
		"three-host": {26, 26}, "three-host/AttackGraph.xml": {26, 26}, "three-host/AttackGraph.txt": {26, 26},
		"assessed-32": {32, 31}, "scan-34": {34, 35}, "substation-37": {37, 36}, "chain-40": {40, 40},
		"three-goals-51": {51, 65}, "pentest-56": {56, 76}, "pentest-56/AttackGraph.xml": {56, 76},
		"business-111": {111, 159}, "business-111/ARCS.CSV": {111, 159}, "cloud-170": {170, 228}, "cloud-231": {231, 315},
	} {
		g, err := Load(testenv.RequireSharedData(t, "data/attack-graphs/public/"+path))
		if err != nil {
			t.Fatal(err)
		}
		got := [2]int{len(g.Nodes)}
		for _, n := range g.Nodes {
			got[1] += len(n.Preconditions)
		}
		if got != expected {
			t.Errorf("%s: %v nodes and arcs, expected %v", path, got, expected)
		}
	}
}

func TestSelectNodes_MatchesIDsVulnerabilitiesAndPatterns(t *testing.T) {
	s := NewSelector(mustParse(t, verticesCSV, arcsCSV))
	for text, expected := range map[string][]int{
		"4 1 4":                     {0, 3},
		"1,2; 3":                    {0, 1, 2},
		"cve-2020-1":                {3},
		"hacl(internet, web, *)":    {2},
		"hacl(*) execCode(*) 2":     {0, 1, 2},
		"*web*":                     {0, 2, 3},
		"RULE 2 *":                  {1},
		"RULE * (remote*); 3":       {1, 2},
		"*remote exploit*":          {1},
		"vulExists(*,my httpd,*) 1": {0, 3},
		"*remote\u00a0exploit*":     {1},
		"RULE 3 *":                  nil,
		"hacl":                      nil,
		"1 9":                       nil,
		"hacl(*) hacl(nowhere,*)":   nil,
		" ; ":                       nil,
	} {
		if got, err := s.SelectNodes(text); !slices.Equal(got, expected) || (err != nil) != (expected == nil) {
			t.Errorf("%q: got %v, %v, expected %v", text, got, err, expected)
		}
	}
}

// The scores are the exploitability subscores of these vectors, to one decimal.
func TestParseCVSS_MatchesExploitabilitySubscore(t *testing.T) {
	for _, c := range []struct {
		vector          string
		score, maxScore float64
	}{
		{"AV:N/AC:L/Au:N/C:P/I:P/A:P", 10, 10},
		{"(AV:N/AC:M/Au:N/C:C/I:C/A:C)", 8.6, 10},
		{"CVSS2#AV:L/AC:L/Au:N", 3.9, 10},
		{"av:a/ac:h/au:m", 2.0, 10},
		{"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", 3.9, 3.9},
		{"CVSS:3.0/AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", 1.8, 3.9},
		{"AV:N/AC:L/PR:L/UI:N/S:C", 3.1, 3.9},
		{"CVSS:3.1/AV:N/AC:H/PR:N/UI:R/S:U", 1.6, 3.9},
		// Version 4 vectors have the scores of their version 3 equivalents above.
		{"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 3.9, 3.9},
		{"CVSS:4.0/AV:N/AC:L/AT:N/PR:L/UI:N/VC:H/VI:H/VA:H/SC:L/SI:N/SA:N", 3.1, 3.9},
		{"AV:N/AC:L/AT:P/PR:N/UI:P", 1.6, 3.9},
	} {
		if p, err := ParseCVSS(c.vector); err != nil || !(math.Abs(p*c.maxScore-c.score) <= 0.05) {
			t.Errorf("%s: got %v, %v, expected %v of %v", c.vector, p, err, c.score, c.maxScore)
		}
	}
}

func TestApplyRatings_AppliesValidRowsAndRejectsInvalidRows(t *testing.T) {
	g := mustParse(t, verticesCSV, arcsCSV)
	rated, err := g.ApplyRatings(File{"r", []byte("Node;CVE;Probability;CVSS;Value\nexecCode(*);;;;500\n*;;;;0\n;CVE-2020-1;;AV:N/AC:L/Au:N\n2;;0,9\n")})
	if err != nil {
		t.Fatal(err)
	}
	// 0.99968 is the paper's Eq. 1 for this vector.
	if local := rated.LocalProbabilities(); local[1] != 0.9 || !(math.Abs(local[3]-0.99968) < 1e-12) || rated.Nodes[0].Value != 500 || rated.Nodes[1].Value != 0 || g.Nodes[1].LocalProbability != 0.5 {
		t.Errorf("got %+v", rated)
	}
	for expected, text := range map[string]string{
		"r:2: probability: found 1.2":              "node,probability\n1,1.2",
		`r:2: "hacl(x,*)" matches no node`:         "node,probability\n\"hacl(x,*)\",1",
		`r:1: found the column "EPSS score"`:       "cve,EPSS score\nCVE-2020-1,0.1",
		`r:1: found the column "likelihood"`:       "node,likelihood,value\nRULE 2 *,0.01,40",
		"r:3: node 4 gets 0.2 here and 0.1":        "node,probability\n4,0.1\nCVE-2020-1,0.2",
		"r:2: found both":                          "node,probability,cvss\n4,0.1,AV:N/AC:L/Au:N",
		`r:2: cvss: found "X" for AV`:              "node,cvss\n4,AV:X/AC:L/Au:N",
		`r:2: cvss: found "7.5", expected a vecto`: "node,cvss\n4,7.5",
		`r:2: cvss: found CVSS version "5.0"`:      "node,cvss\n4,CVSS:5.0/AV:N/AC:L/AT:N/PR:N/UI:N",
		"r:2: value: found -1":                     "node,value\n4,-1",
		"r:2: no node matches both":                "node,cve,value\n1,CVE-2020-1,1",
		"r:1: found the columns":                   "node,comment\n4,1",
		`r:1: found the column "probabilty"`:       "node,probabilty,value\n4,1,1",
		`r:1: found the column "CVSS vector"`:      "cve,CVSS vector,value\nCVE-2020-1,AV:N/AC:L/Au:N,1",
		`r:1: found the column "asset_value"`:      "node,probability,asset_value\n4,1,1",
		`r:1: found the column "Prob."`:            "node,Prob.,value\n4,1,1",
		`r:2: value: found "1,500", where`:         "node,value\n\"1,2\",\"1,500\"",
		"r:1: found no ratings":                    "node,value",
		"r:1: found no header":                     "4,0.5",
	} {
		_, err := g.ApplyRatings(File{"r", []byte(text)})
		assertError(t, err, expected)
	}
}

func TestApplyRatings_PrefersVectorColumnToScore(t *testing.T) {
	g := mustParse(t, verticesCSV, arcsCSV)
	for _, text := range []string{"cve,vector,cvss\nCVE-2020-1,AV:N/AC:L/Au:N,7.5", "cve,cvss,vector,CVSS version\nCVE-2020-1,7.5,AV:N/AC:L/Au:N,2"} {
		if rated, err := g.ApplyRatings(File{"r", []byte(text)}); err != nil || !(math.Abs(rated.Nodes[3].LocalProbability-0.99968) < 1e-12) {
			t.Errorf("%q: got %+v, %v", text, rated, err)
		}
	}
}

func TestApplyRatings_ReadsEPSSAndCountsAbsentCVEs(t *testing.T) {
	g := mustParse(t, verticesCSV, arcsCSV)
	const absentNote = "2 CVEs of the ratings are not in the graph: CVE-1999-0001, CVE-1999-0002."
	for _, text := range []string{
		"#model_version:v2025.03.14,score_date:2026-01-01T00:00:00Z\ncve,epss,percentile\nCVE-1999-0001,0.5,0.9\nCVE-2020-1,0.02,0.5\nCVE-1999-0002,1e-05,0",
		"cve,cvss,epss\nCVE-1999-0001,5,0.5\nCVE-2020-1,7.5,0.02\nCVE-1999-0002,5,0.5",
		"node,probability\nCVE-1999-0001,0.5\nCVE-2020-1,2%\nCVE-1999-0002,0.5",
	} {
		rated, err := g.ApplyRatings(File{"r", []byte(text)})
		if err != nil || rated.Nodes[3].LocalProbability != 0.02 || !slices.Equal(rated.Notes, []string{absentNote}) {
			t.Errorf("%q: got %+v, %v", text, rated, err)
		}
	}
	rated, err := g.ApplyRatings(File{"r", []byte("cve,epss\nCVE-1999-0001,0.5")})
	if err != nil || len(rated.Notes) != 2 || !strings.HasSuffix(rated.Notes[1], "keep the graph's probability: CVE-2020-1.") {
		t.Errorf("with an unrated vulnerability: got %+v, %v", rated, err)
	}
}

func TestParse_ReadsXMLAsMulVALWritesIt(t *testing.T) {
	for written, expected := range map[string]string{"R&D": "R&D", "a<b &c;": "a<b &c;", "R&amp;D": "R&D"} {
		if g := mustParse(t, strings.Replace(graphXML, "my httpd", written, 1)); !strings.Contains(g.Nodes[3].Label, "'"+expected+"'") {
			t.Errorf("%q: got the label %q", written, g.Nodes[3].Label)
		}
	}
	withoutMetrics := regexp.MustCompile(`<metric>[^<]*</metric><type>(\w+)`).ReplaceAllString(graphXML, `<metric>"$1"</metric><type>$1`)
	if local := mustParse(t, withoutMetrics).LocalProbabilities(); !slices.Equal(local, []float64{1, 0.8, 1, 1}) {
		t.Errorf("with -nm, got the probabilities %v", local)
	}
}

// newHostGraph returns one derived fact followed by count hacl leaves.
func newHostGraph(count int) *Graph {
	g := &Graph{Nodes: []Node{{ID: 1, Label: "goal", Kind: Or, Preconditions: []int{1}}}}
	for host := range count {
		g.Nodes = append(g.Nodes, Node{ID: host + 2, Label: fmt.Sprintf("hacl(internet,h%d,tcp,80)", host)})
	}
	return g
}

func TestSelectNodes_VisitsOneLabelPerHostPattern(t *testing.T) {
	const count = 5000
	s := NewSelector(newHostGraph(count))
	for host := range count {
		if got, err := s.SelectNodes(fmt.Sprintf("hacl(*,h%d,*)", host)); err != nil || !slices.Equal(got, []int{host + 1}) {
			t.Fatalf("host %d: got %v, %v", host, got, err)
		}
	}
	if s.visitedCount != count {
		t.Errorf("visited %d labels", s.visitedCount)
	}
}

func TestSelectNodes_RejectsThousandsSeparator(t *testing.T) {
	s := NewSelector(newHostGraph(1500))
	for _, text := range []string{"1,234", "1.000"} {
		_, err := s.SelectNodes(text)
		assertError(t, err, "may be a thousands separator")
	}
	if got, err := s.SelectNodes("2,234"); err != nil || !slices.Equal(got, []int{1, 233}) {
		t.Errorf("with no node 2234, got %v, %v", got, err)
	}
}

func TestLimits_RejectOversizedInput(t *testing.T) {
	for expected, text := range map[string]string{
		"g:200001: a graph may have at most 200000 nodes": strings.Repeat("1,a,OR\n", maxNodes+1),
		"g: found more than 1200000 lines":                strings.Repeat("1,2\n", maxLines+1),
		"g:1: elements may be nested at most 32 deep":     "<attack_graph><arc>" + strings.Repeat("<a>", maxXMLDepth),
		`g:1: node 1: found the type "("`:                 "1,a," + strings.Repeat("(,OR,", 100_000), // in linear time
	} {
		_, err := parseTexts(text)
		assertError(t, err, expected)
	}
	s := NewSelector(newHostGraph(10))
	_, err := s.SelectNodes(strings.Repeat("*", maxWildcards+1))
	assertError(t, err, "at most 16 wildcards")
	s.visitedCount = maxVisitedLabels
	_, err = s.SelectNodes("*; *")
	assertError(t, err, "visit more than 5000000 labels")
}
