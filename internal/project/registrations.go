package project

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// registrations returns the def and impl calls of a C++ file.
func registrations(name string, p *Project) []Entry {
	text, _ := p.Text(name)
	if !strings.Contains(text, "TORCH_LIBRARY") {
		return nil
	}
	var (
		entries = make([]Entry, 0, strings.Count(text, ".def(")+strings.Count(text, ".impl("))
		open    cpp.Conditions
		library Entry // what the enclosing TORCH_LIBRARY macro says of each entry
		call    []syntax.Token
		depth   int
		before  [2]syntax.Token
	)
	for token := range cpp.Code(text) {
		switch {
		case token.Kind == syntax.Directive:
			open.See(token)
		case len(call) == 1 && token.Text != "(":
			call = call[:0]
		case len(call) > 0:
			call = append(call, token)
			switch token.Text {
			case "(":
				depth++
			case ")":
				depth--
			}
			if depth > 0 {
				continue
			}
			if strings.HasPrefix(call[0].Text, "TORCH_LIBRARY") {
				library = libraryOf(call)
			} else if entry, ok := entryOf(call, library); ok {
				entry.Path, entry.Start, entry.End, entry.Conditional = name, before[0].Start, token.Start+1, open.Active()
				entries = append(entries, entry)
			}
			// In a chain of calls the next entry starts where this one ends.
			end := syntax.Token{Start: token.Start + 1}
			call, before = call[:0], [2]syntax.Token{end, end}
		case token.Text == "PYBIND11_MODULE":
			library = Entry{}
		case strings.HasPrefix(token.Text, "TORCH_LIBRARY"),
			library.Line > 0 && before[1].Text == "." && (token.Text == "def" || token.Text == "impl"):
			call = append(call, token)
		default:
			before = [2]syntax.Token{before[1], token}
		}
	}
	return entries
}

// libraryOf reads TORCH_LIBRARY(ns, m) or TORCH_LIBRARY_IMPL(ns, key, m).
func libraryOf(call []syntax.Token) Entry {
	library := Entry{Line: call[0].Line}
	// A name such as EXTENSION_MODULE_NAME is a macro that the build defines.
	if len(call) > 4 && call[3].Text == "," && !strings.HasSuffix(call[2].Text, "_NAME") {
		library.Namespace = call[2].Text
	}
	if strings.Contains(call[0].Text, "_IMPL") && len(call) > 7 {
		library.Dispatch = call[len(call)-4].Text
	}
	return library
}

// entryOf reads def("schema"[, function]) or impl("name"[, key], function).
func entryOf(call []syntax.Token, entry Entry) (Entry, bool) {
	entry.Kind, entry.Line = Def, call[0].Line
	if call[0].Text == "impl" {
		entry.Kind = Impl
	}
	rest := call[2:]
	if len(rest) > 2 && strings.HasPrefix(rest[0].Text, "TORCH_SELECTIVE_") {
		rest = rest[2:]
	}
	for ; rest[0].Kind == syntax.Literal; rest = rest[1:] {
		entry.Text += unquote(rest[0].Text)
	}
	entry.Name, _, _ = strings.Cut(entry.Text, "(")
	if namespace, name, ok := strings.Cut(entry.Name, "::"); ok {
		entry.Namespace, entry.Name = strings.TrimSpace(namespace), name
	}
	entry.Name, _, _ = strings.Cut(strings.TrimSpace(entry.Name), ".")
	for _, token := range rest {
		switch key := strings.TrimPrefix(token.Text, "k"); {
		case token.Text == "[":
			entry.Function = "[]"
			return entry, entry.Name != ""
		case token.Text == "<" && entry.Function != "static_cast":
			return entry, entry.Name != ""
		case slices.Contains([]string{"PrivateUse1", "Meta", "CPU", "CUDA"}, key):
			entry.Dispatch = key
		case token.Kind == syntax.Word:
			entry.Function = token.Text
		}
	}
	return entry, entry.Name != ""
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "", `\n`, " ", `\t`, " ")

func unquote(literal string) string {
	if raw, ok := strings.CutPrefix(literal, `R"`); ok {
		delimiter, body, _ := strings.Cut(raw, "(")
		return strings.TrimSuffix(body, ")"+delimiter+`"`)
	}
	body := strings.TrimSuffix(literal[1:], `"`)
	if strings.Contains(body, `\`) {
		return unescaper.Replace(body)
	}
	return body
}
