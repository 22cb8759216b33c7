package cpu

import (
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// placeOfWord returns the first word in the files' code that fits, and its place.
func placeOfWord(p *project.Project, names []string, fits func(word string) bool) (string, project.Place) {
	for _, name := range names {
		text, _ := p.Text(name)
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Word && fits(token.Text) {
				return token.Text, project.Place{Path: name, Line: token.Line}
			}
		}
	}
	return "", project.Place{}
}
