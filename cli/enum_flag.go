package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/setting"
)

// An enumFlag is a flag whose value is one of names, case-insensitively.
type enumFlag[T ~string] struct {
	chosen T
	names  []string
}

// addEnumFlag adds the flag name to cmd, with shell completion. Its default is options[0].
func addEnumFlag[T ~string](cmd *cobra.Command, name string, options []T, usage string) *enumFlag[T] {
	f := &enumFlag[T]{chosen: options[0]}
	for _, option := range options {
		f.names = append(f.names, string(option))
	}
	cmd.Flags().Var(f, name, usage+": "+strings.Join(f.names, ", "))
	// Registration fails only for an undefined flag.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(f.names, cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *enumFlag[T]) String() string { return string(f.chosen) }
func (f *enumFlag[T]) Type() string   { return "name" }
func (f *enumFlag[T]) Set(text string) error {
	f.chosen = T(strings.ToLower(text))
	if !slices.Contains(f.names, string(f.chosen)) {
		return fmt.Errorf("expected one of %s%s", strings.Join(f.names, ", "), setting.SuggestName(text, f.names))
	}
	return nil
}
