package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// isStoredCopy reports whether path is in the inputs directory of a run directory.
func isStoredCopy(path string) bool {
	directory := filepath.Dir(path)
	if filepath.Base(directory) != "inputs" {
		return false
	}
	_, err := os.Stat(filepath.Join(directory, "..", "result.json"))
	return err == nil
}

// ReadText reads and decodes a file that dhtsim wrote, which an editor may have re-encoded.
func ReadText(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := DecodeText(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadJSON decodes the result of [ReadText] into value. Its errors name the line.
func ReadJSON[T any](path string, value *T) error {
	text, err := ReadText(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), value); err != nil {
		var offset int64
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = syntax.Offset
		} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset = mismatch.Offset
		}
		return fmt.Errorf("%s:%d: %w", path, FindLineNumber(text, offset), err)
	}
	return nil
}

// FindLineNumber returns the 1-based number of the line that contains a byte offset of text.
func FindLineNumber(text string, offset int64) int {
	return 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
}
