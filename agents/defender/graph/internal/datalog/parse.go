package datalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxClauseTokens bounds the size of one clause, and with it the cost of a unification.
const maxClauseTokens = 500

// tokenPattern matches whitespace or a comment (group 1), or one token: a quoted atom,
// a name, a number or dotted address, the operator :-, or any other character.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([\s\p{Zs}]+|%[^\n]*|/\*(?s:.*?)\*/)|'(?:[^'\n]|'')*'|"[^"\n]*"|[\pL_][\pL\d_]*|-?\d+(?:\.\d+)*|:-|.)`)
})

// A parser reads clauses with one token of lookahead. After an error, token is "".
type parser struct {
	program    *Program
	name, rest string
	token      string
	line       int
	err        error

	tokenCount int      // of the current clause
	variables  []string // of the current clause, by number
	singletons []string
}

// ParseClauses parses text, without adding the clauses to p. Errors start with name and
// the line. The clause wrapper(A) is returned in wrapped as the fact A.
func (p *Program) ParseClauses(name, text, wrapper string) (clauses, wrapped []*Clause, err error) {
	r := &parser{program: p, name: name, rest: text, line: 1}
	for r.readToken(); r.token != ""; {
		clause, isWrapped := r.parseClause(wrapper)
		if isWrapped {
			wrapped = append(wrapped, clause)
		} else {
			clauses = append(clauses, clause)
		}
	}
	return clauses, wrapped, r.err
}

func (r *parser) readToken() {
	r.token = ""
	for r.token == "" && r.rest != "" && r.err == nil {
		match := tokenPattern().FindStringSubmatch(r.rest)
		r.rest = r.rest[len(match[0]):]
		r.line += strings.Count(match[1], "\n")
		if match[1] == "" {
			r.token = match[0]
		}
	}
	r.tokenCount++
	if r.tokenCount > maxClauseTokens {
		r.setError(fmt.Sprintf("a clause of at most %d tokens", maxClauseTokens))
	}
}

func (r *parser) setError(expected string) {
	if r.err == nil && r.token == "" {
		r.err = fmt.Errorf("%s:%d: found the end of the file, expected %s", r.name, r.line, expected)
	} else if r.err == nil {
		r.err = fmt.Errorf("%s:%d: found %.40q, expected %s", r.name, r.line, r.token, expected)
	}
	r.token = ""
}

// acceptToken consumes the current token if it equals token.
func (r *parser) acceptToken(token string) bool {
	if r.token != token {
		return false
	}
	r.readToken()
	return true
}

func (r *parser) requireToken(token, expected string) {
	if !r.acceptToken(token) {
		r.setError(expected)
	}
}

func (r *parser) parseClause(wrapper string) (clause *Clause, isWrapped bool) {
	r.tokenCount = 0
	r.variables = nil
	r.singletons = nil
	clause = &Clause{Line: r.line}
	isWrapped = r.acceptToken(wrapper)
	if isWrapped {
		r.requireToken("(", "( after "+wrapper)
	}
	clause.Head = r.parseAtom()
	if isWrapped {
		r.requireToken(")", ") after the argument of "+wrapper)
	} else if r.acceptToken(":-") {
		for more := true; more; more = r.acceptToken(",") {
			clause.Body = append(clause.Body, r.parseAtom())
		}
	}
	r.requireToken(".", "a period at the end of the clause")
	clause.variableCount = len(r.variables)
	clause.Singletons = r.singletons
	return clause, isWrapped
}

func (r *parser) parseAtom() Atom {
	atom := Atom{Predicate: r.token}
	if !isPlainName(r.token) {
		r.setError("a predicate that starts with a lower-case letter; directives, operators and negation are not supported")
	}
	r.readToken()
	r.requireToken("(", "( after "+atom.Predicate)
	for more := true; more; more = r.acceptToken(",") {
		atom.Arguments = append(atom.Arguments, r.parseTerm())
	}
	r.requireToken(")", "a comma or ); quote an argument that contains punctuation or spaces, as in 'CVE-2002-0392'")
	return atom
}

func (r *parser) parseTerm() Term {
	defer r.readToken()
	text := r.token
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case first == '_' || unicode.IsUpper(first):
		return r.internVariable(text)
	case (first == '\'' || first == '"') && len(text) > 1:
		return r.program.internConstant(strings.ReplaceAll(text[1:len(text)-1], "''", "'"), false)
	case unicode.IsLetter(first) || unicode.IsDigit(first) || first == '-' && len(text) > 1:
		return r.program.internConstant(text, !unicode.IsLetter(first) && strings.Count(text, ".") <= 1)
	}
	r.setError("a name, a number, a quoted atom or a variable")
	return 0
}

func (r *parser) internVariable(name string) Term {
	if number := slices.Index(r.variables, name); number >= 0 && name != "_" {
		r.singletons = slices.DeleteFunc(r.singletons, func(singleton string) bool { return singleton == name })
		return ^Term(number)
	}
	if name[0] != '_' {
		r.singletons = append(r.singletons, name)
	}
	r.variables = append(r.variables, name)
	return ^Term(len(r.variables) - 1)
}

// internConstant returns the symbol for text. Unlike in Prolog, 80 and '80' are equal.
func (p *Program) internConstant(text string, isNumber bool) Term {
	if term, found := p.symbolIndexes[text]; found {
		return term
	}
	p.symbolIndexes[text] = Term(len(p.symbols))
	if !isNumber && !isPlainName(text) {
		text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	p.symbols = append(p.symbols, text)
	return Term(len(p.symbols) - 1)
}

// isPlainName reports whether text is an atom that needs no quotes.
func isPlainName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first) && !strings.ContainsFunc(text, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}
