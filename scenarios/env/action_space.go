package env

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
)

// An actionSpace finds the allowed value that a request denotes.
type actionSpace struct {
	keys   []string                      // in the scenario's order
	values []map[string]setting.Override // by key index, then by text as written and in canonical form
	lists  []setting.Variation
}

func newActionSpace(lists []setting.Variation) actionSpace {
	space := actionSpace{lists: lists}
	for _, list := range lists {
		values := map[string]setting.Override{}
		for _, value := range list.Values {
			values[value.Value()] = value
			values[value.CanonicalValue()] = value
		}
		space.keys = append(space.keys, list.Key)
		space.values = append(space.values, values)
	}
	return space
}

// parseAction returns the overrides of action, sorted by key.
func (a *actionSpace) parseAction(action map[string]string) ([]setting.Override, error) {
	overrides := make([]setting.Override, 0, len(action))
	for _, key := range slices.Sorted(maps.Keys(action)) {
		index := slices.Index(a.keys, key)
		if index < 0 {
			hint := cmp.Or(setting.SuggestName(key, a.keys), "; its keys are ["+strings.Join(a.keys, ", ")+"]")
			return nil, fmt.Errorf("%.60q is not in agents.external.actions%s", key, hint)
		}
		value, found := a.findValue(index, action[key])
		if !found {
			return nil, fmt.Errorf("%s: found %.60q, expected one of %.300s", key, action[key], strings.Join(a.lists[index].FormatValues(), ", "))
		}
		overrides = append(overrides, value)
	}
	return overrides, nil
}

func (a *actionSpace) findValue(keyIndex int, text string) (setting.Override, bool) {
	values := a.values[keyIndex]
	if value, found := values[text]; found {
		return value, true
	}
	parsed, err := setting.ParseOverride("step", "value="+text)
	if err != nil {
		return setting.Override{}, false
	}
	value, found := values[parsed.CanonicalValue()]
	return value, found
}
