package project

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ascend-opdev/opdev/internal/syntax"
)

// EntryKind says in which way a framework file names an operator.
type EntryKind int

// The kinds of entry.
const (
	// Declaration is a function in ops.h.
	Declaration EntryKind = iota
	// Def is an m.def call.
	Def
	// Impl is an m.impl call.
	Impl
	// Source is a path in a CMake source list.
	Source
)

// Entry is one mention of an operator in a framework file. Entries are read from tokens, not from a
// syntax tree, since parsing a registration file of thousands would take most of a commit's time.
type Entry struct {
	Kind EntryKind
	Path string
	Line int
	// Start and End are the entry's byte offsets in the file's decoded text.
	Start, End int
	// Name is the schema's name without its overload, the declared function, or the source's operator folder.
	Name string
	// Text is the schema of a Def, the registered name of an Impl, the path of a Source as written, or a Declaration.
	Text string
	// Namespace is the torch namespace of a Def or Impl; empty where a macro computes it.
	Namespace string
	// Function is the C++ function without its namespace: "[]" for a lambda, and empty for a Def that only gives a schema.
	Function string
	// Dispatch is the dispatch key of an Impl, such as PrivateUse1 or Meta.
	Dispatch string
	// Conditional marks an entry under #if, or under if() in CMake.
	Conditional bool
}

// RunsOnChip reports whether the entry gives its operator a function that runs on the chip.
func (e Entry) RunsOnChip() bool {
	return e.Kind == Impl && e.Dispatch != "Meta" || e.Kind == Def && e.Function != ""
}

// Content returns what the entry says, without where it stands.
func (e Entry) Content() Entry {
	e.Path, e.Line, e.Start, e.End, e.Text = "", 0, 0, 0, strings.Join(strings.Fields(e.Text), "")
	return e
}

// EntriesOf returns the entries of one framework file.
func (p *Project) EntriesOf(name string) []Entry {
	if p.twin != nil && p.sameInTwin(name) {
		return p.twin.EntriesOf(name)
	}
	return Cached(p, name+"/", "entries", func() []Entry {
		if IsCpp(name) && !IsHeader(name) {
			return registrations(name, p)
		}
		text, _ := p.Text(name)
		if path.Base(name) == "CMakeLists.txt" {
			return sourceList(name, text)
		}
		functions := outerFunctions(text)
		entries := make([]Entry, 0, len(functions))
		for _, f := range functions {
			if !f.hasBody {
				entries = append(entries, Entry{
					Kind: Declaration, Path: name, Line: f.line, Start: f.start, End: f.end,
					Name: f.name, Function: f.name, Text: text[f.start:f.end], Conditional: f.conditional,
				})
			}
		}
		return entries
	})
}

// entryIndex finds a file's entries by name. The first few lookups scan, since a commit seldom asks for more.
type entryIndex struct {
	entries   []Entry
	lookups   atomic.Int32
	positions func() map[string][]int
}

func (p *Project) indexOf(name string) *entryIndex {
	index := &entryIndex{entries: p.EntriesOf(name)}
	index.positions = sync.OnceValue(func() map[string][]int {
		positions := map[string][]int{}
		for i, entry := range index.entries {
			positions[entry.Name] = append(positions[entry.Name], i)
			if entry.Function != "" && entry.Function != entry.Name {
				positions[entry.Function] = append(positions[entry.Function], i)
			}
		}
		return positions
	})
	return index
}

func (x *entryIndex) appendNamed(found []Entry, name string) []Entry {
	const scans = 50
	if x.lookups.Add(1) > scans {
		for _, i := range x.positions()[name] {
			found = append(found, x.entries[i])
		}
		return found
	}
	for i := range x.entries {
		if x.entries[i].Name == name || x.entries[i].Function == name {
			found = append(found, x.entries[i])
		}
	}
	return found
}

// conditions follows the #if directives of a file. An include guard is no condition.
type conditions struct{ guards []bool }

func (c *conditions) see(directive string) {
	words := strings.Fields(directive[1:])
	switch {
	case len(words) == 0:
	case words[0] == "endif" && len(c.guards) > 0:
		c.guards = c.guards[:len(c.guards)-1]
	case strings.HasPrefix(words[0], "if"):
		macro := strings.TrimRight(words[min(1, len(words)-1)], "_")
		c.guards = append(c.guards, words[0] == "ifndef" && (strings.HasSuffix(macro, "_H") || strings.HasSuffix(macro, "_HPP")))
	}
}

func (c *conditions) active() bool { return slices.Contains(c.guards, false) }

// registrations returns the def and impl calls of a C++ file.
func registrations(name string, p *Project) []Entry {
	text, _ := p.Text(name)
	if !strings.Contains(text, "TORCH_LIBRARY") {
		return nil
	}
	var (
		entries = make([]Entry, 0, strings.Count(text, ".def(")+strings.Count(text, ".impl("))
		open    conditions
		library Entry // what the enclosing TORCH_LIBRARY macro says of each entry
		call    []syntax.Token
		depth   int
		before  [2]syntax.Token
	)
	for token := range syntax.CppTokens(text) {
		switch {
		case token.Kind == syntax.Directive:
			open.see(token.Text)
		case token.Kind == syntax.Comment:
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
				entry.Path, entry.Start, entry.End, entry.Conditional = name, before[0].Start, token.Start+1, open.active()
				entries = append(entries, entry)
			}
			call, before = call[:0], [2]syntax.Token{token, token}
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
	if len(call) > 4 && call[3].Text == "," {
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

// sourceList returns the operator sources that a CMake file lists.
func sourceList(name, text string) []Entry {
	const separators = " \t\n()\""
	entries := make([]Entry, 0, strings.Count(text, "/op_"))
	number, offset, depth := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		code, _, _ := strings.Cut(line, "#")
		if command, _, ok := strings.Cut(code, "("); ok && strings.EqualFold(strings.TrimSpace(command), "if") {
			depth++
		} else if ok && strings.EqualFold(strings.TrimSpace(command), "endif") {
			depth--
		}
		for end := 0; strings.Contains(code[end:], "/op_"); {
			within := end + strings.Index(code[end:], "/op_")
			start := strings.LastIndexAny(code[:within], separators) + 1
			if end = within + strings.IndexAny(code[within:], separators); end < within {
				end = len(code)
			}
			word := code[start:end]
			if i := max(strings.Index(word, "/op_host/"), strings.Index(word, "/op_kernel/")); i > 0 && IsCpp(word) {
				entries = append(entries, Entry{
					Kind: Source, Path: name, Line: number, Start: offset + start, End: offset + end,
					Name: path.Base(word[:i]), Text: word, Conditional: depth > 0,
				})
			}
		}
		offset += len(line)
	}
	return entries
}
