package rundir

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
)

// An existing output directory may be a mount point or a working directory, so it is
// filled entry by entry instead of being replaced. Meanwhile it contains journalFile,
// which excludes other writers and lists the entries, for a rollback after SIGKILL.
const (
	journalFile = atomicfile.TemporaryPrefix + "journal"

	// journalTimeout far exceeds the time of the renames, so an older journal is stale.
	journalTimeout = 2 * time.Second
)

// moveIntoEmptyDir moves the contents of staging into dir, with result.json last. The
// error matches [fs.ErrExist] if another process uses dir.
func moveIntoEmptyDir(staging atomicfile.Dir, dir string) error {
	names, err := fs.Glob(os.DirFS(staging.Path), "*")
	if err = cmp.Or(err, staging.Sync()); err != nil {
		return err
	}
	journalPath := filepath.Join(dir, journalFile)
	journal, err := atomicfile.Create(journalPath, 0o666)
	if err != nil {
		return err
	}
	defer journal.Discard()
	if _, err := journal.Write([]byte(strings.Join(names, "\n"))); err != nil {
		return err
	}
	if err := journal.Commit(); err != nil {
		return err
	}
	defer func() { _ = os.Remove(journalPath) }()
	if hasEntries(dir) {
		return fs.ErrExist
	}
	if err = staging.MergeInto(dir, resultFile); err != nil {
		rollBack(dir)
	}
	return err
}

// recoverInterruptedMove undoes a moveIntoEmptyDir whose process was killed.
func recoverInterruptedMove(dir string) {
	if info, err := os.Stat(filepath.Join(dir, journalFile)); err == nil {
		time.Sleep(min(time.Until(info.ModTime().Add(journalTimeout)), journalTimeout))
		rollBack(dir)
	}
}

// rollBack removes the journal of dir, if any, and the entries that it lists, unless
// result.json shows that the move was complete.
func rollBack(dir string) {
	journal, err := os.ReadFile(filepath.Join(dir, journalFile))
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	names := strings.Split(string(journal), "\n")
	_, err = os.Stat(filepath.Join(dir, resultFile))
	for _, entry := range entries {
		if err != nil && slices.Contains(names, entry.Name()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name())) // a remaining entry makes NewOutputDir fail
		}
	}
	_ = os.Remove(filepath.Join(dir, journalFile))
}

// hasEntries reports whether dir contains anything but temporary files, which a killed
// process leaves behind and which must not block the retry.
func hasEntries(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !atomicfile.IsTemporary(entry.Name()) })
}
