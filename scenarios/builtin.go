package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender"
	"github.com/dhtsim/dhtsim/agents/reconfig"
	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/dht/malice"
	"github.com/dhtsim/dhtsim/dht/workload"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

// BuiltinKinds returns the built-in kinds of actor, in start order. Attacks start first,
// since workloads select among the hosts that remain honest. inferUsage must list each
// kind.
func BuiltinKinds() []world.Kind {
	return []world.Kind{
		malice.Drop,
		malice.Sniff,
		malice.Forge,
		malice.Misroute,
		malice.Eclipse,
		malice.Hop,
		workload.Lookups,
		workload.Values,
		experiment.Vanish,
		tuner.Kind,
		defender.Kind,
		reconfig.Kind,
	}
}

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// BuiltinNames returns the sorted names of the built-in scenarios.
func BuiltinNames() []string {
	names, _ := fs.Glob(builtinFiles, "builtin/*.yaml") // fails only on an invalid pattern
	for i, file := range names {
		names[i] = trimDirectoryAndExtension(file)
	}
	slices.Sort(names)
	return names
}

// ReadBuiltin returns the YAML of a built-in scenario.
func ReadBuiltin(name string) ([]byte, error) {
	if names := BuiltinNames(); !slices.Contains(names, name) {
		return nil, fmt.Errorf("no built-in scenario is called %q (there are %s)%s", name, strings.Join(names, ", "), setting.SuggestName(name, names))
	}
	return builtinFiles.ReadFile("builtin/" + name + ".yaml")
}

func trimDirectoryAndExtension(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}
