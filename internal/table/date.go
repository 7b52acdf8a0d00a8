package table

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// dateLayouts are the date formats in which day and month cannot be confused.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2",
	"2-Jan-2006", "2-Jan-06", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006",
	"Mon, 2 Jan 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
}

// The order of day and month in these formats is decided once for the file. A
// day-first date with a two-digit year is omitted, because it may also be year-first.
var (
	dayFirstLayouts   = []string{"2/1/2006", "2-1-2006", "2.1.2006"}
	monthFirstLayouts = []string{"1/2/2006", "1-2-2006", "1.2.2006", "1/2/06"}
	numericDate       = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?$`)
)

var zoneLayouts = []string{"Z07", "Z07:00", "Z0700", "Z07:00:00"}

// A DateParser parses the timestamps of a stream: a date, an optional time of day
// and an optional UTC offset. It caches the date and the offset, which makes it
// several times faster than [time.Parse].
type DateParser struct {
	stream    *Stream
	firstLine int
	columns   []int

	orderLayouts []string         // dayFirstLayouts or monthFirstLayouts, once decided
	days         map[string]int64 // Unix milliseconds of midnight, by date text
	suffixes     map[string]clockSuffix
	hasOffset    bool // some timestamp had a UTC offset
	hasNoOffset  bool // some timestamp with a time of day had none
}

// A clockSuffix is the parsed text after a time of day, such as " PM +01:00".
type clockSuffix struct {
	isAM, isPM bool
	hasOffset  bool
	offset     time.Duration
}

// NewDateParser returns a parser for the timestamps in the given columns, from line
// number firstLine on. It scans those to decide between day-first and month-first.
func (s *Stream) NewDateParser(firstLine int, columns ...int) *DateParser {
	return &DateParser{stream: s, firstLine: firstLine, columns: columns, days: map[string]int64{}, suffixes: map[string]clockSuffix{}}
}

// IsDate reports whether cell starts with a date, which may be ambiguous.
func IsDate(cell string) bool {
	date, _ := splitTimestamp(cell)
	if len(date) < len("1/1/25") || IsNumber(date) {
		return false
	}
	_, ok := parseWithLayouts(dateLayouts, date)
	return ok || numericDate.MatchString(date)
}

// splitTimestamp splits cell before the hour. clock is "" if there is no time of day.
func splitTimestamp(cell string) (date, clock string) {
	start := strings.IndexByte(cell, ':')
	if start < 0 {
		return cell, ""
	}
	for start > 0 && isDigit(cell[start-1]) {
		start--
	}
	end := start
	for end > 0 && (cell[end-1] == ' ' || cell[end-1] == 'T' || cell[end-1] == 't' || cell[end-1] == ',') {
		end--
	}
	return cell[:end], cell[start:]
}

func parseWithLayouts(layouts []string, text string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// Parse returns a cell of row as Unix time, rounded to milliseconds. field names the cell
// in errors. Timestamps without a UTC offset are taken as UTC, and may not be mixed with
// timestamps that have one.
func (p *DateParser) Parse(row Row, field, cell string) (milliseconds int64, err error) {
	date, clock := splitTimestamp(cell)
	day, err := p.parseDate(date)
	var sinceMidnight time.Duration
	if err == nil && clock != "" {
		sinceMidnight, err = p.parseClock(clock)
	}
	if err != nil {
		return 0, p.stream.Errorf(row, "%s: found %.50q, %w", field, cell, err)
	}
	return day + sinceMidnight.Round(time.Millisecond).Milliseconds(), nil
}

var errTimestampSyntax = errors.New("expected a date such as 2025-03-09 23:30:00+01:00")

func (p *DateParser) parseDate(date string) (milliseconds int64, err error) {
	if day, ok := p.days[date]; ok {
		return day, nil
	}
	layouts := dateLayouts
	if numericDate.MatchString(date) {
		if err := p.detectDayOrder(); err != nil {
			return 0, err
		}
		layouts = p.orderLayouts
	}
	day, ok := parseWithLayouts(layouts, date)
	if !ok {
		return 0, fmt.Errorf("%w, with day and month in one order throughout the file", errTimestampSyntax)
	}
	p.days[strings.Clone(date)] = day.UnixMilli()
	return day.UnixMilli(), nil
}

// detectDayOrder sets orderLayouts from the first date that is valid in only one order.
func (p *DateParser) detectDayOrder() error {
	if p.orderLayouts != nil {
		return nil
	}
	seen := map[string]bool{}
	err := p.stream.ScanRows(p.firstLine, func(row Row) error {
		for _, column := range p.columns {
			date, _ := splitTimestamp(row.Cell(column))
			if seen[date] || !numericDate.MatchString(date) {
				continue
			}
			seen[strings.Clone(date)] = true
			_, isDayFirst := parseWithLayouts(append([]string{"2/1/06"}, dayFirstLayouts...), date)
			_, isMonthFirst := parseWithLayouts(monthFirstLayouts, date)
			if isDayFirst != isMonthFirst {
				p.orderLayouts = monthFirstLayouts
				if isDayFirst {
					p.orderLayouts = dayFirstLayouts
				}
				return errStopScan
			}
		}
		return nil
	})
	if errors.Is(err, errStopScan) {
		return nil
	}
	return errors.Join(err, errors.New("which may be day-first or month-first, and no other date decides; write dates as 2025-03-09"))
}

// parseClock returns the time since midnight UTC for h:mm[:ss[.fraction]] and its suffix.
func (p *DateParser) parseClock(clock string) (time.Duration, error) {
	hour, rest, _ := cutDigits(clock)
	hasHour := len(clock)-len(rest) == 1 || len(clock)-len(rest) == 2
	minute, rest, minuteDigits := cutDigits(rest[1:]) // splitTimestamp found the colon
	var second, nanosecond time.Duration
	secondDigits := 2
	if strings.HasPrefix(rest, ":") {
		second, rest, secondDigits = cutDigits(rest[1:])
		if strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ",") {
			nanosecond, rest = cutFraction(rest[1:])
		}
	}
	suffix, ok := p.parseSuffix(rest)
	if suffix.isAM || suffix.isPM {
		ok = ok && hour >= 1 && hour <= 12
		hour %= 12
	}
	if suffix.isPM {
		hour += 12
	}
	// RFC 3339 allows second 60.
	if !ok || !hasHour || hour > 23 || minuteDigits != 2 || minute > 59 || secondDigits != 2 || second > 60 {
		return 0, errTimestampSyntax
	}
	p.hasOffset = p.hasOffset || suffix.hasOffset
	p.hasNoOffset = p.hasNoOffset || !suffix.hasOffset
	if p.hasOffset && p.hasNoOffset {
		return 0, errors.New("expected a UTC offset on all timestamps or on none")
	}
	return hour*time.Hour + minute*time.Minute + second*time.Second + nanosecond - suffix.offset, nil
}

// cutDigits splits the leading digits off text, and returns their value and count.
func cutDigits(text string) (value time.Duration, rest string, digitCount int) {
	for digitCount < len(text) && isDigit(text[digitCount]) {
		value = 10*value + time.Duration(text[digitCount]-'0')
		digitCount++
	}
	return value, text[digitCount:], digitCount
}

// cutFraction splits the leading digits off text, as the decimals of a second.
func cutFraction(text string) (fraction time.Duration, rest string) {
	for scale := time.Second / 10; text != "" && isDigit(text[0]); scale /= 10 {
		fraction += scale * time.Duration(text[0]-'0')
		text = text[1:]
	}
	return fraction, text
}

// parseSuffix accepts no zone abbreviation but UTC and GMT, because the others are not unique.
func (p *DateParser) parseSuffix(text string) (clockSuffix, bool) {
	suffix, ok := p.suffixes[text]
	if ok {
		return suffix, true
	}
	zone := strings.ToUpper(strings.Join(strings.Fields(text), ""))
	zone, suffix.isAM = strings.CutPrefix(zone, "AM")
	if !suffix.isAM {
		zone, suffix.isPM = strings.CutPrefix(zone, "PM")
	}
	if suffix.hasOffset = zone != ""; suffix.hasOffset && zone != "UTC" && zone != "GMT" {
		parsed, ok := parseWithLayouts(zoneLayouts, strings.TrimSuffix(zone, "UTC"))
		if !ok {
			return suffix, false
		}
		_, seconds := parsed.Zone()
		suffix.offset = time.Duration(seconds) * time.Second
	}
	p.suffixes[strings.Clone(text)] = suffix
	return suffix, true
}
