package syntax

import (
	"slices"
	"strings"
)

// SplitDirective returns a preprocessor line's keyword, such as "ifdef", and the rest of it,
// in which spaces stand for comments and continuations.
func SplitDirective(directive string) (keyword, rest string) {
	rest = strings.TrimLeft(plainDirective(directive)[1:], " \t")
	n := 0
	for n < len(rest) && isWordByte(rest[n]) {
		n++
	}
	return rest[:n], rest[n:]
}

// plainDirective returns a directive of the same length, on one line and without comments.
func plainDirective(directive string) string {
	directive = strings.ReplaceAll(directive, "\\\n", "  ")
	if !strings.Contains(directive, "/*") && !strings.Contains(directive, "//") {
		return directive
	}
	plain := []byte(directive)
	for token := range CppTokens(strings.ReplaceAll(directive, "#", " ")) {
		if token.Kind == Comment {
			blank(plain[token.Start:token.End()])
		}
	}
	return string(plain)
}

// group is an #if with its branches, while it is being read.
type group struct {
	// directives are positions in the list of tokens.
	directives []int
	// depth is the nesting of brackets at the #if, and firstDepth that at the end of the first branch.
	depth, firstDepth int
	// splits means that a directive stands inside a statement, or that a branch leaves a bracket open.
	splits bool
}

// settleDirectives leaves the directives that stand between statements, which the grammar knows.
// Of any other #if it shows the first branch alone. Hidden tokens leave the list.
func (r *rewriter) settleDirectives() {
	var (
		open []group
		// hiddenTo holds, for the first token of each hidden run, the position after its last.
		hiddenTo = make([]int32, len(r.tokens))
		parens   []int
		opener   int // of the latest closing parenthesis
		depth    int
		last     = -1 // the latest token of code
	)
	drop := func(first, last int) { hiddenTo[first] = int32(last + 1) }
	for i, token := range r.tokens {
		if token.Kind != Directive {
			switch token.Text {
			case "(":
				depth++
				parens = append(parens, i)
			case "{":
				depth++
			case ")":
				depth--
				if len(parens) > 0 {
					opener, parens = parens[len(parens)-1], parens[:len(parens)-1]
				}
			case "}":
				depth--
			}
			last = i
			continue
		}
		between := r.endsStatement(last, opener) && !slices.Contains([]string{"else", ",", ")", ";"}, r.at(i+1))
		keyword, _ := SplitDirective(token.Text)
		r.tidyDirective(token)
		switch {
		case strings.HasPrefix(keyword, "if"):
			open = append(open, group{directives: []int{i}, depth: depth, splits: !between})
		case len(open) == 0 || keyword != "endif" && !strings.HasPrefix(keyword, "el"):
			if !between || keyword == "pragma" {
				drop(i, i)
			}
		default:
			g := &open[len(open)-1]
			if len(g.directives) == 1 {
				g.firstDepth = depth
			}
			g.directives = append(g.directives, i)
			g.splits = g.splits || !between || depth != g.depth
			depth = g.depth
			if keyword != "endif" {
				continue
			}
			if g.splits {
				drop(g.directives[0], g.directives[0])
				drop(g.directives[1], i)
			}
			depth, open = g.firstDepth, open[:len(open)-1]
		}
	}
	kept := r.tokens[:0]
	for i := 0; i < len(r.tokens); {
		if end := int(hiddenTo[i]); end > 0 {
			r.hide(i, end-1)
			i = end
		} else {
			kept = append(kept, r.tokens[i])
			i++
		}
	}
	r.tokens = kept
}

// endsStatement reports whether the token at i can be the last of a statement or declaration.
func (r *rewriter) endsStatement(i, opener int) bool {
	switch r.at(i) {
	case "", ";", "{", "}":
		return true
	case ":":
		return slices.Contains([]string{"public", "private", "protected"}, r.at(i-1))
	case ")":
		// A macro needs no semicolon.
		return isCapitals(r.at(opener-1)) && r.at(opener-2) != "=" && r.at(opener-2) != ","
	}
	return false
}

// tidyDirective hides what the grammar does not know in a directive: comments, __has_include and spaces at its end.
func (r *rewriter) tidyDirective(token Token) {
	line := strings.TrimRight(plainDirective(token.Text), " \t")
	if keyword, rest := SplitDirective(line); (keyword == "if" || keyword == "elif") && strings.Contains(rest, "__has_include") {
		line = strings.TrimSuffix(line, rest) + " 1"
	}
	blank(r.plain[token.Start:token.End()])
	copy(r.plain[token.Start:token.End()+1], line+"\n")
}
