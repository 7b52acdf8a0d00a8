package slurm

import "testing"

func TestFormatRanges_MergesConsecutiveNumbers(t *testing.T) {
	for expected, numbers := range map[string][]int{"4": {4}, "1-3": {1, 2, 3}, "1,3-4,7,9-11": {1, 3, 4, 7, 9, 10, 11}} {
		if actual := formatRanges(numbers); actual != expected {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}
