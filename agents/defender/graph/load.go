package graph

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A File is the content of an input file, with its name for error messages.
type File struct {
	Name string
	Data []byte
}

// ReadFile reads a file of at most 128 MiB.
func ReadFile(path string) (File, error) {
	data, err := table.ReadFile(path, table.MaxBytes)
	return File{path, data}, err
}

// Load reads the graph from the files that [FindFiles] returns for path.
func Load(path string) (*Graph, error) {
	paths, err := FindFiles(path)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(paths))
	for i, path := range paths {
		if files[i], err = ReadFile(path); err != nil {
			return nil, err
		}
	}
	return Parse(files...)
}

const supportedFormats = "VERTICES.CSV with ARCS.CSV, AttackGraph.xml, MulVAL's input facts (input.P), or the AttackGraph.txt with CSV rows that MulVAL writes when given -l"

// FindFiles returns the files that contain the graph at path. File names are
// case-insensitive. For a directory it prefers the CSV pair, then the XML, then the
// text file, then input.P. For one file of a pair it adds the other: ARCS4.CSV for VERTICES4.CSV.
func FindFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return findInDirectory(path)
	}
	directory, name := filepath.Split(path)
	name = strings.ToLower(name)
	if vertices := findFileFold(directory, strings.Replace(name, "arcs", "vertices", 1)); strings.Contains(name, "arcs") && vertices != "" {
		return []string{vertices, path}, nil
	}
	if arcs := findFileFold(directory, strings.Replace(name, "vertices", "arcs", 1)); strings.Contains(name, "vertices") && arcs != "" {
		return []string{path, arcs}, nil
	}
	if text := findFileFold(directory, "AttackGraph.txt"); name == "arcs.csv" && text != "" {
		return []string{text, path}, nil
	}
	return []string{path}, nil
}

func findInDirectory(directory string) ([]string, error) {
	if vertices, arcs := findFileFold(directory, "VERTICES.CSV"), findFileFold(directory, "ARCS.CSV"); vertices != "" && arcs != "" {
		return []string{vertices, arcs}, nil
	}
	// The last three are not complete graphs, but Parse gives a more specific error for them.
	for _, name := range []string{"AttackGraph.xml", "AttackGraph.txt", "input.P", "VERTICES.CSV", "ARCS.CSV", "AttackGraph.dot"} {
		if path := findFileFold(directory, name); path != "" {
			return []string{path}, nil
		}
	}
	return nil, fmt.Errorf("%s: found no attack graph in this directory; expected %s", directory, supportedFormats)
}

// findFileFold returns the path of the entry of directory whose name equals name
// under case folding, or "".
func findFileFold(directory, name string) string {
	if directory != "" && !os.IsPathSeparator(directory[len(directory)-1]) {
		directory += string(filepath.Separator) // Join would resolve .. before symbolic links
	}
	entries, _ := os.ReadDir(directory + ".") // an unreadable directory is treated as empty
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return directory + entry.Name()
		}
	}
	return ""
}

// Parse reads a graph from one or more XML or CSV files that together contain its
// vertices and arcs, or derives it from one file of MulVAL's input facts.
func Parse(files ...File) (*Graph, error) {
	var b builder
	for _, file := range files {
		text, err := table.ReadAllText(file.Name, file.Data)
		if err != nil {
			return nil, err
		}
		text = strings.TrimSuffix(text, "\n")
		if len(files) == 1 && (table.Extension(file.Name) == ".p" || factsPattern().MatchString(text[:min(len(text), formatPrefixBytes)])) {
			return deriveGraph(file.Name, text)
		}
		if err := b.readFile(file, text); err != nil {
			return nil, err
		}
	}
	switch {
	case len(b.vertices) == 0:
		return nil, fmt.Errorf("%s: found no vertices; expected %s", files[0].Name, supportedFormats)
	case len(b.arcs) == 0:
		return nil, fmt.Errorf("%s: found no arcs; expected %s", files[len(files)-1].Name, supportedFormats)
	}
	return b.buildGraph()
}

// formatPattern matches the first line that identifies tree text, DOT or XML.
var formatPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:(<\d+>\|\|--)|((?:strict )?digraph\b)|(<\?xml|<attack_graph))`)
})

// factsPattern matches a line that starts with one of MulVAL's common input facts.
var factsPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(?:attackerLocated|attackGoal|hacl|vulExists|networkServiceInfo)\(.*\)\s*\.`)
})

// formatPrefixBytes is the length of the prefix in which the patterns are searched.
const formatPrefixBytes = 4096

func (b *builder) readFile(file File, text string) error {
	switch match := formatPattern().FindStringSubmatch(text[:min(len(text), formatPrefixBytes)]); {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%s: the file is empty, which is what MulVAL writes when it fails or finds no attack", file.Name)
	case match == nil && strings.Count(text, "\n") >= maxLines:
		return fmt.Errorf("%s: found more than %d lines; a graph may have at most %d nodes and %d arcs", file.Name, maxLines, maxNodes, maxArcs)
	case match == nil:
		return b.readRows(file)
	case match[1] != "":
		return fmt.Errorf("%s: this is MulVAL's indented tree text; use %s", file.Name, supportedFormats)
	case match[2] != "":
		return fmt.Errorf("%s: this is a DOT file, whose edge direction is ambiguous; use %s", file.Name, supportedFormats)
	}
	return b.readXML(file.Name, text)
}
