package main

import (
	"strconv"
	"strings"
)

func formatHeader(t table) string {
	return "\n" + formatRow(t.name, t.columns) + "|---|" + strings.Repeat("--:|", len(t.columns)) + "\n"
}

func formatRow(name string, cells []string) string {
	return "| " + name + " | " + strings.Join(cells, " | ") + " |\n"
}

// formatNumber rounds value to three significant digits, and uses no exponent.
func formatNumber(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // FormatFloat's output always parses
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
