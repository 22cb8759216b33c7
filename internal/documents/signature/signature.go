// Package signature reads a function's signature as documents give it: in C++, in Python, as a torch schema, or in free form.
package signature

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Signature is a name with its parameters.
type Signature struct {
	// Callee is the name with what qualifies it, such as "torch.ops.npu.scale"; Name is its last part.
	Callee, Name string
	Line         int
	Parameters   []Parameter
	// Returns is the result's type as written, or empty.
	Returns string
	// Cpp marks a C++ declaration, whose names and defaults need not be the schema's.
	Cpp bool
	// Partial marks a list that is sketched with "...", *args or **kwargs.
	Partial bool
}

// Parameter is one parameter. Type and Default are as written, and may be empty.
type Parameter struct {
	Name, Type, Default string
	KeywordOnly         bool
	Line                int
}

// All returns the signatures in a piece of code. A call whose arguments are all names reads as one too.
func All(code markdown.Snippet) []*Signature {
	r := reader{text: strings.ReplaceAll(markdown.StraightenQuotes(markdown.Fold(code.Text)), "→", " -> "), offset: code.Line - 1}
	for token := range syntax.CppTokens(r.text) {
		if token.Kind != syntax.Comment && token.Kind != syntax.Directive { // a directive is a comment in Python
			r.tokens = append(r.tokens, token)
		}
	}
	var found []*Signature
	for i, first := 1, 0; i < len(r.tokens); i++ {
		switch r.tokens[i].Text {
		case ";", "{", "}":
			first = i + 1
		case "(":
			parts, end := r.split(i + 1)
			if s := r.signature(first, i, parts, end); s != nil {
				found = append(found, s)
			}
			i, first = end, end+1
		}
	}
	return found
}

type reader struct {
	text   string
	tokens []syntax.Token
	offset int
}

func (r *reader) source(tokens []syntax.Token) string {
	if len(tokens) == 0 {
		return ""
	}
	last := tokens[len(tokens)-1]
	return strings.Join(strings.Fields(r.text[tokens[0].Start:last.Start+len(last.Text)]), " ")
}

// split returns the parts of the list that starts at a token, and the position of its closing bracket.
func (r *reader) split(start int) (parts [][]syntax.Token, end int) {
	depth := 0
	for end = start; end < len(r.tokens); end++ {
		switch text := r.tokens[end].Text; {
		case text == "(" || text == "[" || text == "{" || text == "<":
			depth++
		case depth > 0 && (text == ")" || text == "]" || text == "}" || text == ">"):
			depth--
		case depth == 0 && (text == "," || text == ")"):
			if end > start {
				parts = append(parts, r.tokens[start:end])
			}
			start = end + 1
			if text == ")" {
				return parts, end
			}
		}
	}
	return nil, end
}

func (r *reader) signature(first, open int, parts [][]syntax.Token, end int) *Signature {
	name := r.tokens[open-1]
	if end == len(r.tokens) || !markdown.IsIdentifier(name.Text) {
		return nil
	}
	start := open - 1
	for start > first && r.tokens[start-1].Start+len(r.tokens[start-1].Text) == r.tokens[start].Start &&
		(r.tokens[start-1].Text == "." || r.tokens[start-1].Text == ":" || markdown.IsIdentifier(r.tokens[start-1].Text)) {
		start--
	}
	if start > first && r.tokens[start-1].Text == "@" {
		return nil
	}
	s := &Signature{Callee: r.source(r.tokens[start:open]), Name: name.Text, Line: name.Line + r.offset}
	keywordOnly := false
	for _, part := range parts {
		switch text := r.source(part); {
		case text == "*":
			keywordOnly = true
		case text == "/" || text == "void":
		case strings.HasPrefix(text, "*") || strings.HasPrefix(text, "..") || strings.HasPrefix(text, "…"):
			s.Partial = true
		default:
			parameter, ok := r.parameter(part)
			if !ok {
				return nil
			}
			parameter.KeywordOnly = keywordOnly
			s.Partial = s.Partial || parameter.Default == "..."
			s.Parameters = append(s.Parameters, parameter)
			s.Cpp = s.Cpp || strings.Contains(parameter.Type, "::") || strings.Contains(parameter.Type, "GM_ADDR") || strings.ContainsAny(parameter.Type, "&*")
		}
	}
	s.Returns = r.afterArrow(end + 1)
	if s.Returns == "" && s.Cpp && first < start {
		s.Returns = r.source(r.tokens[first:start])
	}
	return s
}

