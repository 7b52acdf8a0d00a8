package graph

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

const webServerFacts = `attackerLocated(internet). % comment
/* block
   comment */ hacl(internet, web, _, _).
networkServiceInfo(web, httpd, tcp, 80, www).
vulExists(web, 'CVE-2020-1', httpd, remoteExploit, privEscalation).
`

func mustLoad(t *testing.T, path string) *Graph {
	t.Helper()
	g, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// formatLeafFacts returns the leaves of g as input facts, with the given goals.
func formatLeafFacts(g *Graph, goals ...string) string {
	var text strings.Builder
	for _, goal := range goals {
		text.WriteString("attackGoal(" + goal + ").\n")
	}
	for _, n := range g.Nodes {
		if n.Kind == Leaf {
			text.WriteString(n.Label + ".\n")
		}
	}
	return text.String()
}

// listSteps returns each rule application of g as text that does not depend on node IDs.
func listSteps(g *Graph) (steps []string) {
	for _, n := range g.Nodes {
		for i := 0; n.Kind == Or && i < len(n.Preconditions); i++ {
			rule := g.Nodes[n.Preconditions[i]]
			step := n.Label + " " + rule.Label
			for _, precondition := range rule.Preconditions {
				step += " " + g.Nodes[precondition].Label
			}
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	return steps
}

func TestDeriveGraph_RebuildsWaterPlantWithSameIDs(t *testing.T) {
	resetProbability := func(_ int, n *Node) { n.LocalProbability = 1 }
	expected := mustLoad(t, "../water").MapNodes(resetProbability)
	for _, derived := range []*Graph{mustLoad(t, "../water/input.P"), mustParse(t, formatLeafFacts(expected, expected.Nodes[0].Label))} {
		if !reflect.DeepEqual(derived.MapNodes(resetProbability).Nodes, expected.Nodes) || derived.Notes != nil || !slices.Equal(derived.Goals, []int{0}) {
			t.Errorf("got %+v,\nexpected %+v", derived, expected)
		}
	}
}

// MulVAL produced these graphs.
func TestDeriveGraph_RebuildsMulVALGraphsFromLeaves(t *testing.T) {
	plcs := []string{"execCode(plc1,_)", "execCode(plc2,_)", "execCode(plc3,_)"}
	for name, goals := range map[string][]string{
		"public/three-host":   {"execCode(workStation,_)"},
		"generated/plant-299": plcs, "generated/plant-5026": plcs,
	} {
		expected := mustLoad(t, testenv.RequireSharedData(t, "data/attack-graphs/"+name))
		derived := mustParse(t, formatLeafFacts(expected, goals...))
		if len(derived.Nodes) != len(expected.Nodes) || !slices.Equal(listSteps(derived), listSteps(expected)) {
			t.Errorf("%s: the derived graph has %d nodes, expected the same steps as MulVAL's %d", name, len(derived.Nodes), len(expected.Nodes))
		}
	}
}

func TestDeriveGraph_InstantiatesVariablesAndUserRules(t *testing.T) {
	g := mustParse(t, webServerFacts+`
		inSubnet(web, dmz). inSubnet(db, dmz).
		hacl(A, B, _, _) :- inSubnet(A, Subnet), inSubnet(B, Subnet).
		networkServiceInfo(db, sshd, tcp, 22, root).
		hasAccount(alice, web, www). hasAccount(alice, db, staff).
		vulExists(db, bug, libc). vulProperty(bug, localExploit, privEscalation).
		attackGoal(execCode(db, root)).`)
	steps := listSteps(g)
	for _, expected := range []string{
		"netAccess(web,tcp,80) RULE 6 (direct network access) hacl(internet,web,tcp,80) attackerLocated(internet)",
		"netAccess(db,tcp,22) RULE 5 (multi-hop access) hacl(web,db,tcp,22) execCode(web,www)",
		"principalCompromised(alice) RULE 12 (password sniffing) execCode(web,www) hasAccount(alice,web,www)",
		"execCode(db,root) RULE 1 (local exploit) vulExists(db,bug,libc,localExploit,privEscalation) execCode(db,staff)",
	} {
		if !slices.Contains(steps, expected) {
			t.Errorf("missing the step %q in:\n%s", expected, strings.Join(steps, "\n"))
		}
	}
	if len(g.ReachableNodes()) != len(g.Nodes) || g.Notes != nil {
		t.Errorf("%d of %d nodes are reachable, with the notes %q", len(g.ReachableNodes()), len(g.Nodes), g.Notes)
	}
}

func TestDeriveGraph_OmitsTrojanStepUnlessItContributesToGoal(t *testing.T) {
	facts := webServerFacts + `
		vulExists(web, bug, kernel, localExploit, privEscalation).
		localFileProtection(web, _, write, '/bin').
		attackGoal(accessFile(web, write, _)).`
	hasTrojanStep := func(g *Graph) bool {
		return slices.ContainsFunc(g.Nodes, func(n Node) bool { return strings.HasPrefix(n.Label, "RULE 4 ") })
	}
	if g := mustParse(t, facts); hasTrojanStep(g) || len(g.Notes) != 1 || !strings.Contains(g.Notes[0], "execCode(web,root)") {
		t.Errorf("got %+v, expected a note in place of the step", g)
	}
	if g := mustParse(t, facts+"attackGoal(execCode(web, root))."); !hasTrojanStep(g) || g.Notes != nil {
		t.Errorf("got %+v, expected the step", g)
	}
}

func TestDeriveGraph_NotesNameUnreadFacts(t *testing.T) {
	for facts, expected := range map[string]string{
		"vulExist(web, a, b).":                                     "No rule reads vulExist(web,a,b) on line 6; did you mean vulExists",
		"hacl(web, db, tcp).":                                      "No rule reads hacl(web,db,tcp) on line 6.",
		"vulProperty(a, remoteExploit, dos).":                      "No rule reads vulProperty(a,remoteExploit,dos) on line 6.",
		"hacl(Web, db, tcp, 80).":                                  "quote it if it is a name: Web on line 6.",
		"attackGoal(execCode(web,_)). attackGoal(execCode(db,_)).": "No attack reaches the goal execCode(db,_).",
	} {
		if g := mustParse(t, webServerFacts+facts); len(g.Notes) != 1 || !strings.Contains(g.Notes[0], expected) {
			t.Errorf("%s: got the notes %q, expected %q", facts, g.Notes, expected)
		}
	}
}

func TestDeriveGraph_ErrorsNameTheLine(t *testing.T) {
	for facts, expected := range map[string]string{
		"hacl(a, b, tcp, 80)":                    "g:6: found the end of the file, expected a period",
		"vulExists(a, CVE-2020-1, b).":           `g:6: found "-2020", expected a comma or ); quote`,
		"hacl(a, 'b, tcp, 80).":                  `g:6: found "'", expected a name`,
		":- table hacl/4.":                       `g:6: found ":-", expected a predicate`,
		"execCode(db, root).":                    "g:6: the clause for execCode(db,root) uses a predicate that only the built-in rules may derive",
		"attackGoal(execCode(db, _)).":           "g: the attack graph is empty",
		"f(" + strings.Repeat("a,", 300) + "a).": "a clause of at most 500 tokens",
	} {
		_, err := parseTexts(webServerFacts + facts)
		assertError(t, err, expected)
	}
}
