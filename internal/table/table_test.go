package table

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type record struct {
	name string
	cost float64
}

func readRecords(name, text string) ([]record, error) {
	table, err := Read(name, []byte(text))
	if err != nil {
		return nil, err
	}
	header, err := table.ExtractHeader("name", "cost")
	if header == nil {
		return nil, errors.Join(err, errors.New("no header"))
	}
	var records []record
	for _, row := range table.Rows {
		cost, err := table.ParseNumber(row, "cost", row.Cell(header.ColumnIndex("cost")))
		if err != nil {
			return nil, err
		}
		records = append(records, record{row.Cell(header.ColumnIndex("name")), cost})
	}
	return records, nil
}

func compressText(t *testing.T, text string) string {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if _, err := writer.Write([]byte(text)); errors.Join(err, writer.Close()) != nil {
		t.Fatal("cannot compress", err)
	}
	return compressed.String()
}

func assertErrorPrefix(t *testing.T, input string, err error, expected string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), expected) {
		t.Errorf("%.60q: got %v, expected %s", input, err, expected)
	}
}

func TestRead_EquivalentFormatsGiveSameRecords(t *testing.T) {
	const clean = "name,cost\nSão Paulo,1.5\nb,2.125\n"
	encodeUTF16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	expected := []record{{"São Paulo", 1.5}, {"b", 2.125}}
	for format, text := range map[string]string{
		"clean":                 clean,
		"no final newline":      strings.TrimSpace(clean),
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":       "\ufeff" + clean,
		"UTF-16LE":              encodeUTF16(unicode.LittleEndian),
		"UTF-16BE":              encodeUTF16(unicode.BigEndian),
		"tabs":                  strings.ReplaceAll(clean, ",", "\t"),
		"padding":               strings.ReplaceAll(clean, ",", " , "),
		"padded quotes":         "name,cost\n \"São Paulo\" , \"1.5\" \nb,2.125\n",
		"trailing separators":   strings.ReplaceAll(clean, "\n", ",,\n"),
		"blank rows":            strings.ReplaceAll(clean, "\n", "\n\n,\n  \n"),
		"comments":              strings.ReplaceAll(clean, "\n", "\n # a; \"b\n# c,5\n##d,5\n#version:2,date:2026-01-01\n"),
		"title":                 "Costs; the \"real\" ones\nof 2009\n\n" + clean,
		"spaces":                "  name   cost\n\"São Paulo\"  1.5 \nb 2.125\n",
		"case and order":        "COST,note,Name\n1.5,\"x;y\",São Paulo\n2.125,\"\"\"\t\",b\n",
		"decimal commas":        "name;cost\nSão Paulo;1,5\nb;2,125\n",
		"bars":                  strings.ReplaceAll(clean, ",", "|"),
		"semicolons and points": strings.ReplaceAll(clean, ",", ";"),
		"quoted decimal commas": "name,cost\nSão Paulo,\"1,5\"\nb,\"2,125\"\n",
		"Markdown":              "# Costs\nIn euros, net.\n\n| name | cost |\n|:-|-:|\n| **São Paulo** | 1,5 |\n| `b` | 2,125 |\n\nSource: 2, 3\n",
		"psql":                  " name | cost\n------+-----\n São Paulo | 1.5\n b | 2.125\n(2 rows)\n",
	} {
		for name, content := range map[string]string{"f": text, "f.GZ": compressText(t, text)} {
			if got, err := readRecords(name, content); err != nil || !reflect.DeepEqual(got, expected) {
				t.Errorf("%s in %s: got %v, %v", format, name, got, err)
			}
		}
	}
}

func TestRead_DecimalCommasAreNotSeparators(t *testing.T) {
	for text, expected := range map[string][]string{
		"a 0 10,5 20":  {"a", "0", "10,5", "20"},
		"a|0,5|10,5|":  {"a", "0,5", "10,5"},
		"0, 10, 20":    {"0", "10", "20"},
		"Rack 1,5":     {"Rack 1", "5"},
		"a,b|1|2":      {"a", "b|1|2"},
		"Rack 1 2,5,7": {"Rack 1 2", "5", "7"},
	} {
		if table, err := Read("f", []byte(text)); err != nil || !slices.Equal(table.Rows[0].Cells, expected) {
			t.Errorf("%q: got %+v, %v", text, table, err)
		}
	}
}

