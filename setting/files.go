package setting

import (
	"path/filepath"

	"github.com/dhtsim/dhtsim/internal/table"
)

// Files is like [Section.File] for data in several files. The key names a file or a
// directory, and find returns the paths of its files, at least one. Their copies are
// stored in one directory and the stored scenario names the last, from which find must
// locate the others. parse receives the files with their paths as names.
func (s *Section) Files[T any](key, help string, find func(path string) ([]string, error), parse func([]Input) (T, error)) T {
	var zero T
	path, ok := s.readPath(key, "the path of a file or a directory", help)
	if !ok {
		return zero
	}
	paths, err := find(path)
	var inputs []Input
	var file parsedFile
	for i := 0; err == nil && i < len(paths); i++ {
		// The cache entry of the last file holds the result of parse.
		file, err = s.decoder.cache.loadFile(fileKey{paths[i], joinPath(s.path, key), path}, table.MaxBytes, func(data []byte) (any, error) {
			if i < len(paths)-1 {
				return nil, nil
			}
			return parse(append(inputs, Input{paths[i], data}))
		})
		inputs = append(inputs, Input{paths[i], file.data})
	}
	if err != nil {
		s.Errorf(key, "%w", err)
		return zero
	}
	for _, in := range inputs {
		s.recordValue(key, &node{kind: scalarNode, text: quoteScalar(s.decoder.addInput(filepath.Base(in.Name), in.Data))})
	}
	return file.parsed.(T)
}
