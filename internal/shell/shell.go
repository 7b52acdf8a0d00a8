// Package shell quotes command lines for a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

var unquotedWordPattern = regexp.MustCompile(`^[\w%+,./:=@-]+$`)

// Join returns a command line that a shell parses as exactly words.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !unquotedWordPattern.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
