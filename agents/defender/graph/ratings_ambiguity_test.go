package graph

import (
	"strings"
	"testing"
)

func TestApplyRatings_RejectsAmbiguousTables(t *testing.T) {
	g, err := Load("../water")
	if err != nil {
		t.Fatal(err)
	}
	for text, expected := range map[string]string{
		"node,likelihood,value\nRULE 5 *,0.01,40\n": `r:1: found the column "likelihood"; name it probability`,
		"node\tvalue\nexecCode(*)\t5.000\n":         `r:2: value: found "5.000", where "." may mark thousands`,
		"node,value\n1,300\n2,5.000\n":              `r:3: value: found "5.000", where "." may mark thousands`,
		"node,value\n1,300\n#2,50\n":                `r:3: found "#2", which may start a comment or a data row`,
	} {
		if _, err := g.ApplyRatings(File{Name: "r", Data: []byte(text)}); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", text, err, expected)
		}
	}
	rated, err := g.ApplyRatings(File{Name: "r", Data: []byte("node,probability,value\n2,1.000,5000\n")})
	if err != nil || rated.Nodes[1].LocalProbability != 1 {
		t.Errorf("a probability of 1.000 next to an integer: %v", err)
	}
}
