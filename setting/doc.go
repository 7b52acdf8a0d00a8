// Package setting reads the keys of a scenario.
//
// [Parse] turns YAML into a [Document], and [Document.WithOverrides] applies overrides
// such as --set. A read function then reads the document through a [Section]. Each call
// declares a key, with its default, range and help text, and returns its value:
//
//	share := s.Fraction("share", 0.05, "Fraction of the nodes that are malicious.")
//
// That one call decodes and validates the key, adds it to the stored scenario
// ([ResolvedConfig.YAML]), and documents it ([DescribeKeys]).
//
// A read function checks no errors. After the first error every call returns its
// default, and [Document.Read] reports the error with file, line and key. A key that was
// not read is an error too, as is one passed to [Section.MarkIneffective]. A read
// function may be called repeatedly and concurrently, so it must have no side effects.
//
// Keys and enumeration values are case-insensitive. A key set to null is absent.
package setting
