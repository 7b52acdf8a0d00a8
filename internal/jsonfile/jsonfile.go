// Package jsonfile encodes the JSON of stored files and of --json output.
package jsonfile

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
)

// Encode returns value as indented JSON with a final newline. It uses the options of
// encoding/json v1, such as sorted map keys, which the stored formats depend on.
func Encode[T any](value T) ([]byte, error) {
	data, err := json.Marshal(value, jsonv1.DefaultOptionsV1(), jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// Write writes the result of [Encode] to path. It is not atomic, so path should be
// in a staging directory.
func Write[T any](path string, value T) error {
	data, err := Encode(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
