//go:build !amd64 || purego

package kernel

// Vectorized reports whether the kernels use their assembly versions.
const Vectorized = false

// Find returns the index of id in ids, or -1. See kernel_amd64.go for the contracts of the kernels.
func Find(ids *Window, count, sortedCount int, id ID) int {
	return findPortable(ids, count, sortedCount, id)
}

// CopyClosest fills out with the IDs in sorted that are closest to target.
func CopyClosest(out, sorted *Window, count, length int, target ID) {
	copyClosestPortable(out, sorted, count, length, target)
}

// AppendMissing appends each id^mask that set lacks, and returns the new length.
func AppendMissing(set, ids []ID, mask ID) (length int) { return appendMissingPortable(set, ids, mask) }

// FindMin returns the index of the smallest of ids.
func FindMin(ids []ID) int { return findMinPortable(ids) }

// CountLess counts the IDs that are less than bound and have a flag in mask.
func CountLess(ids []ID, flags []uint8, mask uint8, bound ID) (count int) {
	return countLessPortable(ids, flags, mask, bound)
}

// Sort sorts distinct IDs.
func Sort(ids []ID) { sortPortable(ids) }
