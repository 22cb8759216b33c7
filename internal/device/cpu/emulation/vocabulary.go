package emulation

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// vocabulary is what some C++ texts say of names.
type vocabulary struct {
	declared map[string]bool
	// opensAscendC tells that the vendor's names need no qualifier.
	opensAscendC bool
	// readsTiling tells that a GET_TILING_DATA macro is used, whose struct the vendor's build may generate.
	readsTiling bool
}

// readVocabulary takes a word that follows a type, or a keyword such as class, for a declaration.
func readVocabulary(sources []string) vocabulary {
	v := vocabulary{declared: map[string]bool{}}
	beforeUses := strings.Fields(`return else do case new typename template const constexpr static inline public private protected
		__aicore__ __gm__ __ubuf__`)
	for _, source := range sources {
		var last syntax.Token
		for token := range cpp.Code(source) {
			if token.Kind == syntax.Word {
				v.opensAscendC = v.opensAscendC || last.Text == "namespace" && token.Text == "AscendC"
				v.readsTiling = v.readsTiling || strings.HasPrefix(token.Text, "GET_TILING_DATA")
				if last.Kind == syntax.Word && !slices.Contains(beforeUses, last.Text) {
					v.declared[token.Text] = true
				}
			}
			last = token
		}
	}
	return v
}

// emulatedVocabulary has every word of the kernel API's code, since macros declare much of it.
var emulatedVocabulary = sync.OnceValue(func() vocabulary {
	headers, _ := fs.Glob(Headers, IncludeDir+headerFolder+"*.h") // the pattern is valid
	return everyWordOf(xslices.Map(append(headers, IncludeDir+"/opdev/machine.h"), func(header string) string {
		text, _ := Headers.ReadFile(header) // it is embedded
		return string(text)
	}))
})

func everyWordOf(texts []string) vocabulary {
	v := vocabulary{declared: map[string]bool{}}
	for _, text := range texts {
		for token := range syntax.CppTokens(strings.ReplaceAll(text, "#", " ")) {
			if token.Kind == syntax.Word {
				v.declared[token.Text] = true
			}
		}
	}
	return v
}

// resembling returns the declared names that a name could be a slip for.
func (v vocabulary) resembling(name string) (words []string) {
	for word := range v.declared {
		if word != name && IsSlip(name, word) {
			words = append(words, word)
		}
	}
	return words
}

// IsSlip reports whether a name could be a mistyping of another: it differs in case, by one edit, by two letters
// swapped, or in a long name by two edits.
func IsSlip(typed, meant string) bool {
	const long, longest = 8, 200 // the distance is quadratic
	if len(typed) > longest || max(len(typed)-len(meant), len(meant)-len(typed)) > 2 {
		return false
	}
	typed, meant = strings.ToLower(typed), strings.ToLower(meant)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	distance := levenshtein.ComputeDistance(typed, meant)
	return distance <= 1 || distance == 2 && (len(meant) >= long || slices.Equal(letters(typed), letters(meant)))
}
