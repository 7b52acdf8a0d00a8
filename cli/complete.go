package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

// registerCompletions registers shell completion of built-in names for every command that
// takes a SCENARIO, and of keys and values for every --set and --vary.
func registerCompletions(root *cobra.Command, extra []world.Kind) {
	for _, cmd := range root.Commands() {
		if strings.Contains(cmd.Use, " SCENARIO") {
			cmd.ValidArgsFunction = completeBuiltin
		}
		for _, flag := range []string{"set", "vary"} {
			// This fails only if the command lacks the flag or already completes it.
			_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
				return completeAssignment(scenarios.DescribeKeys(extra...), prefix)
			})
		}
	}
}

func completeBuiltin(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	for _, name := range scenarios.BuiltinNames() {
		if b, err := loadBuiltin(name); err == nil && strings.HasPrefix(name, prefix) {
			names = append(names, cobra.CompletionWithDesc(name, b.Description))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// completeAssignment completes KEY=VALUE, or the last value of KEY=A,B.
func completeAssignment(keys []setting.Key, prefix string) ([]string, cobra.ShellCompDirective) {
	path, _, hasValue := strings.Cut(prefix, "=")
	if !hasValue {
		return completeKey(keys, prefix), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	}
	var values []string
	if i := slices.IndexFunc(keys, func(k setting.Key) bool { return k.Path == path }); i >= 0 {
		switch values = keys[i].Options; keys[i].Type {
		case setting.TypePath:
			return nil, cobra.ShellCompDirectiveDefault
		case setting.TypeBool:
			values = []string{"true", "false"}
		}
	}
	var matches []string
	for _, value := range values {
		if candidate := prefix[:strings.LastIndexAny(prefix, "=,")+1] + value; strings.HasPrefix(candidate, prefix) {
			matches = append(matches, candidate)
		}
	}
	return matches, cobra.ShellCompDirectiveNoFileComp
}

// completeKey returns the keys that start with prefix, excluding blocks and the keys of list
// items. It returns expect.* keys only if no other key matches.
func completeKey(keys []setting.Key, prefix string) []string {
	var matches, bounds []string
	for _, k := range keys {
		help, _, _ := strings.Cut(k.Help, ". ")
		switch match := cobra.CompletionWithDesc(k.Path+"=", strings.ReplaceAll(strings.TrimSuffix(help, "."), "`", "")); {
		case k.Type == setting.TypeBlock || strings.Contains(k.Path, "[") || !strings.HasPrefix(k.Path, prefix):
		case strings.HasPrefix(k.Path, "expect."):
			bounds = append(bounds, match)
		default:
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return bounds
	}
	return matches
}
