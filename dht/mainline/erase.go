package mainline

import "runtime"

// scrubbedStackBytes exceeds the stack that verifying and storing an item needs.
const scrubbedStackBytes = 10 << 10

// callAndScrubStack calls f, and then overwrites the stack that f used. Hash
// functions leave their input there. The runtime/secret package does this too, but
// needs a GOEXPERIMENT.
//
// The runtime does not clear a stack that it replaces, so the stack must not be
// resized during f. The first zeroStack grows it in advance, and padding keeps more
// than a quarter of it in use, which prevents shrinking.
//
//go:noinline
func callAndScrubStack(f func()) {
	var padding [scrubbedStackBytes]byte
	zeroStack()
	f()
	zeroStack()
	runtime.KeepAlive(&padding)
}

//go:noinline
func zeroStack() {
	var zeros [scrubbedStackBytes]byte
	runtime.KeepAlive(&zeros)
}

// concatBytewise is slices.Concat without vector instructions. Those leave the data in
// registers, which the kernel saves to the signal stack at the next signal.
func concatBytewise(parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	result := make([]byte, 0, size)
	for _, part := range parts {
		for i := range part { //nolint:staticcheck // append(result, part...) uses vector instructions
			result = append(result, part[i])
		}
	}
	return result
}
