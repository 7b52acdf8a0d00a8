package setting

import (
	"fmt"
	"math/big"
	"strings"
	"time"
)

// A notation is the syntax in which a quantity is written.
type notation uint8

const (
	asNumber notation = iota
	asPercentage
	asDuration
)

// A quantity is an exact number, percentage or duration.
type quantity struct {
	value    *big.Rat // as written: 5 for 5%; a duration in nanoseconds
	notation notation
}

func parseQuantity(text string) (quantity, bool) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if value, ok := parseDecimal(strings.TrimSpace(digits)); ok && percent {
		return quantity{value, asPercentage}, true
	} else if ok {
		return quantity{value, asNumber}, true
	}
	d, ok := ParseDuration(strings.TrimSpace(text))
	return quantity{big.NewRat(int64(d), 1), asDuration}, ok
}

// String formats q in the shortest form of its notation.
func (q quantity) String() string {
	if q.notation == asDuration {
		return FormatDuration(time.Duration(q.value.Num().Int64()))
	}
	digits, _ := q.value.FloatPrec()
	if q.notation == asPercentage {
		return q.value.FloatString(digits) + "%"
	}
	return q.value.FloatString(digits)
}

// formatCanonical returns the same text for equal quantities, such as 0.1 and 10%.
func (q quantity) formatCanonical() string {
	if q.notation == asPercentage {
		q = quantity{new(big.Rat).Quo(q.value, big.NewRat(100, 1)), asNumber}
	}
	return q.String()
}

// ParseQuantity parses a number, a percentage as a fraction, or a duration in hours. unit
// is "", "ratio" or "hours" respectively.
func ParseQuantity(text string) (value float64, unit string, ok bool) {
	q, ok := parseQuantity(text)
	divisor := [...]int64{asNumber: 1, asPercentage: 100, asDuration: int64(time.Hour)}[q.notation]
	value, _ = q.value.Quo(q.value, big.NewRat(divisor, 1)).Float64()
	return value, [...]string{asPercentage: "ratio", asDuration: "hours"}[q.notation], ok
}

// isRange reports whether n starts with FROM:TO.
func isRange(n *node) bool {
	parts := strings.SplitN(n.text, ":", 3)
	if n.kind != scalarNode || len(parts) < 2 {
		return false
	}
	_, from := parseQuantity(parts[0])
	_, to := parseQuantity(parts[1])
	return from && to
}

// expandRange returns FROM, FROM+STEP and so on up to TO, or an error if that is more than
// maxCount values.
func expandRange(n *node, maxCount int) ([]*node, error) {
	from, to, step, err := parseRange(n)
	if err != nil {
		return nil, err
	}
	span := new(big.Rat).Sub(to.value, from.value)
	if step.value.Sign() == 0 || span.Sign()*step.value.Sign() < 0 {
		return nil, fmt.Errorf("the range %v does not lead from %v to %v in steps of %v; a range is FROM:TO:STEP", n, from, to, step)
	}
	span.Quo(span, step.value)
	if span.Sign() > 0 && span.Cmp(big.NewRat(1, 1)) < 0 {
		return nil, fmt.Errorf("the first step of the range %v goes past its end; a range is FROM:TO:STEP", n)
	}
	if span.Cmp(big.NewRat(int64(maxCount), 1)) >= 0 {
		return nil, fmt.Errorf("the range %v takes the sweep past the limit of %d points", n, MaxPoints)
	}
	values := make([]*node, new(big.Int).Quo(span.Num(), span.Denom()).Int64()+1)
	for i := range values {
		values[i] = &node{kind: scalarNode, text: from.String(), position: n.position}
		from.value.Add(from.value, step.value)
	}
	return values, nil
}

// parseRange returns the three parts of a range in one notation. A bare 0 takes any
// notation.
func parseRange(n *node) (from, to, step quantity, err error) {
	parts := strings.Split(n.text, ":")
	var q [3]quantity
	common := asNumber
	for i := range q {
		ok := len(parts) == len(q)
		if ok {
			q[i], ok = parseQuantity(parts[i])
		}
		if !ok {
			return from, to, step, fmt.Errorf("found %v, expected a range FROM:TO:STEP such as 0:0.3:0.1, 0%%:30%%:10%% or 1h:8h:30m", n)
		}
		common = max(common, q[i].notation)
	}
	for i := range q {
		if q[i].notation != common && q[i].value.Sign() != 0 {
			return from, to, step, fmt.Errorf("the range %v mixes units; write all three parts as numbers, as percentages or as durations", n)
		}
		q[i].notation = common
	}
	return q[0], q[1], q[2], nil
}
