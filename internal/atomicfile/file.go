// Package atomicfile writes files and directories that appear complete or not at
// all. Data is synced to storage before it gets its final name.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// TemporaryPrefix starts the name of every temporary file and directory.
const TemporaryPrefix = ".dhtsim-"

// IsTemporary reports whether name is the base name of a temporary file or
// directory of this package. A killed process can leave one behind.
func IsTemporary(name string) bool { return strings.HasPrefix(name, TemporaryPrefix) }

func newTemporaryPath(dir string) string { return filepath.Join(dir, TemporaryPrefix+rand.Text()) }

// A File is a temporary file that [File.Commit] publishes at its final path.
//
// On Linux it has no name until then (O_TMPFILE), so even SIGKILL leaves nothing.
// On other systems, and on file systems without O_TMPFILE, it has a hidden name.
type File struct {
	file          *os.File
	path          string
	temporaryPath string // empty while the file has no name
	overwrite     bool
}

// Create starts a new file at path with the permissions mode (before the umask).
// If path exists, now or at the commit, the error matches [fs.ErrExist].
// The caller must defer [File.Discard].
func Create(path string, mode fs.FileMode) (*File, error) {
	_, err := os.Lstat(path)
	if err == nil {
		err = fs.ErrExist
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, wrapError(path, err)
	}
	return openTemporary(path, mode, false)
}

// Replace is like [Create], but the commit overwrites an existing file. It follows
// a symbolic link at path, and uses mode only if there is no file to take it from.
func Replace(path string, mode fs.FileMode) (*File, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return openTemporary(path, mode, true)
	} else if err != nil {
		return nil, wrapError(path, err)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, wrapError(path, err)
	}
	return openTemporary(target, info.Mode().Perm(), true)
}

// WriteFile is the atomic form of [os.WriteFile]. See [Replace].
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	f, err := Replace(path, mode)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}

func openTemporary(path string, mode fs.FileMode, overwrite bool) (*File, error) {
	f := &File{path: path, overwrite: overwrite}
	var err error
	if f.file, err = openUnnamed(filepath.Dir(path), mode); err != nil {
		f.temporaryPath = newTemporaryPath(filepath.Dir(path))
		f.file, err = createExclusive(f.temporaryPath, mode)
	}
	if err != nil {
		return nil, wrapError(path, err)
	}
	return f, nil
}

func createExclusive(path string, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// Write appends p to the temporary file.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, wrapError(f.path, err)
}

// Commit syncs the file, gives it its final name, and syncs its directory.
func (f *File) Commit() error {
	err := f.file.Sync()
	if err == nil {
		err = f.assignName()
	}
	if err != nil {
		return wrapError(f.path, err)
	}
	syncDirectory(filepath.Dir(f.path))
	return nil
}

func (f *File) assignName() error {
	if f.temporaryPath == "" {
		err := linkUnnamed(f.file, f.path)
		if !f.overwrite || !errors.Is(err, fs.ErrExist) {
			return err
		}
		// Only rename can replace a file, and it requires a source name.
		f.temporaryPath = newTemporaryPath(filepath.Dir(f.path))
		if err := linkUnnamed(f.file, f.temporaryPath); err != nil {
			return err
		}
	}
	if err := f.file.Close(); err != nil {
		return err
	}
	if f.overwrite {
		return os.Rename(f.temporaryPath, f.path)
	}
	return renameExclusive(f.temporaryPath, f.path)
}

// renameExclusive fails if newPath exists. It reserves newPath with an empty file,
// because some file systems have neither hard links nor RENAME_NOREPLACE.
func renameExclusive(oldPath, newPath string) error {
	placeholder, err := createExclusive(newPath, 0o600)
	if err != nil {
		return err
	}
	if err = placeholder.Close(); err == nil {
		err = os.Rename(oldPath, newPath)
	}
	if err != nil {
		_ = os.Remove(newPath) // err is the cause to report
	}
	return err
}

// Discard closes the file, and deletes it unless it was committed.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.temporaryPath != "" {
		_ = os.Remove(f.temporaryPath)
	}
}

// wrapError replaces the temporary path in err by the final path.
func wrapError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
