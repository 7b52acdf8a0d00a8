package scenarios

import (
	"maps"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
)

// formatVersion is the version of the scenario format, which a file without a
// version key has. In version 1, join: 1 meant 100%, and a key that was read was
// accepted even if it was ineffective.
const formatVersion = 2

// AllowIneffectiveKey is the top-level key that disables the check for ineffective keys.
const AllowIneffectiveKey = "allow_ineffective"

func readVersion(top *setting.Section) {
	// A file's version 1 has been migrated, so only an override can give it here.
	if top.Count("version", formatVersion, 1, formatVersion, "Version of the scenario format. Version 1 is migrated as it loads.") != formatVersion {
		top.Errorf("version", "only the scenario file can give an earlier version than %d", formatVersion)
	}
}

// migrateDocument converts a document of version 1 to formatVersion, and reports
// whether it had version 1. It returns any other document unchanged.
func migrateDocument(document *setting.Document) (*setting.Document, bool) {
	isVersion1 := false
	migrated := document.MapScalars(func(path, text string) string {
		switch {
		case path == "version" && equalsOne(text):
			isVersion1 = true
			return strconv.Itoa(formatVersion)
		case (path == "events.join" || path == "sweep.vary.events.join") && equalsOne(text):
			return "100%"
		}
		return text
	})
	if !isVersion1 {
		return document, false
	}
	return migrated, true
}

// equalsOne reports whether text is the number 1, with any trailing separator.
func equalsOne(text string) bool {
	value, unit, ok := setting.ParseQuantity(strings.TrimRight(text, ",;"))
	return ok && unit == "" && value == 1
}

// allowVersion1Keys removes from the Effects of scenario, which was read from s, the
// ineffective keys that version 1 accepted. If there are any, it returns the scenario
// with AllowIneffectiveKey set, so that its stored form loads too.
func (s *Source) allowVersion1Keys(scenario *Scenario) (*Scenario, error) {
	effects := maps.Clone(scenario.Effects)
	maps.DeleteFunc(effects, func(path string, err *setting.IneffectiveKeyError) bool {
		isLateEvent := strings.HasPrefix(path, "events[") && !strings.Contains(path, ".")
		return err != nil && err.InFile && !err.Unread && !isLateEvent
	})
	if len(effects) == len(scenario.Effects) {
		return scenario, nil
	}
	allowing := *s
	var err error
	if allowing.document, err = s.document.WithOverrides(setting.SetKey(AllowIneffectiveKey, "true")); err != nil {
		return nil, err
	}
	if scenario, _, err = allowing.buildScenario(); err != nil {
		return nil, err
	}
	scenario.Effects = effects
	return scenario, nil
}
