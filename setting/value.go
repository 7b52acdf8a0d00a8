package setting

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// readScalar reads a scalar key. parse reports whether the text is valid.
// declaration.Allowed is needed only if the section has the key; the common types skip
// formatting it otherwise, since a sweep reads every key for each run.
func (s *Section) readScalar[T any](key string, defaultValue T, declaration Key, parse func(string) (T, bool), format func(T) string) T {
	if s.decoder.describing {
		// A default outside the range marks a key that has no default.
		if _, ok := parse(format(defaultValue)); ok {
			declaration.Default = format(defaultValue)
		}
	}
	result := defaultValue
	if given := s.declareKey(key, declaration); given != nil {
		if parsed, ok := parseScalar(given, parse); ok {
			result = parsed
			if format(parsed) == format(defaultValue) {
				s.defaultKeys = append(s.defaultKeys, key)
			}
		} else {
			s.Errorf(key, "found %v, expected %s", given, describeExpected(declaration, given.text))
		}
	}
	s.recordValue(key, &node{kind: scalarNode, text: format(result)})
	return result
}

var commaNumberPattern = regexp.MustCompile(`\d+,\d+`)

// parseScalar also accepts a decimal comma and a trailing separator, but only in a file.
// In a flag, 0,1 may be a list.
func parseScalar[T any](given *node, parse func(string) (T, bool)) (T, bool) {
	parsed, ok := parse(given.text)
	if !ok && given.position.line > 0 {
		parsed, ok = parse(commaNumberPattern.ReplaceAllStringFunc(strings.TrimRight(given.text, ",;"), table.ReplaceDecimalComma))
	}
	return parsed, ok && (given.kind == scalarNode || given.kind == emptyNode)
}

// describeExpected returns the values that k allows, with a hint derived from the found
// text.
func describeExpected(k Key, found string) string {
	if k.Pattern != "" && commaNumberPattern.MatchString(found) {
		return k.Allowed + "; write one value, with a decimal point and no thousands separators"
	}
	return k.Allowed + SuggestName(found, k.Options)
}

// Count reads an integer from minValue to maxValue.
func (s *Section) Count(key string, defaultValue, minValue, maxValue int, help string) int {
	declaration := Key{Type: TypeInt, Min: float64(minValue), Max: float64(maxValue), Pattern: decimalPattern.String(), Help: help}
	if minValue == maxValue {
		declaration.Allowed = strconv.Itoa(minValue)
	} else if s.Has(key) {
		declaration.Allowed = fmt.Sprintf("an integer from %d to %d", minValue, maxValue)
	}
	return s.readScalar(key, defaultValue, declaration, func(text string) (int, bool) {
		count, ok := parseCount(text)
		return count, ok && minValue <= count && count <= maxValue
	}, strconv.Itoa)
}

// CountOf reads an integer from 1 to total, or a percentage of total, which it rounds up.
// A default above total is an error, and gives total.
func (s *Section) CountOf(key string, defaultValue, total int, help string) int {
	declaration := Key{Type: TypeInt, Min: 1, Max: float64(total), Pattern: percentagePattern, Help: help,
		Allowed: fmt.Sprintf("an integer from 1 to %d, or a percentage of that", total)}
	count := s.readScalar(key, defaultValue, declaration, func(text string) (int, bool) {
		count, ok := parseCount(text)
		if fraction, isFraction := parseFraction(text); isFraction && strings.HasSuffix(text, "%") {
			product := fraction.Mul(fraction, big.NewRat(int64(-total), 1))
			ok = true
			count = -int(new(big.Int).Div(product.Num(), product.Denom()).Int64()) // Div rounds down
		}
		return count, ok && 1 <= count && count <= total
	}, strconv.Itoa)
	if count > total {
		s.Errorf(key, "the default, %d, is more than %d; give %s", defaultValue, total, declaration.Allowed)
	}
	return min(count, total)
}

// Fraction reads a number from 0 to 1, written as 0.05 or 5%.
func (s *Section) Fraction(key string, defaultValue float64, help string) float64 {
	declaration := Key{Type: TypeNumber, Max: 1, Pattern: percentagePattern, Allowed: "a fraction from 0 to 1, or from 0% to 100%", Help: help}
	return s.readScalar(key, defaultValue, declaration, func(text string) (float64, bool) {
		exact, ok := parseFraction(text)
		if !ok {
			return 0, false
		}
		fraction, _ := exact.Float64()
		return fraction, true
	}, formatNumber)
}

