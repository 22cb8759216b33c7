package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Stages says which steps of a vector kernel some files may hold. In doubt, a step is taken to be there.
type Stages struct {
	CopiesIn, Computes, CopiesOut bool
	// ExpectsInput and ExpectsCompute mean that the kernel is laid out for these steps.
	ExpectsInput, ExpectsCompute bool
}

// Whole reports whether all three steps are there.
func (s Stages) Whole() bool { return s.CopiesIn && s.Computes && s.CopiesOut }

// StagesOf reads the steps from tokens, so that it has an answer for code that does not parse.
func StagesOf(p *project.Project, files []string) Stages {
	r := stageReader{global: map[string]bool{}, local: map[string]bool{}, defined: map[string]bool{}, calls: map[firstArgument]bool{}}
	for _, name := range files {
		text, _ := p.Text(name)
		r.tokens = slices.AppendSeq(r.tokens[:0], cpp.Tokens(text))
		for i, token := range r.tokens {
			if token.Kind == syntax.Word {
				r.readWord(i)
			}
		}
	}
	return r.conclude()
}

// stageReader gathers names first, since a tensor may be declared after its use or in another file.
type stageReader struct {
	Stages
	tokens []syntax.Token
	// global and local hold the names of tensors, and defined those of the kernel's own functions.
	global, local, defined map[string]bool
	// read and written are the tensors of copies, GetValue and SetValue.
	read, written []string
	calls         map[firstArgument]bool
}

// firstArgument is a call of a free function whose first argument is a name.
type firstArgument struct{ function, name string }

func (r *stageReader) at(i int) string { return cpp.At(r.tokens, i) }

func (r *stageReader) readWord(i int) {
	switch word, next := r.at(i), afterTemplate(r.tokens, i+1); {
	case word == "GlobalTensor":
		declare(r.global, r.tokens[next:])
	case word == "LocalTensor":
		declare(r.local, r.tokens[next:])
	case word == "auto" && r.at(i+2) == "=" && (r.at(i+5) == "AllocTensor" || r.at(i+5) == "DeQue"):
		r.local[r.at(i+1)] = true
	case word == "VECIN":
		r.ExpectsInput = true
	case word == "__gm__" && r.declaresPointer(i):
		// A raw pointer can be read and written without any call.
		r.CopiesIn, r.CopiesOut = true, true
	case word == "Bind" || word == "DAGSch":
		r.Computes = true // CANN's operator templates describe the arithmetic in types
	case r.at(next) == "(":
		r.readCall(i, next)
	}
}

// declaresPointer tells "__gm__ half *p" from a cast.
func (r *stageReader) declaresPointer(i int) bool {
	const longest = 16
	rest := r.tokens[i:min(len(r.tokens), i+longest)]
	star := slices.IndexFunc(rest, func(token syntax.Token) bool { return token.Text == "*" })
	return star >= 0 && star+1 < len(rest) && rest[star+1].Kind == syntax.Word
}

// readCall reads the word at i, whose parenthesis is at open.
func (r *stageReader) readCall(i, open int) {
	switch word := r.at(i); {
	case r.at(i-1) == "void":
		r.defined[word] = true
	case strings.HasPrefix(word, "DataCopy") && !strings.HasSuffix(word, "Params"):
		names := firstTwoNames(r.tokens[open:])
		r.written, r.read = append(r.written, names[0]), append(r.read, names[1])
	case word == "SetValue":
		r.written, r.Computes = append(r.written, r.at(i-2)), true
	case word == "GetValue":
		r.read = append(r.read, r.at(i-2))
	case strings.HasPrefix(word, "copy_gm_to"):
		r.CopiesIn = true
	case strings.HasPrefix(word, "copy_ubuf_to_gm"), word == "InitGlobalMemory", word == "InitOutput":
		r.CopiesOut = true
	case r.at(i-1) != "." && r.at(i-1) != ">" && (r.at(open+2) == "," || r.at(open+2) == "["):
		r.calls[firstArgument{word, r.at(open + 1)}] = true
	}
}

func (r *stageReader) conclude() Stages {
	mayBeGlobal := func(name string) bool { return !r.local[name] || r.global[name] }
	r.CopiesIn = r.CopiesIn || slices.ContainsFunc(r.read, mayBeGlobal)
	r.CopiesOut = r.CopiesOut || slices.ContainsFunc(r.written, mayBeGlobal)
	// Any function from outside that takes a tensor on the chip first computes with it.
	for call := range r.calls {
		r.Computes = r.Computes || !r.defined[call.function] && (r.local[call.name] || isVectorAPI(call.function))
	}
	// A kernel that computes without a tensor of its own is built on a framework that moves the data.
	if r.Computes && len(r.global)+len(r.local) == 0 {
		r.CopiesIn, r.CopiesOut = true, true
	}
	r.ExpectsInput = r.ExpectsInput || r.defined["CopyIn"]
	r.ExpectsCompute = r.defined["Compute"]
	return r.Stages
}

func isVectorAPI(function string) bool {
	return naming.HasPrefix(function, "Add", "Sub", "Mul", "Div", "Exp", "Abs", "Cast", "Duplicate", "Reduce", "Sqrt", "Gather", "Select", "Compare")
}

// afterTemplate returns the position past the template arguments that start at i, if any do.
func afterTemplate(tokens []syntax.Token, i int) int {
	const longest = 64
	depth := 0
	for j := i; j < min(len(tokens), i+longest); j++ {
		switch text := tokens[j].Text; {
		case text == "<":
			depth++
		case depth == 0 || text == ";" || text == "{":
			return i
		case text == ">" && depth == 1:
			return j + 1
		case text == ">":
			depth--
		}
	}
	return i
}

// declare adds the names of a list such as "&x" or "x, y;".
func declare(names map[string]bool, tokens []syntax.Token) {
	for i, token := range tokens {
		switch {
		case token.Text == "&" || token.Text == "," || token.Text == "const":
		case token.Kind != syntax.Word, i+1 < len(tokens) && slices.Contains([]string{":", "<"}, tokens[i+1].Text):
			return
		default:
			names[token.Text] = true
		}
	}
}

// firstTwoNames returns the first word of the first two arguments of the call whose parenthesis comes first.
func firstTwoNames(tokens []syntax.Token) (names [2]string) {
	const longest = 200
	depth, argument := 0, 0
	for _, token := range tokens[:min(len(tokens), longest)] {
		switch text := token.Text; {
		case text == "(" || text == "[":
			depth++
		case text == ")" || text == "]":
			depth--
		case text == "," && depth == 1:
			argument++
		case token.Kind == syntax.Word && text != "this" && names[argument] == "":
			names[argument] = text
		}
		if depth == 0 || argument == len(names) || token.Text == ";" {
			break
		}
	}
	return names
}
