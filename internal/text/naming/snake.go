package naming

import (
	"strings"
	"unicode"
)

// Words returns the ASCII words of a name such as RMSNormV2 or rms-norm, in lower case.
func Words(name string) []string {
	var spaced strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if unicode.IsUpper(r) && i > 0 && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// LetterRuns splits a name at all but letters, and puts the parts in lower case.
func LetterRuns(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
