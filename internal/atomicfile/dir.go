package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

// maxConcurrentSyncs lets the file system combine many syncs in one journal commit.
const maxConcurrentSyncs = 16

// A Dir is a hidden staging directory. The caller writes ordinary files under
// Path, and then calls [Dir.Commit] or [Dir.MergeInto].
type Dir struct{ Path string }

// CreateDir creates a staging directory in parent, and parent if necessary. The
// destination must be on the same file system. The caller must defer [Dir.Discard].
func CreateDir(parent string) (Dir, error) {
	d := Dir{newTemporaryPath(parent)}
	return d, os.MkdirAll(d.Path, 0o777)
}

// Commit syncs the contents and renames the directory to path. If path exists,
// the error matches [fs.ErrExist], and the caller may commit to another path.
func (d Dir) Commit(path string) error {
	if err := d.Sync(); err != nil {
		return err
	}
	if err := os.Rename(d.Path, path); err != nil {
		// The error code of a lost race varies: Windows reports "access denied".
		if _, statErr := os.Lstat(path); statErr == nil {
			err = fs.ErrExist
		}
		return wrapError(path, err)
	}
	syncDirectory(filepath.Dir(path))
	return nil
}

// MergeInto syncs the files and moves each to the same relative path under dir,
// overwriting existing files. Each move is atomic. The file lastName, if present,
// moves last, so that readers can use it as a completion marker.
func (d Dir) MergeInto(dir, lastName string) error {
	names, dirs, err := d.syncFiles()
	if err != nil {
		return err
	}
	if i := slices.Index(names, lastName); i >= 0 {
		names = append(slices.Delete(names, i, i+1), lastName)
	}
	for _, name := range dirs {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o777); err != nil {
			return err
		}
	}
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := os.Rename(filepath.Join(d.Path, name), target); err != nil {
			return wrapError(target, err)
		}
	}
	for _, name := range dirs {
		syncDirectory(filepath.Join(dir, name))
	}
	return nil
}

// Discard deletes whatever was not committed. A failure only leaves a hidden
// directory, which [IsTemporary] identifies.
func (d Dir) Discard() { _ = os.RemoveAll(d.Path) }

// Sync syncs the contents in advance, which shortens a later commit.
func (d Dir) Sync() error {
	_, _, err := d.syncFiles()
	return err
}

// syncFiles syncs the tree under d.Path and returns the relative paths of its
// files and of its directories.
func (d Dir) syncFiles() (names, dirs []string, err error) {
	var group errgroup.Group
	group.SetLimit(maxConcurrentSyncs)
	err = fs.WalkDir(os.DirFS(d.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(d.Path, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			dirs = append(dirs, name)
			group.Go(func() error {
				syncDirectory(path)
				return nil
			})
		default:
			names = append(names, name)
			group.Go(func() error { return syncPath(path, os.O_WRONLY) }) // Windows requires write access
		}
		return nil
	})
	return names, dirs, cmp.Or(err, group.Wait())
}

func syncPath(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// syncDirectory makes the entries of dir durable. It ignores errors, because
// Windows and some network file systems cannot sync a directory.
func syncDirectory(dir string) { _ = syncPath(dir, os.O_RDONLY) }
