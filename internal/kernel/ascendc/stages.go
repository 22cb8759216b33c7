package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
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
	var (
		stages        Stages
		global, local = map[string]bool{}, map[string]bool{}
		// copies holds the destination and the source of each copy.
		copies         [][2]string
		called, bodies = map[string]bool{}, map[string]bool{}
		tokens         []syntax.Token
	)
	for _, name := range files {
		text, _ := p.Text(name)
		tokens = slices.AppendSeq(tokens[:0], Tokens(text))
		at := func(i int) string {
			if i < 0 || i >= len(tokens) {
				return ""
			}
			return tokens[i].Text
		}
		for i, token := range tokens {
			if token.Kind != syntax.Word {
				continue
			}
			next := afterTemplate(tokens, i+1)
			switch word := token.Text; {
			case word == "GlobalTensor":
				declare(global, tokens[next:])
			case word == "LocalTensor":
				declare(local, tokens[next:])
			case word == "auto" && at(i+2) == "=" && (at(i+5) == "AllocTensor" || at(i+5) == "DeQue"):
				local[at(i+1)] = true
			case word == "VECIN":
				stages.ExpectsInput = true
			case word == "__gm__" && at(i-1) != "(" && at(i-1) != "<":
				// A raw pointer can be read and written without any call.
				stages.CopiesIn, stages.CopiesOut = true, true
			case word == "Bind" || word == "DAGSch":
				stages.Computes = true
			case at(next) != "(":
			case at(i-1) == "void":
				bodies[word] = true
			case strings.HasPrefix(word, "DataCopy") && !strings.HasSuffix(word, "Params"):
				copies = append(copies, firstTwoNames(tokens[next:]))
			case word == "SetValue":
				copies = append(copies, [2]string{at(i - 2), "\x00"})
				stages.Computes = true
			case word == "GetValue":
				copies = append(copies, [2]string{"\x00", at(i - 2)})
			case strings.HasPrefix(word, "copy_gm_to"):
				stages.CopiesIn = true
			case strings.HasPrefix(word, "copy_ubuf_to_gm"), word == "InitGlobalMemory", word == "InitOutput":
				stages.CopiesOut = true
			case at(i-1) != "." && at(i-1) != ">" && (at(next+2) == "," || at(next+2) == "["):
				called[word+" "+at(next+1)] = true
			}
		}
	}
	for _, c := range copies {
		onChip := func(name string) bool { return name == "\x00" || local[name] && !global[name] }
		stages.CopiesOut = stages.CopiesOut || !onChip(c[0])
		stages.CopiesIn = stages.CopiesIn || !onChip(c[1])
	}
	// Any function from outside that takes a tensor on the chip first computes with it.
	for call := range called {
		function, first, _ := strings.Cut(call, " ")
		stages.Computes = stages.Computes || !bodies[function] && (local[first] || isVectorAPI(function))
	}
	// A kernel that computes without a tensor of its own is built on a framework that moves the data.
	if stages.Computes && len(global)+len(local) == 0 {
		stages.CopiesIn, stages.CopiesOut = true, true
	}
	stages.ExpectsInput = stages.ExpectsInput || bodies["CopyIn"]
	stages.ExpectsCompute = bodies["Compute"]
	return stages
}

func isVectorAPI(function string) bool {
	return HasPrefix(function, "Add", "Sub", "Mul", "Div", "Exp", "Abs", "Cast", "Duplicate", "Reduce", "Sqrt", "Gather", "Select", "Compare")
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
	depth, argument := 0, 0
	for _, token := range tokens {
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