// maxResultTokens stops the search for the end of a result whose bracket is not closed.
const maxResultTokens = 256

func (r *reader) afterArrow(at int) string {
	if at+2 >= len(r.tokens) || r.tokens[at].Text != "-" || r.tokens[at+1].Text != ">" {
		return ""
	}
	depth, end := 0, at+2
	for ; end < min(len(r.tokens), at+maxResultTokens); end++ {
		token := r.tokens[end]
		if depth <= 0 && (token.Line > r.tokens[max(at+2, end-1)].Line || token.Text == ":" || token.Text == ";") {
			break
		}
		switch token.Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
	}
	return r.source(r.tokens[at+2 : end])
}

func (r *reader) parameter(tokens []syntax.Token) (Parameter, bool) {
	p := Parameter{Line: tokens[0].Line + r.offset}
	if i := slices.IndexFunc(tokens, func(t syntax.Token) bool { return t.Text == "=" }); i > 0 {
		tokens, p.Default = tokens[:i], r.source(tokens[i+1:])
	}
	last := len(tokens) - 1
	switch {
	case last >= 2 && tokens[1].Text == ":" && tokens[2].Text != ":": // x: Tensor
		p.Name, p.Type = tokens[0].Text, r.source(tokens[2:])
	case last >= 2 && tokens[1].Text == "[" && (tokens[last].Text == "]" || dtype.Name(tokens[last].Text) != ""): // x[B,N] fp16
		p.Name, p.Type = tokens[0].Text, r.source(tokens[1:])
	case last == 1 && tokens[1].Text == "?":
		p.Name = tokens[0].Text
	default:
		p.Name, p.Type = tokens[last].Text, r.source(tokens[:last])
	}
	return p, markdown.IsIdentifier(p.Name) && !strings.HasSuffix(p.Type, ".")
}

// Names returns the parameters' names.
func (s *Signature) Names() []string {
	return xslices.Map(s.Parameters, func(parameter Parameter) string { return parameter.Name })
}

// Results returns how many values are returned, where the type says so.
func (s *Signature) Results() (count int, known bool) {
	text := strings.TrimSpace(s.Returns)
	lower := strings.ToLower(text)
	switch {
	case text == "None" || text == "void" || text == "()":
		return 0, true
	case text == "Tensor" || text == "torch.Tensor" || text == "at::Tensor":
		return 1, true
	case strings.Contains(text, "..") || strings.Contains(text, "…") || !strings.HasSuffix(text, ")") && !strings.HasSuffix(text, "]") && !strings.HasSuffix(text, ">"):
		return 0, false
	case !strings.HasPrefix(text, "(") && !strings.HasPrefix(lower, "tuple[") && !strings.HasPrefix(lower, "std::tuple<"):
		return 0, false
	}
	depth := 0
	count = 1
	for _, c := range strings.TrimRight(text[:len(text)-1], ", ") {
		switch {
		case strings.ContainsRune("([<", c):
			depth++
		case strings.ContainsRune(")]>", c):
			depth--
		case c == ',' && depth == 1:
			count++
		}
	}
	return count, true
}

// IsFor reports whether the signature bears an operator's name, in snake case or camel case.
func (s *Signature) IsFor(operator string) bool {
	plain := func(name string) string { return markdown.Squeeze(strings.TrimPrefix(name, "npu_")) }
	return plain(s.Name) == plain(operator)
}

// Named returns the first signature that is for an operator, or nil.
func Named(signatures []*Signature, operator string) *Signature {
	return xslices.Find(signatures, func(s *Signature) bool { return s.IsFor(operator) })
}

// In returns the signatures in a block: its code, the inline code of its prose, or prose that is nothing else.
func In(block *markdown.Block) []*Signature {
	if block.Kind == markdown.Code {
		return All(block.Snippet())
	}
	found := xslices.FlatMap(block.Spans(), All)
	if before, _, _ := strings.Cut(block.Text, "("); block.Kind == markdown.Prose && !strings.Contains(block.Text, "`") &&
		!strings.HasSuffix(before, " ") && len(strings.Fields(before)) <= 3 && !strings.HasPrefix(before, "*") {
		found = All(block.Snippet())
	}
	return found
}
