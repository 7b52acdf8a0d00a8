package table

import (
	"regexp"
	"strconv"
	"strings"
)

// ParseNumber parses a cell of row as a finite decimal number, with a decimal point
// or comma. field names the cell in errors. A number such as 1.500 or 1,500 is an
// error unless the other numbers of the table rule out a thousands separator.
func (t *Table) ParseNumber(row Row, field, cell string) (float64, error) {
	parser := NumberParser{table: t, marks: t.decimalMarks}
	value, err := parser.Parse(row, field, cell)
	if err != nil {
		return 0, err
	}
	return value, parser.CheckDecimalMarks()
}

// ParseSmallNumber is [Table.ParseNumber] for a quantity that must be below 1000,
// such as a probability, in which a point or a comma is always the decimal mark.
func (t *Table) ParseSmallNumber(row Row, field, cell string) (float64, error) {
	return (&NumberParser{table: t}).Parse(row, field, cell)
}

// SetNumericColumns restricts the detection of the decimal mark to the given
// columns, for a table whose other columns may hold lists such as "21,26".
func (t *Table) SetNumericColumns(columns ...int) {
	t.decimalMarks = decimalMarks{separator: t.decimalMarks.separator}
	for _, row := range t.Rows {
		for _, column := range columns {
			t.decimalMarks.observeCell(row.Cell(column))
		}
	}
}

// A NumberParser parses numbers in one pass. It takes every point or comma as a
// decimal mark, and [NumberParser.CheckDecimalMarks] validates that afterwards.
type NumberParser struct {
	table      *Table
	marks      decimalMarks
	pointError error // for the first number whose point may separate thousands
	commaError error // likewise for a comma
}

// NewNumberParser returns a parser that uses the decimal marks of the table's rows.
// A point in a cell that it does not parse is weaker evidence: it may be a version.
func (t *Table) NewNumberParser() *NumberParser {
	marks := t.decimalMarks
	return &NumberParser{table: t, marks: decimalMarks{separator: marks.separator, hasUnparsedPoint: marks.hasPoint, hasComma: marks.hasComma}}
}

var groupedNumber = regexp.MustCompile(`^[-+]?\d+([,.'’\p{Zs}]\d{3})+([,.]\d+)?$`)

// Parse parses a cell of row as a finite decimal number. field names the cell in errors.
func (p *NumberParser) Parse(row Row, field, cell string) (float64, error) {
	if integer, ok := parseDigits(cell); ok {
		p.marks.hasInteger = p.marks.hasInteger || integer != 0
		return float64(integer), nil
	}
	value, ok := parseDecimal(cell)
	switch {
	case !ok && groupedNumber.MatchString(cell):
		return 0, p.table.Errorf(row, "%s: found %.40q, expected a number without thousands separators", field, cell)
	case !ok:
		return 0, p.table.Errorf(row, "%s: found %.40q, expected a number", field, cell)
	}
	switch mark := p.marks.observeNumber(cell); {
	case mark == "." && p.pointError == nil:
		p.pointError = p.newAmbiguityError(row, field, cell, mark)
	case mark == "," && p.commaError == nil:
		p.commaError = p.newAmbiguityError(row, field, cell, mark)
	}
	return value, nil
}

func (p *NumberParser) newAmbiguityError(row Row, field, cell, mark string) error {
	return p.table.Errorf(row, "%s: found %q, where %q may mark thousands or decimals; write %s or %s0",
		field, cell, mark, strings.Replace(cell, mark, "", 1), cell)
}

// CheckDecimalMarks returns an error if a parsed number may have a thousands separator.
func (p *NumberParser) CheckDecimalMarks() error {
	if p.commaError != nil && !p.marks.hasComma {
		return p.commaError
	}
	isPointDecimal := p.table.IsStoredCopy || p.table.options.IsVersion1 && p.marks.separator != '\t'
	if p.marks.excludesDecimalPoint() || p.marks.suggestsThousandsPoint() && !isPointDecimal {
		return p.pointError
	}
	return nil
}

