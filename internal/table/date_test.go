package table

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// parseDates parses one timestamp a line, and returns the first.
func parseDates(text string) (first time.Time, err error) {
	stream, err := Options{}.Open("f", []byte("x;"+strings.ReplaceAll(text, "\n", "\nx;")))
	if err != nil {
		return first, err
	}
	parser := stream.NewDateParser(1, 1)
	for index, row := range stream.Rows {
		parsed, err := parser.Parse(row, "time", row.Cell(1))
		if err != nil {
			return first, err
		}
		if index == 0 {
			first = time.UnixMilli(parsed)
		}
	}
	return first, nil
}

func TestDateParser_InvertsTimeFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := rapid.SampledFrom([]string{
			time.RFC3339Nano, time.RFC1123Z, "2006-01-02 15:04:05.999999Z07:00", "2006-01-02t15:04:05 -0700", "1/2/2006 3:04:05 PM -07:00",
		}).Draw(t, "layout")
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarter hours"))
		text := time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "milliseconds")).In(zone).Format(layout)
		expected, err := time.Parse(layout, text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parseDates(text + "\n12/31/2025"); err != nil || !got.Equal(expected) || !IsDate(text) {
			t.Fatalf("%q: got %v, %v", text, got, err)
		}
	})
}

func TestDateParser_AcceptsDatabaseAndSpreadsheetFormats(t *testing.T) {
	expected := time.Date(2025, time.March, 9, 23, 30, 0, 0, time.UTC)
	for _, text := range []string{
		"2025-03-09 23:30:00+00", "2025-03-10 00:30:00+01", "2025-03-09 23:30:00 UTC", "2025-03-09 23:29:59.999871+00", "2025-03-09 23:30:00 +0000 UTC", "2025-03-09 23:30",
		"2025/03/09 23:30:00", "09.03.2025 23:30\n13.03.2025", "03.09.2025 23:30\n03.13.2025", "9-Mar-25 23:30", "Mar 9, 2025, 11:30\u202fpm",
		"09/03/2025 23:30\n13/03/2025 00:00", "3/9/2025 11:30 PM\n3/13/2025 12:00 AM", "3/9/25 23:30\n3/13/25",
	} {
		if got, err := parseDates(text); err != nil || !got.Equal(expected) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestDateParser_RejectsAmbiguousAndInvalidDates(t *testing.T) {
	for text, expected := range map[string]string{
		"09/03/2025 23:30\n10/03/2025 00:30":    `f:1: time: found "09/03/2025 23:30", which may be day-first or month-first`,
		"13/03/2025\n03/14/2025":                `f:2: time: found "03/14/2025", expected a date`,
		"09.03.2025 23:30\n10.03.2025 00:30":    `f:1: time: found "09.03.2025 23:30", which may be day-first or month-first`,
		"13/03/25":                              `f:1: time: found "13/03/25", expected a date`,
		"2025-02-30":                            `f:1: time: found "2025-02-30", expected a date`,
		"2025-03-09 24:00":                      `f:1: time: found "2025-03-09 24:00", expected a date`,
		"2025-03-09 13:00 PM":                   `f:1: time: found "2025-03-09 13:00 PM", expected a date`,
		"2025-03-09 10:00 CST":                  `f:1: time: found "2025-03-09 10:00 CST", expected a date`,
		"2025-03-09 10:00+01\n2025-03-09 11:00": `f:2: time: found "2025-03-09 11:00", expected a UTC offset on all`,
	} {
		_, err := parseDates(text)
		assertErrorPrefix(t, text, err, expected)
	}
}