func TestSplitRow_MatchesEncodingCSV(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]byte(separators)).Draw(t, "separator")
		line := "x" + rapid.StringOf(rapid.SampledFrom([]rune{'a', '"', ' ', rune(separator)})).Draw(t, "line")
		if separator != ' ' {
			line = regexp.MustCompile(`" +`).ReplaceAllString(line, `"`) // encoding/csv does not allow spaces after a closing quote
		}
		reader := csv.NewReader(strings.NewReader(line + "\n"))
		reader.Comma = rune(separator)
		reader.LazyQuotes = true
		reader.TrimLeadingSpace = separator != '\t'
		expected, err := reader.Read()
		if err != nil {
			t.Fatal(err)
		}
		row, isClosed := dialect{separator: separator}.splitRow(numberedLine{1, line}, nil)
		if isClosed == strings.Contains(expected[len(expected)-1], "\n") || row.Width != len(expected) {
			t.Fatalf("got %+v, closed %v, expected %q", row, isClosed, expected)
		}
		for column, cell := range expected {
			if isClosed && row.Cell(column) != strings.TrimSpace(cell) {
				t.Fatalf("got %q, expected %q", row.Cells, expected)
			}
		}
	})
}

func TestScanRows_ContinuesAfterSample(t *testing.T) {
	const rowCount = 3 * maxSampleLines
	for _, lineEnding := range []string{"\n", "\r\n", "\r"} {
		var text strings.Builder
		for number := 1; number <= rowCount; number++ {
			fmt.Fprintf(&text, "%s,%d%s", strings.Repeat("x", 1+number%300), number, lineEnding)
		}
		stream, err := Options{}.Open("f", []byte(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		expectedLine := 5
		err = stream.ScanRows(expectedLine, func(row Row) error {
			if row.Line != expectedLine || row.Cell(1) != fmt.Sprint(expectedLine) {
				return fmt.Errorf("got %+v, expected line %d", row, expectedLine)
			}
			expectedLine++
			return nil
		})
		if err != nil || expectedLine != rowCount+1 || len(stream.Rows) != maxSampleLines {
			t.Errorf("%q: %v after line %d, with a sample of %d rows", lineEnding, err, expectedLine, len(stream.Rows))
		}
	}
}

func TestRead_KeepsDataRowsThatStartWithHash(t *testing.T) {
	for text, expected := range map[string][]record{
		"name,cost\n#1,5\na,7\n#22,6\n": {{"#1", 5}, {"a", 7}, {"#22", 6}},
		"name,cost\n#a,5\n#b,7\n":       {{"#a", 5}, {"#b", 7}},
		"name,cost\n\"#a\",5\nb,7\n":    {{"#a", 5}, {"b", 7}},
	} {
		if got, err := readRecords("f", text); err != nil || !reflect.DeepEqual(got, expected) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestParseNumber_AcceptsThreeDecimalsThatCannotBeThousands(t *testing.T) {
	for text, expected := range map[string]float64{
		"name,cost\na,600.001\nb,1500\n":           600.001,
		"name,cost\na,86.400\nb,7.200\nc,0\n":      86.4,
		"name\tcost\na\t86.400\nb\t7.213\nc\t0\n":  86.4,
		"name\tcost\na\t86.400\nb\t300\nc\t0.25\n": 86.4,
	} {
		if got, err := readRecords("f", text); err != nil || got[0].cost != expected {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestRead_StoredCopySkipsAmbiguityChecks(t *testing.T) {
	const text = "name,cost\na,41.500\n#b,5\nc,300\n"
	directory := t.TempDir()
	path := filepath.Join(directory, "inputs", "f.csv")
	if _, err := readRecords(path, text); err == nil {
		t.Error("accepted outside a run directory")
	}
	if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o777), os.WriteFile(filepath.Join(directory, "result.json"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	if got, err := readRecords(path, text); err != nil || !reflect.DeepEqual(got, []record{{"a", 41.5}, {"c", 300}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCheckUnreadColumns_RejectsSimilarNames(t *testing.T) {
	for text, isRejected := range map[string]bool{
		"node,likelihood": true, "node,Exploit chance": true, "node,probabilty": true, "node,prob.": true,
		"node,asset value": true, "node,vaule": true, "node,impact": true,
		"node,probability,likelihood": false, "node,note,cve,percentile,name,source,impact score,capability": false, "value of node,x": false,
	} {
		table, err := Read("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := table.CheckUnreadColumns(table.Rows[0], []int{0}, "probability", "value"); (err != nil) != isRejected {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestNormalizeName_MapsEquivalentSpellings(t *testing.T) {
	for _, name := range []string{"São", "SÃO", "Sa\u0303o", "Ｓãｏ", "\ufeffSão\u200b", "São."} {
		if got := NormalizeName(name); got != "são" {
			t.Errorf("%+q: got %+q", name, got)
		}
	}
}

func TestRead_ErrorsNameLineAndCause(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                  "f: found no rows",
		"name,cost\n\xe9,1\n":               "f: line 2 is not UTF-8",
		"n\x00a\x00":                        "f: found zero bytes",
		"\x1f\x8b\x08":                      "f: found gzip data",
		"name,cost\r\n\r\n# c\r\na,x\r\n":   `f:4: cost: found "x", expected a number`,
		"name,cost\na,NaN\n":                `f:2: cost: found "NaN"`,
		"name,cost\na,0x10\n":               `f:2: cost: found "0x10"`,
		"name,cost\na,1e999\n":              `f:2: cost: found "1e999"`,
		"name;cost\na;1.234,5\n":            `f:2: cost: found "1.234,5", expected a number without thousands separators`,
		"name;cost\na;5\u00a0400\n":         "f:2: cost: found \"5\\u00a0400\", expected a number without thousands separators",
		"name;cost\na;30\nb;86.400\n":       `f:3: cost: found "86.400", where "." may mark thousands or decimals; write 86400 or 86.4000`,
		"name,cost\na,30\nb,86.400\n":       `f:3: cost: found "86.400", where`,
		"name cost\na 30\nb 86.400\n":       `f:3: cost: found "86.400", where`,
		"name\tcost\na\t30\nb\t86.413\n":    `f:3: cost: found "86.413", where`,
		"name\tcost\na\t5.000\n":            `f:2: cost: found "5.000", where`,
		"name;cost\na;1,500\n":              `f:2: cost: found "1,500", where "," may mark thousands`,
		"name;cost\na;0,5\nb;1.500\n":       `f:3: cost: found "1.500", where "." may mark thousands`,
		"name,cost\na,1\n#b,2\n":            `f:3: found "#b", which may start a comment or a data row`,
		"name,cost\n1,1\n#2,2\n":            `f:3: found "#2", which may start a comment or a data row`,
		"name,cost\na,1\n#2,x\n":            `f:3: cost: found "x"`,
		"cost,name\n1,a\n#REF!,b\n":         "f:3: found the spreadsheet error #REF!",
		"name,cost\na,1,5\n":                "f:2: found 3 cells, the header on line 1 has 2",
		"name,cost,Cost\na,1,2\n":           `f:1: found two columns named "Cost"`,
		"name,cost\na,1\nb,2\n\"c,3\nd,4":   "f:4: found an open quote",
		strings.Repeat("\n", maxLines+1):    "f: found 4000001 lines",
		strings.Repeat("x", maxLineBytes+3): "f:1: the line is larger than the limit of 16 MiB",
		strings.Repeat(strings.Repeat(",", 1e6)+"\n", maxCells/1e6+1): "f: found 21000000 separators",
	} {
		_, err := readRecords("f", text)
		assertErrorPrefix(t, text, err, expected)
	}
	_, err := Read("f", make([]byte, MaxBytes+1))
	assertErrorPrefix(t, "oversized file", err, "f is larger than the limit of 128 MiB")
}

func TestScanLines_LimitsApplyAfterDecompression(t *testing.T) {
	compressed := compressText(t, strings.Repeat("a,1\n", 1024))
	for expected, file := range map[string]source{
		"f.gz, decompressed, is larger than the limit of 3 KiB": {"f.gz", []byte(compressed), 4095, 1024},
		"f.gz: found more than the limit of 1023 lines":         {"f.gz", []byte(compressed), 4096, 1023},
		"f.gz: cannot decompress: unexpected EOF":               {"f.gz", []byte(compressed[:len(compressed)-5]), 4096, 1024},
		"f.gz: cannot decompress: gzip: invalid header":         {"f.gz", []byte("node,join,leave\n"), 4096, 1024},
	} {
		assertErrorPrefix(t, expected, file.scanLines(100, func(int, string) error { return nil }), expected)
	}
	if _, err := (Options{}).openStream(source{"f.gz", []byte(compressed), 4096, 1024}, 2000, 5000); err != nil {
		t.Errorf("a file at both limits: %v", err)
	}
}

func FuzzRead_RowsAreOrderedAndTrimmed(f *testing.F) {
	f.Add([]byte("title\na;\"b\";1,5;\r\n# c\n;;\n#1;2\n"))
	f.Add([]byte("|a|b|\n|-|-|\n|1|2|\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Read("f", data)
		if err != nil {
			return
		}
		previousLine := 0
		for _, row := range table.Rows {
			if row.Line <= previousLine || row.Cell(len(row.Cells)-1) == "" || row.Width < len(row.Cells) {
				t.Fatalf("got %+v after line %d", row, previousLine)
			}
			previousLine = row.Line
		}
	})
}
