// Package naming takes names apart, and finds what a mistyped one was meant to be.
package naming

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the first candidate that is fewest edits away, or "" if there are none.
func Nearest(word string, candidates []string) string {
	const longest = 200 // the distance is quadratic
	word = strings.ToLower(word[:min(len(word), longest)])
	nearest, least := "", -1
	for _, candidate := range candidates {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); least < 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
