package graph

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// assertInvariants checks the properties of g that the other packages rely on.
func assertInvariants(t *testing.T, g *Graph) {
	t.Helper()
	for i, n := range g.Nodes {
		inRange := n.LocalProbability >= 0 && n.LocalProbability <= 1 && n.Value >= 0 && n.Value <= MaxValue
		inOrder := i == 0 || g.Nodes[i-1].ID < n.ID
		hasInvalidIndex := slices.ContainsFunc(n.Preconditions, func(precondition int) bool { return precondition < 0 || precondition >= len(g.Nodes) })
		if !inRange || !inOrder || hasInvalidIndex || (n.Kind == Leaf) != (len(n.Preconditions) == 0) {
			t.Errorf("read %+v", n)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(verticesCSV + arcsCSV)
	f.Add(graphXML)
	f.Add(webServerFacts)
	f.Add("id;label;type\n1;a(b;c);or\n2;'d';LEAF;0,5\n1;2")
	f.Fuzz(func(t *testing.T, text string) {
		g, err := parseTexts(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "g:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		assertInvariants(t, g)
		if all, err := NewSelector(g).SelectNodes("*"); len(all) != len(g.Nodes) {
			t.Errorf("* matches %v of %d nodes: %v", all, len(g.Nodes), err)
		}
	})
}

func FuzzApplyRatings(f *testing.F) {
	f.Add("node,cvss,value\nhacl(*) 2,AV:N/AC:L/Au:N,3\n*,,0")
	f.Add("cve;probability\nCVE-2020-1;5%")
	g := mustParse(f, verticesCSV, arcsCSV)
	f.Fuzz(func(t *testing.T, text string) {
		if rated, err := g.ApplyRatings(File{"r", []byte(text)}); err == nil {
			assertInvariants(t, rated)
		} else if !strings.HasPrefix(err.Error(), "r:") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}

func FuzzParseCVSS(f *testing.F) {
	f.Add("(AV:N/AC:M/Au:N/C:C/I:C/A:C)")
	f.Add("CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:C")
	f.Fuzz(func(t *testing.T, vector string) {
		if p, err := ParseCVSS(vector); err == nil && !(p > 0 && p <= 1) {
			t.Errorf("got %v", p)
		}
	})
}

// The reference implementation matches a regular expression against every label.
func FuzzMatchItem(f *testing.F) {
	for _, pattern := range []string{"*", "hacl(*)", "*web*", "*e*e*t)", "RULE * (remote*", "*80)*80)"} {
		f.Add(pattern)
	}
	g := mustParse(f, verticesCSV, arcsCSV)
	f.Fuzz(func(t *testing.T, pattern string) {
		literals := strings.Split(normalizeLabel(pattern), "*")
		if len(literals) == 1 || len(literals)-1 > maxWildcards || !utf8.ValidString(pattern) {
			return
		}
		for i := range literals {
			literals[i] = regexp.QuoteMeta(literals[i])
		}
		reference := regexp.MustCompile("^" + strings.Join(literals, ".*") + "$")
		var expected []int
		for i, n := range g.Nodes {
			if reference.MatchString(normalizeLabel(n.Label)) {
				expected = append(expected, i)
			}
		}
		if got := slices.Compact(slices.Sorted(slices.Values(NewSelector(g).matchItem(pattern)))); !slices.Equal(got, expected) {
			t.Errorf("got %v, expected %v", got, expected)
		}
	})
}
