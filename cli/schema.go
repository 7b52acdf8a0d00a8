package cli

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

func newSchemaCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a scenario, for editors",
		Long: `Print the JSON Schema of a scenario. With it an editor completes keys, shows
their help and marks typos. Start the scenario with this line:

  # yaml-language-server: $schema=dhtsim.schema.json`,
		Example:           "  dhtsim schema > dhtsim.schema.json",
		Args:              requireArgCount(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().Bool("json", true, "has no effect: a schema is JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Draft 7 is the latest version that every editor supports.
		root := &jsonSchema{Version: "http://json-schema.org/draft-07/schema#", Title: "dhtsim scenario", Types: []string{"object"}}
		addProperties(root, "", scenarios.DescribeKeys(extra...))
		return printJSON(cmd, root)
	}
	return cmd
}

// A jsonSchema holds the keywords of JSON Schema that describe a scenario.
type jsonSchema struct {
	Version              string                 `json:"$schema,omitzero"`
	Title                string                 `json:"title,omitzero"`
	Description          string                 `json:"description,omitzero"`
	Types                []string               `json:"type,omitzero"`
	Default              any                    `json:"default,omitzero"`
	Enum                 []any                  `json:"enum,omitzero"`
	Minimum              *float64               `json:"minimum,omitzero"`
	Maximum              *float64               `json:"maximum,omitzero"`
	Pattern              string                 `json:"pattern,omitzero"`
	Items                *jsonSchema            `json:"items,omitzero"`
	Properties           map[string]*jsonSchema `json:"properties,omitzero"`
	PatternProperties    map[string]*jsonSchema `json:"patternProperties,omitzero"`
	AdditionalProperties *bool                  `json:"additionalProperties,omitzero"`
	Required             []string               `json:"required,omitzero"`
	AllOf                []*jsonSchema          `json:"allOf,omitzero"`
	AnyOf                []*jsonSchema          `json:"anyOf,omitzero"`
	If                   *jsonSchema            `json:"if,omitzero"`
	Then                 *jsonSchema            `json:"then,omitzero"`
}

// addProperties adds the keys directly below path to block, and forbids other
// properties. A block that declares no key accepts any.
func addProperties(block *jsonSchema, path string, keys []setting.Key) {
	siblings := map[string]setting.Key{}
	for _, k := range keys {
		parent, name := k.SplitPath()
		if parent != path {
			continue
		}
		if name == setting.NamePlaceholder {
			block.PatternProperties = map[string]*jsonSchema{".": buildKeySchema(k, keys)}
			continue
		}
		if block.Properties == nil {
			block.Properties = map[string]*jsonSchema{}
			block.AdditionalProperties = new(false)
		}
		block.Properties[name] = buildKeySchema(k, keys)
		siblings[k.Path] = k
		if enum, ok := siblings[k.EnumPath]; ok && len(k.Cases) < len(enum.Options) {
			block.AllOf = append(block.AllOf, buildExclusionRule(k, enum))
		}
	}
}

// jsonTypes include null, which removes any key, and string for numbers such as 5%.
var jsonTypes = map[setting.Type][]string{
	setting.TypeBlock:  {"object", "null"},
	setting.TypeList:   {"array", "null"},
	setting.TypeString: {"string", "number", "boolean", "null"},
	setting.TypePath:   {"string", "null"},
	setting.TypeBool:   {"boolean", "null"},
	setting.TypeInt:    {"integer", "string", "null"},
	setting.TypeNumber: {"number", "string", "null"},
}

func buildKeySchema(k setting.Key, keys []setting.Key) *jsonSchema {
	s := &jsonSchema{Description: describeKey(k), Pattern: k.Pattern, Types: jsonTypes[k.Type]}
	if k.Default != "" && json.Unmarshal([]byte(k.Default), &s.Default) != nil {
		s.Default = k.Default
	}
	switch k.Type {
	case setting.TypeBlock:
		addProperties(s, k.Path, keys)
	case setting.TypeList:
		s.Items = &jsonSchema{Types: []string{"object"}}
		addProperties(s.Items, k.Path, keys)
	case setting.TypeDuration:
		s.AnyOf = []*jsonSchema{{Types: []string{"string"}}, {Enum: []any{0, nil}}} // only 0 needs no unit
	case setting.TypeInt, setting.TypeNumber:
		s.Minimum = convertBound(k.Min)
		s.Maximum = convertBound(k.Max)
	}
	if k.Options != nil {
		s.Enum = append(convertOptions(k.Options), nil)
	}
	return s
}

// describeKey returns a key's help, its allowed values, and the options under which it is read.
func describeKey(k setting.Key) string {
	text := k.Help
	if k.Allowed != "" {
		text += "\n\nAllowed: " + k.Allowed + "."
	}
	var cases []string
	for _, c := range k.Cases {
		if c.Default != k.Default {
			c.Option += " (default " + c.Default + ")"
		}
		cases = append(cases, c.Option)
	}
	if cases != nil {
		text += "\n\nFor " + k.EnumPath + " " + strings.Join(cases, ", ") + "."
	}
	return text
}

// buildExclusionRule returns a schema that rejects k under the options of enum that do not read it.
func buildExclusionRule(k, enum setting.Key) *jsonSchema {
	otherOptions := slices.DeleteFunc(slices.Clone(enum.Options), func(option string) bool {
		return slices.ContainsFunc(k.Cases, func(c setting.Case) bool { return c.Option == option })
	})
	_, name := k.SplitPath()
	_, enumName := enum.SplitPath()
	return &jsonSchema{
		If: &jsonSchema{Required: []string{enumName}, Properties: map[string]*jsonSchema{enumName: {Enum: convertOptions(otherOptions)}}},
		Then: &jsonSchema{Properties: map[string]*jsonSchema{
			name: {Types: []string{"null"}, Description: "This " + enumName + " does not read " + name + "."},
		}},
	}
}

func convertOptions(options []string) []any {
	var values []any
	for _, option := range options {
		values = append(values, option)
	}
	return values
}

// convertBound returns nil for a bound that editors, which use float64, cannot represent exactly.
func convertBound(bound float64) *float64 {
	if math.Abs(bound) > 1<<53 {
		return nil
	}
	return &bound
}
