package emulation

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// compileError is one of g++'s errors.
type compileError struct {
	place, message string
	// context names the template that was being instantiated, and notes holds the lines that explain the error.
	context, notes string
}

func compileErrors(compilerOutput string) []compileError {
	var errs []compileError
	var context string
	var notes []string
	for line := range strings.Lines(compilerOutput) {
		if place, message, found := strings.Cut(line, " error: "); found {
			errs = append(errs, compileError{place: place, message: message, context: context})
		} else if strings.Contains(line, ": In instantiation of ") {
			context = line
		} else if len(errs) == 1 && strings.Contains(line, " note: ") {
			notes = append(notes, line)
		}
	}
	// Only the first error is judged by its notes.
	if len(errs) > 0 {
		errs[0].notes = strings.Join(notes, "")
	}
	return errs
}

// unknownNames holds each way in which g++ says that a name is unknown.
var unknownNames = sync.OnceValue(func() []*regexp.Regexp {
	const name, scope = `'(?P<name>[\w:]+)'`, `'(?P<scope>[^']*)'(?: \{aka '(?P<meant>[^']*)'\})?`
	return []*regexp.Regexp{
		regexp.MustCompile(`^` + name + ` (?:is not a member of|has not been declared in) ` + scope),
		regexp.MustCompile(`^` + name + ` in (?:namespace )?` + scope + ` does not name`),
		regexp.MustCompile(`^` + scope + ` has no (?:non-static data )?member named ` + name),
		regexp.MustCompile(`^no (?:type|class template) named ` + name + ` in ` + scope),
		regexp.MustCompile(`^` + name + ` (?:was not declared|has not been declared|is not a |does not name)`),
		regexp.MustCompile(`^there are no arguments to ` + name),
		regexp.MustCompile(`incomplete type '(?:const |struct )*(?P<name>[\w:]+)`),
	}
})

// unknownName returns the name that the error is about, with its scope, or "" for an error of another kind.
func (e compileError) unknownName() string {
	for _, pattern := range unknownNames() {
		if match := pattern.FindStringSubmatchIndex(e.message); match != nil {
			group := func(name string) string { return string(pattern.ExpandString(nil, "$"+name, e.message, match)) }
			scope := withoutTemplateArguments(cmp.Or(group("meant"), group("scope")))
			return strings.TrimPrefix(scope[strings.LastIndexByte(scope, ' ')+1:]+"::"+group("name"), "::")
		}
	}
	return ""
}

// unexpectedWord returns the word at which parsing failed, if that is the error.
func (e compileError) unexpectedWord() string {
	if !strings.HasPrefix(e.message, "expected ") {
		return ""
	}
	_, word, _ := strings.Cut(e.message, " before '")
	word, _, _ = strings.Cut(word, "'")
	return word
}

func withoutTemplateArguments(text string) string {
	var kept strings.Builder
	depth := 0
	for _, r := range text {
		switch {
		case r == '<':
			depth++
		case r == '>' && depth > 0:
			depth--
		case depth == 0:
			kept.WriteRune(r)
		}
	}
	return kept.String()
}
