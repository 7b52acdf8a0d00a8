// Package stored holds the parts of the file format that run directories and sweep
// directories share.
package stored

import (
	"fmt"

	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/scenarios"
)

const formatVersion = 1

// A Header is the first keys of result.json, sweep.json and origin.json.
type Header struct {
	Version        int    `json:"version"` // of the file format
	Model          int    `json:"model"`   // 1 if the key is absent
	ProgramVersion string `json:"dhtsim"`
}

// NewHeader returns the header that this program writes.
func NewHeader() Header {
	return Header{Version: formatVersion, Model: scenarios.ModelVersion, ProgramVersion: scenarios.GetProgramVersion()}
}

// CheckModel returns a [scenarios.ModelError] for the directory path, unless h has
// the current model version.
func (h Header) CheckModel(path string) error {
	if h.Model == scenarios.ModelVersion {
		return nil
	}
	return &scenarios.ModelError{Path: path, Model: h.Model, ProgramVersion: h.ProgramVersion}
}

// ReadHeader decodes and validates the header of the JSON file at path.
func ReadHeader(path string, header *Header) error {
	header.Model = 1
	switch err := table.ReadJSON(path, header); {
	case err != nil:
		return err
	case header.Version != formatVersion:
		return fmt.Errorf("%s: version: found %d, but this dhtsim reads only version %d", path, header.Version, formatVersion)
	case header.Model < 1:
		return fmt.Errorf("%s: model: found %d, expected at least 1", path, header.Model)
	}
	return nil
}

// ReadJSON decodes the file at path into value, which embeds header. It validates the
// header first, because the other keys of an unknown format version may not decode.
func ReadJSON[T any](path string, header *Header, value *T) error {
	if err := ReadHeader(path, header); err != nil {
		return err
	}
	return table.ReadJSON(path, value)
}
