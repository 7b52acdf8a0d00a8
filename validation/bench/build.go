package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A program identifies one build of a main package.
type program struct {
	directory string // relative to the repository's root
	revision  string // "" for the working tree
	tags      string
}

var (
	dhtsimProgram    = program{directory: "cmd/dhtsim"}
	baselineProgram  = program{directory: "validation/baseline"}
	realNodesProgram = program{directory: "validation/realnodes"}
)

// readOutput runs cmd and returns its standard output. An error includes its standard error.
func readOutput(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", cmd, err, &stderr)
	}
	return output, nil
}

// findRepository returns the directory of the main module.
func findRepository() (string, error) {
	output, err := readOutput(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/dhtsim/dhtsim"))
	return strings.TrimSpace(string(output)), err
}

// buildProgram returns the path of p's executable, which it builds on first use.
func (b *benchmark) buildProgram(p program) (string, error) {
	if path, found := b.builtPrograms[p]; found {
		return path, nil
	}
	root := b.repository
	if p.revision != "" {
		root = b.newPath()
		if err := b.exportRevision(p.revision, root); err != nil {
			return "", err
		}
	}
	path := b.newPath() + ".exe"
	// -trimpath lets the build cache serve a revision that is exported to a new directory.
	if _, err := readOutput(exec.Command("go", "build", "-C", filepath.Join(root, p.directory), "-trimpath", "-tags", p.tags, "-o", path)); err != nil {
		return "", err
	}
	b.builtPrograms[p] = path
	return path, nil
}

// exportRevision writes the files of a git revision to directory.
func (b *benchmark) exportRevision(revision, directory string) error {
	data, err := readOutput(exec.Command("git", "-C", b.repository, "archive", "--format=zip", "--end-of-options", revision))
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	return os.CopyFS(directory, archive)
}
