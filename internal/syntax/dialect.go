package syntax

import "slices"

var qualifiers = []string{
	"__aicore__", "__aicpu__", "__global__", "__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__fbuf__",
	"__forceinline__", "__inline__", "__local_mem__", "__simd_vf__", "__simt_vf__", "CATLASS_DEVICE", "CATLASS_HOST_DEVICE", "CATLASS_GLOBAL",
}

// plainCpp blanks what the C++ grammar does not know. The length stays the same, so that positions hold.
func plainCpp(text string) []byte {
	plain := []byte(text)
	for token := range CppTokens(text) {
		if token.Kind == Word && slices.Contains(qualifiers, token.Text) {
			for i := range len(token.Text) {
				plain[token.Start+i] = ' '
			}
		}
	}
	return plain
}
