package table

import (
	"slices"
	"strings"
	"unicode"
)

// A dialect is the syntax of the rows of one file.
type dialect struct {
	separator byte
	// isMarkdown is set for a Markdown table, and for psql's aligned output.
	isMarkdown bool
}

// separators lists the candidates by precedence. The space is the fallback.
const separators = "\t;,| "

// detectDialect chooses the separator by a vote of the lines. Later lines have more
// weight, because titles come first. Lines that start with # vote only if there
// are no others.
func detectDialect(lines []numberedLine) dialect {
	var votes [len(separators)]int64
	weight := int64(0)
	hasPlainLine := slices.ContainsFunc(lines, func(line numberedLine) bool { return !hasHashPrefix(line.text) })
	for index, line := range lines {
		if index > 0 && isMarkdownRule(line.text) && strings.Contains(lines[index-1].text, "|") {
			return dialect{separator: '|', isMarkdown: true}
		}
		if !hasPlainLine || !hasHashPrefix(line.text) {
			weight++
			votes[strings.IndexByte(separators, detectLineSeparator(line.text))] += weight
		}
	}
	return dialect{separator: separators[slices.Index(votes[:], slices.Max(votes[:]))]}
}

// detectLineSeparator returns the separator of highest precedence that occurs
// outside quotes, so that decimal commas do not count against semicolons.
func detectLineSeparator(line string) byte {
	best := len(separators) - 1
	isQuoted := false
	for part := range strings.SplitSeq(strings.TrimSpace(line), `"`) {
		for index := 0; index < best && !isQuoted; index++ {
			if strings.IndexByte(part, separators[index]) >= 0 {
				best = index
			}
		}
		isQuoted = !isQuoted
	}
	switch {
	case separators[best] != ',':
		return separators[best]
	case isNumericRow(line, "|"):
		return '|'
	case isNumericRow(line, " "):
		return ' '
	}
	return ','
}

// isNumericRow reports whether separator splits line into one cell and at least
// two numbers. The commas in such a line are decimal marks.
func isNumericRow(line, separator string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(line), separator)
	numberCount := 0
	for cell := range strings.SplitSeq(rest, separator) {
		if cell = strings.TrimSpace(cell); cell == "" {
			continue
		}
		if !IsNumber(cell) || cell[0] == ',' || cell[len(cell)-1] == ',' {
			return false
		}
		numberCount++
	}
	return numberCount >= 2 && (IsNumber(first) || !strings.Contains(first, ","))
}

// isMarkdownRule reports whether line is the rule below a header, such as |---|:-:|.
func isMarkdownRule(line string) bool {
	line = strings.TrimSpace(line)
	if strings.Trim(line, "-+|: ") != "" || !strings.ContainsAny(line, "|+") {
		return false
	}
	// Single dashes may also be a row of missing values, unless bars enclose each of them.
	return strings.Contains(line, "--") || strings.Contains(line, ":") || strings.Count(line, "|") == strings.Count(line, "-")+1 && len(line) > 1
}

func (d dialect) countSeparators(line string) int { return strings.Count(line, string(d.separator)) }

// splitRow appends the cells of line to cells. isClosed is false if the line ends
// inside a quoted cell.
func (d dialect) splitRow(line numberedLine, cells []string) (row Row, isClosed bool) {
	text := line.text
	if d.isMarkdown {
		if !strings.Contains(text, "|") || isMarkdownRule(text) {
			return Row{}, true // prose around the table
		}
		text = strings.TrimPrefix(strings.TrimSpace(text), "|")
	}
	hasQuote := strings.IndexByte(text, '"') >= 0
	isClosed = true
	usedCount := 0
	for hasNext := true; hasNext; {
		if d.separator == ' ' || hasQuote && d.separator != '\t' {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		var cell string
		if hasQuote && strings.HasPrefix(text, `"`) {
			cell, text, isClosed = d.cutQuotedCell(text[1:])
			hasNext = text != ""
			text = text[min(1, len(text)):]
		} else if end := strings.IndexByte(text, d.separator); end >= 0 {
			cell = text[:end]
			text = text[end+1:]
		} else {
			cell = text
			hasNext = false
		}
		if cell = strings.TrimSpace(cell); d.isMarkdown {
			cell = trimEmphasis(cell)
		}
		if cells = append(cells, cell); cell != "" {
			usedCount = len(cells)
		}
	}
	return Row{Line: line.number, Cells: cells[:usedCount], Width: len(cells)}, isClosed
}

// cutQuotedCell splits text, which follows an opening quote, into the cell and the
// rest from the next separator on. A doubled quote is one quote, and a quote that
// does not end the cell is literal, as with LazyQuotes in encoding/csv.
func (d dialect) cutQuotedCell(text string) (cell, rest string, isClosed bool) {
	for end := 0; end < len(text); end++ {
		if text[end] != '"' {
			continue
		}
		rest = text[end+1:]
		if strings.HasPrefix(rest, `"`) {
			end++
			continue
		}
		if d.separator != ' ' {
			rest = strings.TrimLeft(rest, " ")
		}
		if rest == "" || rest[0] == d.separator {
			return strings.ReplaceAll(text[:end], `""`, `"`), rest, true
		}
	}
	return text, "", false
}

// trimEmphasis removes Markdown's bold or code markup around a cell.
func trimEmphasis(cell string) string {
	for _, mark := range [...]string{"**", "`"} {
		if len(cell) > 2*len(mark) && strings.HasPrefix(cell, mark) && strings.HasSuffix(cell, mark) {
			cell = cell[len(mark) : len(cell)-len(mark)]
		}
	}
	return cell
}
