package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/dhtsim/dhtsim/internal/table"
)

// MaxSteps is the maximum number of steps in a problem.
const MaxSteps = 1000

// These limits bound the memory use of parsing and of a search.
const (
	maxFileMiB     = 8
	maxDelimiters  = 1_500_000
	maxResources   = 50_000    // and devices; an advertisement encodes an index in two bytes
	maxEdges       = 20_000    // entries of after, over all steps
	maxPairs       = 2_000_000 // of a step and a resource with the same function
	maxStringBytes = 200
	maxMergeDepth  = 16
	maxMerges      = 1_000_000
)

// Read reads the problem file at path.
func Read(path string) (*Problem, error) {
	data, err := table.ReadFile(path, maxFileMiB<<20)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse decodes a problem from JSON or YAML. Errors start with name and the line number.
func Parse(name string, data []byte) (*Problem, error) {
	if len(data) > maxFileMiB<<20 {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxFileMiB)
	}
	text, err := table.DecodeText(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	tree, err := parseTree(name, text)
	if err != nil {
		return nil, err
	}
	d := &decoder{fileName: name}
	p := new(Problem)
	root := d.decodeMapping(tree, "the problem", "name", "weights", "limits", "devices", "steps", "choices", "ties", "resources")
	if node := root.getOptional("name"); node != nil && (node.Kind != yaml.ScalarNode || node.Value != "") {
		p.Name = d.decodeString(node, "name")
	}
	p.readWeights(root)
	p.readLimits(root)
	devices := p.readDevices(root)
	steps := p.readSteps(root)
	p.readChoices(root, steps)
	p.readTies(root, steps)
	p.readResources(root, devices)
	if d.err != nil {
		return nil, d.err
	}
	return p, nil
}

func (p *Problem) readWeights(root mapping) {
	node := root.getOptional("weights")
	if node == nil {
		p.Weights = Amounts{0.2, 0.2, 0.2, 0.2}
		p.SecurityWeight = 0.2
		return
	}
	weights := root.decodeMapping(node, "weights", "time", "security", "cpu", "memory", "energy")
	p.SecurityWeight = weights.getNumberOr("security", 0, nonNegativeRange)
	sum := p.SecurityWeight
	for q := Time; q <= Energy; q++ {
		p.Weights[q] = weights.getNumberOr(q.String(), 0, nonNegativeRange)
		sum += p.Weights[q]
	}
	if sum == 0 {
		root.errorf(node, "weights", "all are 0; set one above 0, or omit weights for equal weights")
	}
	p.SecurityWeight /= sum
	for q := range p.Weights {
		p.Weights[q] /= sum
	}
}

func (p *Problem) readLimits(root mapping) {
	limits := root.decodeMapping(root.getRequired("limits"), "limits", "time", "cpu", "memory", "energy", "min_security")
	p.Limits = NewUnlimitedAmounts()
	for q := Time; q <= Energy; q++ {
		p.Limits[q] = limits.getNumber(q.String(), positiveRange)
	}
	p.MinSecurity = limits.getNumberOr("min_security", 0, securityRange)
}

func (p *Problem) readDevices(root mapping) *idIndex {
	devices := newIDIndex("device")
	for _, node := range root.decodeList(root.getOptional("devices"), "devices", maxResources) {
		entry, id := devices.decodeEntry(root.decoder, node, "cpu", "memory", "energy", "slots")
		device := Device{id, NewUnlimitedAmounts()}
		for q := CPU; q <= Slots; q++ {
			device.Capacity[q] = entry.getNumberOr(q.String(), math.Inf(1), nonNegativeRange)
		}
		p.Devices = append(p.Devices, device)
	}
	return devices
}

func (p *Problem) readSteps(root mapping) *idIndex {
	steps := newIDIndex("step")
	list := root.getRequired("steps")
	var entries []mapping
	for _, node := range root.decodeList(list, "steps", MaxSteps) {
		entry, id := steps.decodeEntry(root.decoder, node, "function", "after", "min_security")
		p.Steps = append(p.Steps, Step{
			ID:          id,
			Function:    entry.getString("function"),
			MinSecurity: max(p.MinSecurity, entry.getNumberOr("min_security", 0, securityRange)),
		})
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		root.errorf(list, "steps", "the list is empty")
	}
	edgeCount := 0
	for s, entry := range entries {
		label := entry.label + ": after"
		for _, node := range root.decodeList(entry.getOptional("after"), label, MaxSteps) {
			p.Steps[s].After = append(p.Steps[s].After, steps.resolveID(root.decoder, node, label))
		}
		edgeCount += len(p.Steps[s].After)
		if edgeCount > maxEdges {
			root.errorf(entry.node, entry.label, "the steps' after lists have more than the limit of %d entries", maxEdges)
		}
	}
	if root.err != nil {
		return steps
	}
	if cycle := p.sortSteps(); cycle != nil {
		var ids []string
		for _, s := range cycle {
			ids = append(ids, strconv.Quote(p.Steps[s].ID))
		}
		first := entries[cycle[0]]
		root.errorf(first.node, first.label, "the steps form a cycle: %s", strings.Join(ids, " after "))
	}
	for s, step := range p.Steps {
		steps.indexes[step.ID] = s
	}
	return steps
}

// sortSteps sorts p.Steps topologically, keeping the file's order where possible.
// If there is a cycle, it returns the cycle and leaves p.Steps unchanged.
func (p *Problem) sortSteps() (cycle []int) {
	var sorted []Step
	var stack []int
	sortedIndexes := slices.Repeat([]int{-1}, len(p.Steps))
	isVisited := make([]bool, len(p.Steps))
	var visitStep func(s int)
	visitStep = func(s int) {
		if cycle != nil || sortedIndexes[s] >= 0 {
			return
		}
		if isVisited[s] {
			cycle = append(slices.Clone(stack[slices.Index(stack, s):]), s)
			return
		}
		isVisited[s] = true
		stack = append(stack, s)
		step := p.Steps[s]
		step.After = nil
		for _, predecessor := range p.Steps[s].After {
			visitStep(predecessor)
			step.After = append(step.After, sortedIndexes[predecessor])
		}
		sortedIndexes[s] = len(sorted)
		sorted = append(sorted, step)
		stack = stack[:len(stack)-1]
	}
	for s := range p.Steps {
		visitStep(s)
	}
	if cycle == nil {
		p.Steps = sorted
	}
	return cycle
}

func (p *Problem) readChoices(root mapping, steps *idIndex) {
	choices := newIDIndex("choice")
	choiceOfStep := map[int]string{}
	for _, node := range root.decodeList(root.getOptional("choices"), "choices", MaxSteps) {
		entry, id := choices.decodeEntry(root.decoder, node, "options")
		choice := Choice{ID: id}
		label := entry.label + ": options"
		for _, option := range root.decodeList(entry.getRequired("options"), label, MaxSteps) {
			var members []int
			for _, member := range root.decodeList(option, label, MaxSteps) {
				s := steps.resolveID(root.decoder, member, label)
				if first, exists := choiceOfStep[s]; exists && root.err == nil {
					root.errorf(member, label, "step %q is already in an option of choice %q", p.Steps[s].ID, first)
				}
				choiceOfStep[s] = id
				members = append(members, s)
			}
			if members == nil {
				root.errorf(option, label, "an option has no steps")
			}
			choice.Options = append(choice.Options, members)
		}
		if len(choice.Options) < 2 {
			root.errorf(node, label, "found %d, expected at least 2", len(choice.Options))
		}
		p.Choices = append(p.Choices, choice)
	}
}

func (p *Problem) readResources(root mapping, devices *idIndex) {
	resources := newIDIndex("resource")
	list := root.getRequired("resources")
	countByFunction := map[string]int{}
	var entries []mapping
	var firstEntries []mapping // the first resource of each function
	for _, node := range root.decodeList(list, "resources", maxResources) {
		entry, id := resources.decodeEntry(root.decoder, node, "function", "algorithm", "device", "security", "time", "cpu", "memory", "energy")
		r := Resource{ID: id, Function: entry.getString("function"), Device: NoDevice, Cost: Amounts{Slots: 1}}
		if entry.getOptional("algorithm") != nil {
			r.Algorithm = entry.getString("algorithm")
		}
		if device := entry.getOptional("device"); device != nil {
			r.Device = devices.resolveID(root.decoder, device, entry.label+": device")
		}
		r.Security = entry.getNumber("security", securityRange)
		for q := Time; q <= Energy; q++ {
			r.Cost[q] = entry.getNumber(q.String(), nonNegativeRange)
		}
		if countByFunction[r.Function] == 0 {
			firstEntries = append(firstEntries, entry)
		}
		p.Resources = append(p.Resources, r)
		entries = append(entries, entry)
		countByFunction[r.Function]++
	}
	if root.err != nil {
		return
	}
	p.checkAlgorithms(entries)
	p.checkFunctionSpellings(firstEntries, countByFunction)
	pairCount := 0
	for _, step := range p.Steps {
		pairCount += countByFunction[step.Function]
	}
	if pairCount > maxPairs {
		root.errorf(list, "resources", "%d pairs of a step and a resource share a function, more than the limit of %d", pairCount, maxPairs)
	}
}

func normalizeName(name string) string { return table.NormalizeName(strings.TrimSpace(name)) }

// checkFunctionSpellings rejects a function such as "Hash" that has no exact match
// but matches "hash" after normalization, which would silently exclude a resource
// or an option.
func (p *Problem) checkFunctionSpellings(resources []mapping, countByFunction map[string]int) {
	isRequired := map[string]bool{}
	stepsByNormalized := map[string][]Step{}
	for _, step := range p.Steps {
		if key := normalizeName(step.Function); !isRequired[step.Function] {
			isRequired[step.Function] = true
			stepsByNormalized[key] = append(stepsByNormalized[key], step)
		}
	}
	for _, entry := range resources {
		if entry.err != nil {
			return
		}
		function := entry.getString("function")
		for _, step := range stepsByNormalized[normalizeName(function)] {
			if !isRequired[function] || countByFunction[step.Function] == 0 {
				entry.errorf(entry.node, entry.label+": function", "found %+q, and step %q has %+q; expected one spelling, or names that differ in more than case and spaces", function, step.ID, step.Function)
			}
		}
	}
}
