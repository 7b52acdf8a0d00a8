package file

import "io"

// An externalError wraps an I/O or network error that passes through age, to
// distinguish it from age's own errors about the file's contents.
type externalError struct{ error }

// wrapExternal wraps err, unless it is nil or io.EOF.
func wrapExternal(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // readers must return io.EOF itself
		return err
	}
	return externalError{err}
}

// These types wrap the errors of the underlying reader or writer in externalError.
type (
	externalReader   struct{ reader io.Reader }
	externalReaderAt struct{ reader io.ReaderAt }
	externalWriter   struct{ writer io.Writer }
)

func (e externalReader) Read(p []byte) (int, error) {
	n, err := e.reader.Read(p)
	return n, wrapExternal(err)
}

func (e externalReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := e.reader.ReadAt(p, offset)
	return n, wrapExternal(err)
}

func (e externalWriter) Write(p []byte) (int, error) {
	n, err := e.writer.Write(p)
	return n, wrapExternal(err)
}
