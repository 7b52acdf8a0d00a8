package scenarios

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime/debug"
	"sync"
)

// ModelVersion identifies the simulation model. Results of different versions are
// not comparable and do not replay. It increases in each release that changes a
// pinned fingerprint.
const ModelVersion = 2

const modulePath = "github.com/dhtsim/dhtsim"

// lastRevisions maps each earlier model version to the last release that has it.
var lastRevisions = map[int]string{1: "fd1d275"}

// GetProgramVersion returns the version of this module, also if it is a dependency of
// the main module, or "(devel)" if the build has none.
func GetProgramVersion() string { return programVersion() }

var programVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
})

// A ModelError reports stored results whose model version is not [ModelVersion].
type ModelError struct {
	Path           string // of the run or sweep directory
	Model          int
	ProgramVersion string // that recorded the results
}

func (e *ModelError) Error() string {
	return fmt.Sprintf("%s was recorded with model %d (dhtsim %.80s), but this program simulates only model %d", e.Path, e.Model, e.ProgramVersion, ModelVersion)
}

var moduleVersionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+[\w.-]*`) // excludes a suffix such as +dirty

// FormatCommand returns the shell command, without arguments, that runs the recorded
// version of dhtsim. For results of an unversioned build, it selects a release with
// the same model.
func (e *ModelError) FormatCommand() string {
	revision := cmp.Or(moduleVersionPattern.FindString(e.ProgramVersion), lastRevisions[e.Model], "latest")
	return "go run " + modulePath + "/cmd/dhtsim@" + revision
}
