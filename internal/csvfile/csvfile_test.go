package csvfile

import (
	"bytes"
	"encoding/csv"
	"testing"

	"pgregory.net/rapid"
)

func TestEncode_EscapesFormulasButNotNumbers(t *testing.T) {
	for cell, expected := range map[string]string{
		"=2+2": "'=2+2", "+A1": "'+A1", "-1+1": "'-1+1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", "'=1": "''=1", "＝1": "'＝1",
		"-1": "-1", "-0.5": "-0.5", "-1e-05": "-1e-05", "a=b": "a=b", "'quoted'": "'quoted'", "": "",
	} {
		if actual := string(Encode([]string{cell, "x"})); actual != expected+",x\n" {
			t.Errorf("Encode(%q) = %q, expected the cell %q", cell, actual, expected)
		}
	}
}

func TestUnescape_InvertsEncode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("='+-@ \t\n\",1.ea")), 0, 6, -1).Draw(t, "cell")
		row, err := csv.NewReader(bytes.NewReader(Encode([]string{cell, "x"}))).Read()
		if err != nil || Unescape(row[0]) != cell {
			t.Fatalf("read %q, error %v, expected %q", row, err, cell)
		}
	})
}
