package syntax

import (
	"slices"
	"strings"
)

// plainCpp rewrites what the C++ grammar does not know: AscendC's qualifiers and launches, macros that
// stand for qualifiers or statements, and directives in the middle of a statement. Positions stay
// the same. A newline is added at the end, without which a last directive would be an error.
func plainCpp(text string) string {
	r := rewriter{text: text, plain: []byte(text + "\n"), tokens: make([]Token, 0, len(text)/6)}
	for token := range CppTokens(text) {
		if token.Kind != Comment {
			r.tokens = append(r.tokens, token)
		}
	}
	r.settleDirectives()
	r.matchParentheses()
	for i, token := range r.tokens {
		switch {
		case token.Kind == Word:
			r.rewriteWord(i)
		case token.Text == "<" && strings.HasPrefix(text[token.Start:], "<<<"):
			r.rewriteLaunch(i)
		case token.Text == "{" && r.at(i-1) == "=" && r.at(i+1) == "}" && (r.at(i+2) == "," || r.at(i+2) == ")"):
			// A parameter whose default is {}.
			r.hide(i, i+1)
			r.plain[token.Start] = '0'
		}
	}
	return string(r.plain)
}

type rewriter struct {
	text   string
	plain  []byte
	tokens []Token
	// closers holds, at each opening parenthesis, the position of its partner.
	closers []int32
}

// at returns the text of a token, or "" outside the file.
func (r *rewriter) at(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i].Text
}

func (r *rewriter) is(i int, kind TokenKind) bool {
	return i >= 0 && i < len(r.tokens) && r.tokens[i].Kind == kind
}

// hide keeps the tokens from first to last from the parser.
func (r *rewriter) hide(first, last int) { blank(r.plain[r.tokens[first].Start:r.tokens[last].End()]) }

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

// putAfter writes a symbol in place of the space or the comment behind a token. It returns false if there is none.
func (r *rewriter) putAfter(i int, symbol byte) bool {
	gap := r.plain[r.tokens[i].End():]
	if i+1 < len(r.tokens) {
		gap = gap[:r.tokens[i+1].Start-r.tokens[i].End()]
	}
	if len(gap) == 0 {
		return false
	}
	if gap[0] > ' ' {
		blank(gap)
	}
	gap[0] = symbol
	return true
}

// longestMacro bounds the tokens of a macro's call and the bytes of a launch, which keeps the rewrite linear.
const longestMacro = 2000

// matchParentheses fills closers.
func (r *rewriter) matchParentheses() {
	r.closers = make([]int32, len(r.tokens))
	var open []int
	for i, token := range r.tokens {
		if token.Text == "(" {
			open = append(open, i)
		} else if n := len(open); token.Text == ")" && n > 0 {
			r.closers[open[n-1]] = int32(i)
			open = open[:n-1]
		}
	}
}

// closer returns the parenthesis that closes the one at i, or -1.
func (r *rewriter) closer(i int) int {
	if last := int(r.closers[i]); last > 0 && last-i < longestMacro {
		return last
	}
	return -1
}

func (r *rewriter) rewriteWord(i int) {
	switch word := r.tokens[i].Text; {
	case word == "if" && r.is(i+1, Word) && isCapitals(r.at(i+1)):
		// if ASCEND_IS_AIV {
		if r.putAfter(i, '(') && !r.putAfter(i+1, ')') {
			r.plain[r.tokens[i+1].End()-1] = ')'
		}
	case word == "return" || word == "continue" || word == "break":
		if r.at(i-1) != "," {
			return
		}
		// A statement as a macro's argument.
		r.hide(i, i)
		if r.at(i+1) == ")" || r.at(i+1) == "," {
			r.plain[r.tokens[i].Start] = '0'
		}
	case word == "aicore" && r.at(i+1) == "]":
		// [aicore], or [host, aicore].
		if r.at(i-1) == "[" {
			r.hide(i-1, i+1)
		} else if r.at(i-3) == "[" {
			r.hide(i-3, i+1)
		}
	case word == "template" && r.at(i+2) == "(" && r.is(i+1, Word), word == "typename" && r.at(i+2) == ":" && r.buildsValue(i):
		// Compilers accept these where they are not needed, and the grammar does not.
		r.hide(i, i)
	case word == "operator" && r.at(i+1) == "(" && r.at(i+2) == ")":
		r.rewriteCallOperator(i)
	case word[0] == '_' && isAttribute(word), word == "LAUNCH_BOUND":
		if r.at(i+1) == "(" && r.closer(i+1) > 0 {
			r.hide(i, r.closer(i+1))
		}
	case word[0] == '_' && isQualifier(word):
		r.hide(i, i)
	case !isCapitals(word) || r.at(i-1) == "if":
	case r.at(i+1) == "(":
		r.rewriteMacroCall(i)
	case r.standsForQualifier(i):
		r.hide(i, i)
	}
}

// rewriteCallOperator drops the template arguments of operator()<AIC>(params), and makes a plain name of object.operator().
func (r *rewriter) rewriteCallOperator(i int) {
	const longest = 16
	closer := slices.IndexFunc(r.tokens[i:min(len(r.tokens), i+longest)], func(t Token) bool { return t.Text == ">" })
	if r.at(i+3) == "<" && closer > 0 {
		r.hide(i+3, i+closer)
	}
	if r.at(i-1) == "." || r.at(i-1) == "template" || r.at(i-2)+r.at(i-1) == "->" {
		r.hide(i+1, i+2)
		r.plain[r.tokens[i].Start] = '_'
	}
}

