package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
)

// mergeVariations returns the elements of fromFile whose keys are not overridden, followed by
// fromFlags. An element of fromFlags replaces one of fromFile with the same key.
func mergeVariations(fromFile, fromFlags []setting.Variation, overrides []setting.Override) ([]setting.Variation, error) {
	isSet := func(key string) bool {
		return slices.ContainsFunc(overrides, func(o setting.Override) bool { return o.Key() == key })
	}
	if isSet("seed") {
		return nil, errors.New("--set seed: every point runs with the seeds 1 to N; use --seeds N")
	}
	for _, set := range overrides {
		if strings.HasPrefix(set.Key()+".", "expect.") && set.Value() != "null" {
			return nil, errors.New("--set expect: a sweep checks no expectations; use `dhtsim run`")
		}
	}
	variations := slices.DeleteFunc(slices.Clone(fromFile), func(v setting.Variation) bool { return isSet(v.Key) })
	for i, v := range fromFlags {
		hasSameKey := func(other setting.Variation) bool { return other.Key == v.Key }
		switch fileIndex := slices.IndexFunc(variations, hasSameKey); {
		case isSet(v.Key):
			return nil, fmt.Errorf("%s is given to both --set and --vary; keep one", v.Key)
		case slices.ContainsFunc(fromFlags[:i], hasSameKey):
			return nil, fmt.Errorf("--vary %s is given twice; list all its values in one flag", v.Key)
		case fileIndex >= 0:
			variations[fileIndex] = v
		default:
			variations = append(variations, v)
		}
	}
	for _, v := range variations {
		switch top, _, _ := strings.Cut(v.Key, "."); top {
		case "seed":
			return nil, errors.New("seed cannot vary: every point runs with the seeds 1 to N; use --seeds N")
		case "sweep", "expect":
			return nil, fmt.Errorf("%s cannot vary: it has no effect on a run", top)
		}
	}
	return variations, nil
}

// dedupeOverrides removes each override whose key a later one replaces.
func dedupeOverrides(overrides []setting.Override) []setting.Override {
	var kept []setting.Override
	for _, set := range overrides {
		kept = slices.DeleteFunc(kept, func(earlier setting.Override) bool { return strings.HasPrefix(earlier.Key()+".", set.Key()+".") })
		kept = append(kept, set)
	}
	return kept
}

// sortByDepth sorts settings by the number of dots in their keys, so that replacing a block
// does not undo a setting inside it.
func sortByDepth[T any](settings []T, key func(T) string) []T {
	slices.SortStableFunc(settings, func(a, b T) int { return strings.Count(key(a), ".") - strings.Count(key(b), ".") })
	return settings
}