// Number reads a finite number from minValue to maxValue. The bounds may be infinite.
func (s *Section) Number(key string, defaultValue, minValue, maxValue float64, help string) float64 {
	declaration := Key{Type: TypeNumber, Min: minValue, Max: maxValue, Pattern: decimalPattern.String(), Allowed: "a number", Help: help}
	if !math.IsInf(minValue, 0) {
		declaration.Allowed += " from " + formatNumber(minValue)
	}
	if !math.IsInf(maxValue, 0) {
		declaration.Allowed += " up to " + formatNumber(maxValue)
	}
	return s.readScalar(key, defaultValue, declaration, func(text string) (float64, bool) {
		exact, ok := parseDecimal(text)
		if !ok {
			return 0, false
		}
		number, _ := exact.Float64()
		return number, minValue <= number && number <= maxValue && !math.IsInf(number, 0)
	}, formatNumber)
}

// Bool reads true or false.
func (s *Section) Bool(key string, defaultValue bool, help string) bool {
	declaration := Key{Type: TypeBool, Allowed: "true or false", Help: help}
	return s.readScalar(key, defaultValue, declaration, func(text string) (bool, bool) {
		isTrue := strings.EqualFold(text, "true")
		return isTrue, isTrue || strings.EqualFold(text, "false")
	}, strconv.FormatBool)
}

// Enum reads one of options. Which other keys are read may depend on the result.
func (s *Section) Enum(key, defaultValue string, options []string, help string) string {
	s.enums = append(s.enums, enumKey{key, options})
	declaration := Key{Type: TypeString, Allowed: "one of " + strings.Join(options, ", "), Options: options, Help: help}
	return s.readScalar(key, defaultValue, declaration, func(text string) (string, bool) {
		i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, text) })
		if i < 0 {
			return "", false
		}
		return options[i], true
	}, quoteScalar)
}

// Str reads any string.
func (s *Section) Str(key, defaultValue, help string) string {
	declaration := Key{Type: TypeString, Allowed: "text", Help: help}
	return s.readScalar(key, defaultValue, declaration, func(text string) (string, bool) { return text, true }, quoteScalar)
}

// Strings reads a list of strings, or one string as a list of one. An absent list is empty.
func (s *Section) Strings(key, help string) []string {
	given := s.declareKey(key, Key{Default: "[]", Allowed: "a list of names", Help: help})
	resolved := &node{kind: listNode}
	s.recordValue(key, resolved)
	if given == nil {
		return nil
	}
	items := given.children
	if given.kind != listNode {
		items = []*node{given}
	}
	var texts []string
	for _, item := range items {
		if item.kind != scalarNode {
			s.Errorf(key, "found %v, expected a list of names such as [A, B]", item)
			return nil
		}
		texts = append(texts, item.text)
		resolved.children = append(resolved.children, &node{kind: scalarNode, text: quoteScalar(item.text)})
	}
	return texts
}

const (
	// The bound on the exponent keeps exact arithmetic cheap.
	decimalSyntax     = `[-+]?(\d+(_\d{3})*(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?`
	percentagePattern = `^` + decimalSyntax + `( ?%)?$`
)

var decimalPattern = regexp.MustCompile(`^` + decimalSyntax + `$`)

// parseDecimal is exact, so that 7% and 0.07 are the same number.
func parseDecimal(text string) (*big.Rat, bool) {
	if len(text) > 100 || !decimalPattern.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(strings.ReplaceAll(text, "_", ""))
}

// parseCount accepts 1000, 1_000 and 1e3, but not 1.000, which could be 1 or 1000.
func parseCount(text string) (int, bool) {
	if count, err := strconv.Atoi(text); err == nil {
		return count, true
	}
	exact, ok := parseDecimal(text)
	if !ok || !exact.IsInt() || strings.Contains(text, ".") && !strings.ContainsAny(text, "eE") {
		return 0, false
	}
	count, err := strconv.Atoi(exact.RatString())
	return count, err == nil
}

func parseFraction(text string) (*big.Rat, bool) {
	text, percent := strings.CutSuffix(text, "%")
	fraction, ok := parseDecimal(strings.TrimSpace(text))
	if !ok {
		return nil, false
	}
	if percent {
		fraction.Quo(fraction, big.NewRat(100, 1))
	}
	return fraction, fraction.Sign() >= 0 && fraction.Cmp(big.NewRat(1, 1)) <= 0
}

func formatNumber(number float64) string {
	if magnitude := math.Abs(number); magnitude < 1e-9 || magnitude > 1e18 {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
