package diagnose

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// matches reports whether the line has the signature. Looking for its clues first makes a long log far quicker to read.
func (s signature) matches(line string) bool {
	hasClue := slices.ContainsFunc(s.clues, func(clue string) bool { return strings.Contains(line, clue) })
	return hasClue && s.pattern.MatchString(line)
}

// cluesOf returns texts of which every match of the expression holds one. Where it knows none, that is the empty text.
func cluesOf(re *syntax.Regexp) []string {
	clues := []string{""}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
	case syntax.OpCapture, syntax.OpConcat:
		for _, part := range re.Sub {
			if others := cluesOf(part); shortest(others) > shortest(clues) {
				clues = others
			}
		}
	case syntax.OpAlternate:
		clues = xslices.FlatMap(re.Sub, cluesOf)
	}
	return clues
}

func shortest(texts []string) int {
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}
