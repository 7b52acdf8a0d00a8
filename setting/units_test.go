package setting

import "testing"

// readQuantity returns what read gives for the key x with the given text, or -1 if it is refused.
func readQuantity(t *testing.T, text string, read func(*Section) int64) (quantity int64) {
	document, err := Parse("s.yaml", []byte("x: "+text))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := document.Resolve(func(s *Section) { quantity = read(s) }); err != nil {
		return -1
	}
	return quantity
}

func TestBitRate_ReadsCommonSpellings(t *testing.T) {
	read := func(s *Section) int64 { return s.BitRate("x", 0, "") }
	for expected, texts := range map[int64][]string{
		10_000_000: {"10Mbit", "10 Mbit/s", "10mbit", "10MBit", "10Mbps", "10 mbps", "10Mb/s", "10M", "1.25MB/s", "1,25 MBps", "1e7", "10_000kbit", "0.01Gbit"},
		8 << 20:    {"1MiB/s", "1024 KiB/s", "8Mibit"},
		0:          {"unlimited", "Unlimited"},
		-1:         {"10", "0", "-1Mbit", "10MBPS", "fast", "11Tbit", "1e999Gbit", "10ms", "1,000kbit"},
	} {
		for _, text := range texts {
			if actual := readQuantity(t, text, read); actual != expected {
				t.Errorf("%s: read %d, expected %d", text, actual, expected)
			}
		}
		if expected >= 0 && readQuantity(t, formatBitRate(expected), read) != expected {
			t.Errorf("%d is stored as %s, which reads as another rate", expected, formatBitRate(expected))
		}
	}
}

func TestByteCount_ReadsCommonSpellings(t *testing.T) {
	for text, expected := range map[string]int64{
		"512": 512, "512B": 512, "512 bytes": 512, "1e3": 1000, "4kB": 4000, "4 KB": 4000, "0.5KiB": 512, "1MiB": 1 << 20,
		"2MiB": -1, "0": -1, "1.000": -1, "1.5B": -1, "1Mbit": -1,
	} {
		if actual := readQuantity(t, text, func(s *Section) int64 { return int64(s.ByteCount("x", 1, 1, 1<<20, "")) }); actual != expected {
			t.Errorf("%s: read %d, expected %d", text, actual, expected)
		}
	}
}