// decimalMarks is the evidence of how a file writes numbers. An ambiguous number
// has one to three digits, a point or a comma, and three digits.
type decimalMarks struct {
	separator        byte // between cells
	hasPoint         bool // some unambiguous number has a decimal point
	hasUnparsedPoint bool // likewise, but possibly in a column that is not read
	hasComma         bool // some unambiguous number has a decimal comma
	hasInteger       bool // some number other than 0 has only digits
	hasRound         bool // some ambiguous number ends in 0
	hasUnround       bool // some ambiguous number ends in another digit
}

// excludesDecimalPoint reports whether the file is from a locale with decimal commas.
func (m *decimalMarks) excludesDecimalPoint() bool {
	return m.hasComma || m.separator == ';' && !m.hasPoint && !m.hasUnparsedPoint
}

// suggestsThousandsPoint reports whether a thousands separator explains the
// ambiguous numbers at least as well as a decimal point. A program writes either a
// fixed number of decimals or no trailing zeros, so 86.400 and 300 do not come from
// one format. Tabs come from spreadsheets of any locale, so less evidence suffices.
func (m *decimalMarks) suggestsThousandsPoint() bool {
	return !m.hasPoint && (m.hasInteger && m.hasRound || m.separator == '\t' && !m.hasUnparsedPoint && (m.hasInteger || !m.hasUnround))
}

// observeCell records the evidence in any cell.
func (m *decimalMarks) observeCell(cell string) {
	if integer, ok := parseDigits(cell); ok {
		m.hasInteger = m.hasInteger || integer != 0
	} else if (!m.hasPoint || strings.Contains(cell, ",")) && IsNumber(cell) {
		m.observeNumber(cell)
	}
}

// observeNumber records the evidence in a valid number, and returns its ambiguous mark or "".
func (m *decimalMarks) observeNumber(number string) string {
	mark := findAmbiguousMark(number)
	switch {
	case mark == "":
		m.hasPoint = m.hasPoint || strings.Contains(number, ".")
		m.hasComma = m.hasComma || strings.Contains(number, ",")
	case strings.HasSuffix(number, "0"):
		m.hasRound = true
	default:
		m.hasUnround = true
	}
	return mark
}

// findAmbiguousMark returns the point or comma of number if it may separate thousands, or "".
func findAmbiguousMark(number string) string {
	number = strings.TrimLeft(number, "+-")
	index := len(number) - len(".000")
	if index < 1 || index > 3 || number[0] == '0' || number[index] != '.' && number[index] != ',' || strings.ContainsAny(number[index:], "eE") {
		return ""
	}
	return number[index : index+1]
}

// ReplaceDecimalComma replaces the decimal comma of a number with a point. It
// returns other text unchanged, including the ambiguous "1,500".
func ReplaceDecimalComma(number string) string {
	if IsNumber(number) && findAmbiguousMark(number) == "" {
		return strings.Replace(number, ",", ".", 1)
	}
	return number
}

// NormalizeInteger returns the digits of a small integer that a program wrote as a
// float, such as 1.0 or 1E+00. It returns any other cell unchanged.
func NormalizeInteger(cell string) string {
	if !strings.ContainsAny(cell, ".,+") || findAmbiguousMark(cell) != "" {
		return cell
	}
	if value, ok := parseDecimal(cell); ok && value == float64(int32(value)) {
		return strconv.Itoa(int(value))
	}
	return cell
}

// IsNumber reports whether cell is a finite decimal number, with a point or a comma.
func IsNumber(cell string) bool {
	_, ok := parseDecimal(cell)
	return ok
}

func parseDecimal(cell string) (float64, bool) {
	// ParseFloat also accepts NaN, Inf, hexadecimal and underscores.
	for _, c := range []byte(cell) {
		if c > '9' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return value, err == nil
}

// parseDigits parses 1 to 18 decimal digits. Unlike strconv, it does not allocate on failure.
func parseDigits(text string) (value int64, ok bool) {
	for _, c := range []byte(text) {
		if !isDigit(c) {
			return 0, false
		}
		value = 10*value + int64(c-'0')
	}
	return value, text != "" && len(text) <= 18
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
