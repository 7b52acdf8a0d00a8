package scenarios

import (
	"fmt"
	"os"
	"regexp"

	"github.com/dhtsim/dhtsim/internal/table"
)

// foreignConfigs matches a line that is typical of another simulator's configuration.
var foreignConfigs = []struct {
	simulator string
	line      *regexp.Regexp
}{
	{"PeerSim", regexp.MustCompile(`(?m)^\s*(network\.size|simulation\.(cycles|endtime)|random\.seed|(protocol|control|init)\.\w+)[ \t=]`)},
	{"OverSim or OMNeT++", regexp.MustCompile(`(?m)^\s*(\[(General|Config \w+)\]|\*\*?\.[\w.*]+\s*=)`)},
}

// detectForeignConfig returns an error that names the simulator if the file at path,
// which is not a valid scenario, configures PeerSim or OverSim. Otherwise it returns nil.
func detectForeignConfig(path string) error {
	const maxBytes = 1 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // a pipe cannot be read again
	}
	data, _ := table.ReadFile(path, maxBytes) // the caller reports an unreadable file
	for _, config := range foreignConfigs {
		if config.line.Match(data) {
			return fmt.Errorf("%s is a configuration for %s, not a YAML scenario; docs/from-peersim.md maps its parameters to scenario keys", path, config.simulator)
		}
	}
	return nil
}
