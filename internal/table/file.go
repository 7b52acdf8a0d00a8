package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadFile reads a file or a pipe of at most limit bytes. Its errors name the path.
func ReadFile(path string, limit int) ([]byte, error) {
	var content bytes.Buffer
	if info, err := os.Stat(path); err == nil {
		if info.Size() > int64(limit) {
			return nil, newSizeError(path, limit)
		}
		content.Grow(int(info.Size()) + bytes.MinRead) // avoids reallocation
	}
	file, err := os.Open(path)
	if err == nil {
		_, err = content.ReadFrom(io.LimitReader(file, int64(limit)+1)) // a pipe has no size
		err = errors.Join(err, file.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause.Err)
	}
	if content.Len() > limit {
		return nil, newSizeError(path, limit)
	}
	return content.Bytes(), err
}

func newSizeError(subject string, limit int) error {
	return fmt.Errorf("%s is larger than the limit of %s", subject, FormatSize(limit))
}

// FormatSize formats a byte count in KiB or MiB, rounded down.
func FormatSize(byteCount int) string {
	if byteCount < 1<<20 {
		return fmt.Sprintf("%d KiB", byteCount>>10)
	}
	return fmt.Sprintf("%d MiB", byteCount>>20)
}
