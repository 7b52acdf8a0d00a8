package sim

import "testing"

func TestStream_MatchesSplitMix64Reference(t *testing.T) {
	stream := Stream{1234567}
	for _, expected := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := stream.Uint64(); got != expected {
			t.Errorf("got %d, expected %d", got, expected)
		}
	}
}

func TestStream_DiffersBySeedPurposeAndHost(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(30) {
		for _, purpose := range []string{"", "a", "ab", "ba"} {
			for host := range 30 {
				stream := NewStream(seed, purpose, host)
				for range 10 {
					seen[stream.Uint64()] = true
				}
			}
		}
	}
	if expected := 30 * 4 * 30 * 10; len(seen) != expected {
		t.Errorf("%d distinct values, expected %d", len(seen), expected)
	}
}
