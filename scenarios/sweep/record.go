package sweep

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/dhtsim/dhtsim/dht/world"
)

// A record is the stored result of a run. Its file is the gob encoding, which is several times
// faster than JSON, followed by its CRC-32. The field names are part of the format.
type record struct {
	Fingerprint string
	Results     []resultValue
	Seconds     []float64
	Series      []column
	Quantiles   []column // of each histogram; absent in records of model 1
}

type resultValue struct {
	Metric string
	Value  float64
}

type column struct {
	Metric string
	Values []float64 // in a series, one per element of record.Seconds; NaN for "no value"
}

func newRecord(result world.Result) *record {
	r := &record{Fingerprint: result.Fingerprint.String()}
	for _, m := range result.Metrics {
		if !math.IsInf(m.Value, 0) { // as in result.json
			r.Results = append(r.Results, resultValue{m.Name, m.Value})
		}
	}
	for _, at := range result.Series.Times {
		r.Seconds = append(r.Seconds, at.Seconds())
	}
	for _, c := range result.Series.Columns {
		r.Series = append(r.Series, column{c.Name, c.Values})
	}
	for _, q := range result.Quantiles {
		r.Quantiles = append(r.Quantiles, column{q.Name, q.Values})
	}
	return r
}

func (r *record) getResults() map[string]float64 {
	results := make(map[string]float64, len(r.Results))
	for _, m := range r.Results {
		results[m.Metric] = m.Value
	}
	return results
}

func formatRecordName(digest string, seed int) string { return fmt.Sprintf("%s-%d", digest, seed) }

// save overwrites the file in place, without truncating it first. A process that executes the
// same run writes the same bytes, so a valid file stays valid. It does not sync: a record that
// a crash corrupts fails its checksum, and the run is repeated.
func (r *record) save(dir, name string) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r); err != nil {
		return err
	}
	encoded := binary.BigEndian.AppendUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes()))
	file, err := os.OpenFile(filepath.Join(dir, runsDir, name), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	size, err := file.WriteAt(encoded, 0)
	if err == nil {
		err = file.Truncate(int64(size))
	}
	return errors.Join(err, file.Close())
}

// loadRecord returns nil if the file is missing or its checksum is invalid.
func loadRecord(dir, name string) (*record, error) {
	path := filepath.Join(dir, runsDir, name)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, nil
	}
	r := new(record)
	if err := gob.NewDecoder(bytes.NewReader(data[:end])).Decode(r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}