// buildsValue reports whether the typename at i starts an expression such as typename Kernel::Params{x}.
func (r *rewriter) buildsValue(i int) bool {
	for i++; r.is(i, Word) && r.at(i+1) == ":" && r.at(i+2) == ":"; {
		i += 3
	}
	return r.at(i+1) == "{" || r.at(i+1) == "("
}

func isAttribute(word string) bool {
	return slices.Contains([]string{"__attribute__", "__launch_bounds__", "__mix__", "__schedmode__", "_Pragma"}, word)
}

// isQualifier reports whether a word is one such as __aicore__, __gm__ or __ubuf__.
func isQualifier(word string) bool {
	return len(word) > 4 && strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__") && word == strings.ToLower(word) &&
		!slices.Contains([]string{"__func__", "__asm__", "__typeof__", "__alignof__"}, word) ||
		word == "__VEC_SCOPE__" || word == "__BLOCK_LOCAL__"
}

// isCapitals reports whether a word is spelt as macros are.
func isCapitals(word string) bool {
	for i := range len(word) {
		if c := word[i]; (c < 'A' || c > 'Z') && c != '_' && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return len(word) > 2
}

// startsStatement reports whether a statement or a declaration can begin at i.
func (r *rewriter) startsStatement(i int) bool {
	switch r.at(i - 1) {
	case "", ";", "{", "}":
		return true
	case ":":
		return r.at(i-2) != ":"
	case ")":
		return r.plain[r.tokens[i-1].End()] == ';' // a macro that was given its semicolon
	}
	afterQualifier := r.is(i-1, Word) && r.plain[r.tokens[i-1].Start] == ' '
	return r.is(i-1, Directive) || afterQualifier && r.tokens[i-1].Line < r.tokens[i].Line
}

// standsForQualifier reports whether the capitals at i are a macro such as CATLASS_DEVICE or HOST_API.
func (r *rewriter) standsForQualifier(i int) bool {
	word, next := r.at(i), r.at(i+1)
	if !r.is(i+1, Word) && next != "~" {
		return false
	}
	for _, ending := range []string{"DEVICE", "INLINE", "AICORE", "_API", "_GLOBAL", "_EXPORT", "_HOST", "EXTERN_C", "RESTRICT"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	if isQualifier(next) {
		next = r.at(i + 2)
	}
	switch next {
	case "void", "inline", "static", "auto", "explicit", "template", "namespace", "class", "struct", "using", "typedef", "extern", "for":
		return r.startsStatement(i) || r.at(i-1) == ">" || r.is(i-1, Word)
	case "const", "constexpr", "operator", "volatile", "and", "or":
		return false
	}
	// A type is followed by one name only.
	twoNamesFollow := r.is(i+2, Word) && !isQualifier(r.at(i+1))
	macroFollows := r.tokens[i].Line < r.tokens[i+1].Line && isCapitals(next)
	return (twoNamesFollow || macroFollows) && r.startsStatement(i)
}

// rewriteMacroCall ends a macro that is a whole statement or declaration without its semicolon.
func (r *rewriter) rewriteMacroCall(i int) {
	if !r.startsStatement(i) {
		return
	}
	last := r.closer(i + 1)
	if last < 0 {
		return
	}
	next := r.at(last + 1)
	if next != "{" {
		r.rewriteMacroArguments(i+2, last)
	}
	// In an initialiser, a brace comes before and after the macro.
	closesBlock := next == "}" && (r.at(i-1) != "{" || r.at(i-2) == ")")
	endsLine := last+1 == len(r.tokens) || r.tokens[last+1].Line > r.tokens[last].Line
	if closesBlock || endsLine && (next == "" || r.is(last+1, Word) || r.is(last+1, Directive)) {
		r.putAfter(last, ';')
	}
}

// rewriteLaunch turns kernel<<<blocks, l2, stream>>>(x) into kernel(blocks, l2, stream)(x).
func (r *rewriter) rewriteLaunch(i int) {
	start := r.tokens[i].Start
	length := strings.Index(r.text[start:min(len(r.text), start+longestMacro)], ">>>")
	if length > 0 {
		copy(r.plain[start:], "(  ")
		copy(r.plain[start+length:], "  )")
	}
}

// rewriteMacroArguments makes names of the arguments that are types, and drops a trailing comma.
func (r *rewriter) rewriteMacroArguments(first, last int) {
	for i := first; i < last; i++ {
		token := r.tokens[i]
		switch before, after := r.at(i-1), r.at(i+1); {
		case token.Text == "," && after == ")":
			r.hide(i, i)
		case token.Kind == Word && (before == "," || i == first) && (after == "," || i+1 == last) && isBuiltinType(token.Text):
			r.plain[token.Start] = '_'
		}
	}
}

func isBuiltinType(word string) bool {
	return strings.HasSuffix(word, "_t") || slices.Contains([]string{"float", "double", "int", "bool", "char", "void"}, word)
}
