package atomicfile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// assertFiles compares the files under the working directory with expected, which maps paths to contents.
func assertFiles(t *testing.T, expected map[string]string) {
	t.Helper()
	actual := map[string]string{}
	requireNoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		actual[filepath.ToSlash(path)] = string(data)
		return err
	}))
	if !maps.Equal(actual, expected) {
		t.Errorf("files = %q, expected %q", actual, expected)
	}
}

// forEachKind runs test with the platform's default temporary file and with a named one.
func forEachKind(t *testing.T, test func(t *testing.T, f *File)) {
	for _, kind := range []string{"default", "named"} {
		t.Run(kind, func(t *testing.T) {
			t.Chdir(t.TempDir())
			f, err := Create("out", 0o600)
			requireNoError(t, err)
			if kind == "named" {
				f.Discard()
				f.temporaryPath = newTemporaryPath(".")
				f.file, err = createExclusive(f.temporaryPath, 0o600)
				requireNoError(t, err)
			}
			_, err = f.Write([]byte("new"))
			requireNoError(t, err)
			test(t, f)
		})
	}
}

func TestCommit_PublishesFileWithMode(t *testing.T) {
	forEachKind(t, func(t *testing.T, f *File) {
		requireNoError(t, f.Commit())
		f.Discard()
		assertFiles(t, map[string]string{"out": "new"})
		info, err := os.Stat("out")
		requireNoError(t, err)
		if runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("mode = %v, expected 0600", info.Mode())
		}
	})
}

func TestCommit_KeepsConcurrentlyCreatedFile(t *testing.T) {
	forEachKind(t, func(t *testing.T, f *File) {
		requireNoError(t, os.WriteFile("out", []byte("other"), 0o666))
		_, createErr := Create("out", 0o600)
		if err := f.Commit(); !errors.Is(err, fs.ErrExist) || !errors.Is(createErr, fs.ErrExist) {
			t.Errorf("Commit returned %v and Create %v, expected fs.ErrExist", err, createErr)
		}
		f.Discard()
		assertFiles(t, map[string]string{"out": "other"})
	})
}

func TestCreate_FileHasNoNameBeforeCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	probe, err := openUnnamed(".", 0o600)
	if err != nil {
		t.Skip("O_TMPFILE is not available:", err)
	}
	requireNoError(t, probe.Close())
	f, err := Create("out", 0o600)
	requireNoError(t, err)
	defer f.Discard()
	assertFiles(t, map[string]string{})
}

func TestWriteFile_ReplacesSymlinkTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, WriteFile("target", []byte("old"), 0o600))
	requireNoError(t, os.Symlink("target", "link"))
	requireNoError(t, WriteFile("link", []byte("new"), 0o666))
	assertFiles(t, map[string]string{"link": "new", "target": "new"})
}

func stageFile(t *testing.T, name, text string) Dir {
	t.Helper()
	d, err := CreateDir(".")
	requireNoError(t, err)
	path := filepath.Join(d.Path, name)
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	requireNoError(t, os.WriteFile(path, []byte(text), 0o666))
	return d
}

func TestDirCommit_LoserCanRetryOrMerge(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, stageFile(t, "a", "first").Commit("out"))
	second := stageFile(t, "a", "second")
	if err := second.Commit("out"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("Commit returned %v, expected fs.ErrExist", err)
	}
	requireNoError(t, second.Commit("out-1"))
	requireNoError(t, stageFile(t, "sub/b", "third").MergeInto("out", ""))
	stageFile(t, "a", "discarded").Discard()
	assertFiles(t, map[string]string{"out/a": "first", "out/sub/b": "third", "out-1/a": "second"})
}
