package setting

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

const (
	minBitRate = 1e3
	maxBitRate = 1e13

	quantitySyntax = `^(` + decimalSyntax + `) ?([kKmMgGtT]i?)?`
)

var (
	// As usual, b is a bit and B is a byte. "MBPS" could be either, and does not match.
	bitRatePattern   = regexp.MustCompile(quantitySyntax + `(|[bB]its?|BITS?|b|B|[bB]ytes?)(ps|/s|/sec)?$`)
	byteCountPattern = regexp.MustCompile(quantitySyntax + `(|B|[bB]ytes?)$`)
)

// BitRate reads a rate such as 10Mbit, 10 Mbps or 1.25MB/s, in bits per second. It
// returns 0 for "unlimited".
func (s *Section) BitRate(key string, defaultValue int64, help string) int64 {
	declaration := Key{Type: TypeOther, Pattern: bitRatePattern.String() + "|^unlimited$", Help: help,
		Allowed: "a rate from 1kbit to 10Tbit per second, such as 10Mbit, 10Mbps or 1.25MB/s, or unlimited"}
	return s.readScalar(key, defaultValue, declaration, func(text string) (int64, bool) {
		if strings.EqualFold(text, "unlimited") {
			return 0, true
		}
		quantity, unit, ok := parsePrefixedNumber(bitRatePattern, text)
		if unit == "B" || strings.HasPrefix(strings.ToLower(unit), "byte") {
			quantity *= 8
		}
		return int64(quantity), ok && minBitRate <= quantity && quantity <= maxBitRate
	}, formatBitRate)
}

func formatBitRate(bitsPerSecond int64) string {
	if bitsPerSecond == 0 {
		return "unlimited"
	}
	prefixes := []string{"", "k", "M", "G", "T"}
	for bitsPerSecond%1000 == 0 && len(prefixes) > 1 {
		bitsPerSecond /= 1000
		prefixes = prefixes[1:]
	}
	return fmt.Sprintf("%d%sbit", bitsPerSecond, prefixes[0])
}

// ByteCount reads a size such as 512, 4kB or 1MiB, from minValue to maxValue bytes.
func (s *Section) ByteCount(key string, defaultValue, minValue, maxValue int, help string) int {
	declaration := Key{Type: TypeInt, Min: float64(minValue), Max: float64(maxValue), Pattern: byteCountPattern.String(), Help: help,
		Allowed: fmt.Sprintf("a size from %d to %d bytes, such as 512, 4kB or 64KiB", minValue, maxValue)}
	return s.readScalar(key, defaultValue, declaration, func(text string) (int, bool) {
		quantity, _, ok := parsePrefixedNumber(byteCountPattern, text)
		if decimalPattern.MatchString(text) {
			_, ok = parseCount(text) // refuses 1.000
		}
		return int(quantity), ok && float64(minValue) <= quantity && quantity <= float64(maxValue) && quantity == float64(int(quantity))
	}, strconv.Itoa)
}

// parsePrefixedNumber returns a number times its decimal or binary prefix, and its unit.
// pattern is quantitySyntax followed by a group for the unit.
func parsePrefixedNumber(pattern *regexp.Regexp, text string) (quantity float64, unit string, ok bool) {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0, "", false
	}
	exact, ok := parseDecimal(match[1])
	if !ok {
		return 0, "", false
	}
	prefixGroup := 2 + decimalPattern.NumSubexp()
	if prefix := strings.ToLower(match[prefixGroup]); prefix != "" {
		base := big.NewRat(1000, 1)
		if strings.HasSuffix(prefix, "i") {
			base.SetInt64(1024)
		}
		for range 1 + strings.IndexByte("kmgt", prefix[0]) {
			exact.Mul(exact, base)
		}
	}
	quantity, _ = exact.Float64()
	return quantity, match[prefixGroup+1], true
}
