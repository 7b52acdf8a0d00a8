package network

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// readJSON reads {"FROM": {"TO": RTT}}, which may be the value of a top-level "data"
// key. null is unmeasured. Sites are numbered in sorted order of their keys.
func readJSON(name string, data []byte, parser *entryParser) (*Matrix, error) {
	text, err := table.ReadAllText(name, data)
	if err != nil {
		return nil, err
	}
	entries, err := decodeEntries([]byte(text))
	if err != nil {
		var offset int64
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = syntax.ByteOffset
			err = syntax.Err
		} else if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
			offset = mismatch.ByteOffset
			err = fmt.Errorf(`found an unexpected value at %.80q, expected {"FROM": {"TO": NUMBER}}`, cmp.Or(mismatch.JSONPointer, "/"))
		}
		return nil, fmt.Errorf("%s:%d: %w", name, table.FindLineNumber(text, offset), err)
	}
	var sites siteIndex
	var samples sampleList
	for _, fromName := range slices.Sorted(maps.Keys(entries)) {
		for _, toName := range slices.Sorted(maps.Keys(entries[fromName])) {
			from, fromErr := sites.internName(fromName)
			to, toErr := sites.internName(toName)
			delay, err := parser.convertValue(float64(entries[fromName][toName]))
			if err := errors.Join(fromErr, toErr, err); err != nil {
				return nil, fmt.Errorf("%s: %.40q to %.40q: %w", name, fromName, toName, err)
			}
			samples.addSample(from, to, delay)
		}
	}
	return samples.buildMatrix(sites.count), nil
}

// A jsonEntry is a number, which may be quoted, or 0 for a marker of a missing value.
type jsonEntry float64

func (e *jsonEntry) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if table.IsMissing(text) {
		return nil
	}
	if json.Unmarshal([]byte(text), (*float64)(e)) != nil {
		return errors.New("not a number") // without the offset in text, which is not that in the file
	}
	return nil
}

// decodeEntries unwraps the key "data" if its value is an object of objects. Other
// top-level keys are then metadata.
func decodeEntries(text []byte) (entries map[string]map[string]jsonEntry, err error) {
	var probe struct {
		Data map[string]jsontext.Value `json:"data"`
	}
	isObject := func(value jsontext.Value) bool { return value.Kind() == '{' }
	if json.Unmarshal(text, &probe) != nil || !slices.ContainsFunc(slices.Collect(maps.Values(probe.Data)), isObject) {
		err = json.Unmarshal(text, &entries)
		return entries, err
	}
	var wrapper struct {
		Data map[string]map[string]jsonEntry `json:"data"`
	}
	err = json.Unmarshal(text, &wrapper)
	return wrapper.Data, err
}
