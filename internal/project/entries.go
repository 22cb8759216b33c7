package project

import (
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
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
		var entries []Entry
		for statement := range cpp.Statements(text) {
			if function, ok := statement.Function(); ok && !statement.HasBody {
				start, end := statement.Tokens[0].Start, statement.Tokens[len(statement.Tokens)-1].End()
				entries = append(entries, Entry{
					Kind: Declaration, Path: name, Line: function.Line, Start: start, End: end,
					Name: function.Text, Function: function.Text, Text: text[start:end], Conditional: statement.Conditional,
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
