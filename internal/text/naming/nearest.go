// Package naming takes names apart, finds what a mistyped one was meant to be, and writes shapes and counts.
package naming

import (
	"fmt"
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

// Shape writes sizes as "[8, 4096]".
func Shape(sizes []int64) string { return strings.ReplaceAll(fmt.Sprint(sizes), " ", ", ") }
