package testcases

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// List is one of the four lists.
type List struct {
	Name string
	// Line is where the list is given, and zero if it is not.
	Line int
	// Fenced is false for a list that is given in prose, a table or inline code, from where it cannot be run.
	Fenced bool
	// Known means that Entries are all of its entries.
	Known   bool
	Entries []Entry
}

// maxEntries is the length past which a list is left to the run, which refuses it.
const maxEntries = 10_000

// Form says whether opdev can run an entry.
type Form int

// The forms of an entry.
const (
	// Undecided is left to the run.
	Undecided Form = iota
	Runnable
	Unrunnable
)

// Entry is a dtype, a shape or a boundary case.
type Entry struct {
	Line int
	Form Form
	// Dtype is PyTorch's name, for an entry of SUPPORTED_DTYPES.
	Dtype string
	// Shape is nil where the entry has none or it cannot be worked out.
	Shape []int64
	// Fill is the value with which a boundary case fills the first input.
	Fill *float64
	// Params are the names in the entry's dictionary.
	Params []string
	// identity is equal for entries that run the same case, and empty where that cannot be told.
	identity string
}

func (l List) mayRun() bool {
	return l.Fenced && (!l.Known || slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Form != Unrunnable }))
}

// givesShape reports whether the list may have a case that needs no other. A value to fill in takes the first shape of all.
func (l List) givesShape() bool {
	return l.Fenced && (!l.Known || slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Form == Undecided || e.Form == Runnable && e.Shape != nil }))
}

func (d *Document) list(name string, e *evaluator, read func(value) Entry) List {
	list := List{Name: name, Line: d.Defined[name], Fenced: d.Defined[name] > 0}
	if !list.Fenced {
		list.Line = d.mention(name)
		list.Known = list.Line == 0
		return list
	}
	var items sequence
	items, list.Known = e.names[name].(sequence)
	if len(items) > maxEntries {
		items, list.Known = nil, false
	}
	for _, item := range items {
		entry := read(item.value)
		entry.Line = item.line
		list.Entries = append(list.Entries, entry)
	}
	return list
}

// mention returns the line on which a list is given outside Python: under a heading of its name, or after its name.
func (d *Document) mention(name string) int {
	for _, block := range d.Markdown.Blocks {
		if block.IsPython() {
			continue
		}
		for number, line := range block.Lines() {
			before, after, found := strings.Cut(markdown.Plain(line), name)
			switch {
			case !found:
			case block.Kind == markdown.Heading && block.Section.Filled(),
				block.Kind != markdown.Heading && strings.TrimSpace(before) == "",
				block.Kind != markdown.Tabular && strings.IndexAny(strings.TrimLeft(after, " )"), "=:") == 0:
				return number
			}
		}
	}
	return 0
}

func dtypeEntry(v value) Entry {
	var name string
	switch v := v.(type) {
	case nil, someText:
		return Entry{}
	case dotted:
		if name = dtype.Name(string(v)); name == "" {
			return Entry{identity: string(v)}
		}
	case string:
		name = dtype.Name(v)
	}
	if name == "" {
		return Entry{Form: Unrunnable}
	}
	return Entry{Form: Runnable, Dtype: name, identity: name}
}

// shapeEntry reads a shape alone, or one that follows its labels and may be followed by a dictionary.
func shapeEntry(v value) Entry {
	parts, ok := v.(sequence)
	if !ok || len(parts) == 0 {
		return otherEntry(v)
	}
	if _, bare := integers(v); bare {
		parts = sequence{{value: v}}
	}
	for len(parts) > 1 && isText(parts[0].value) {
		parts = parts[1:]
	}
	entry := Entry{Form: Runnable}
	params := mapping{}
	if last, ok := parts[len(parts)-1].value.(mapping); ok && len(parts) == 2 {
		params, parts = last, parts[:1]
	}
	for _, pair := range params {
		entry.Params = append(entry.Params, pair.key)
	}
	if entry.Shape, ok = integers(parts[0].value); !ok || len(parts) > 1 {
		other := otherEntry(append(slices.Clone(parts), item{value: params}))
		other.Shape = entry.Shape
		return other
	}
	if slices.ContainsFunc(entry.Shape, func(size int64) bool { return size < 0 }) {
		entry.Form = Unrunnable
	}
	entry.identity = identify(sequence{parts[0], {value: params}})
	return entry
}

func boundaryEntry(v value) Entry {
	if parts, ok := v.(sequence); ok && len(parts) == 2 && isText(parts[0].value) {
		if fill, ok := number(parts[1].value); ok {
			return Entry{Form: Runnable, Fill: &fill, identity: identify(fill)}
		}
		if _, ok := parts[1].value.(bool); ok {
			return Entry{Form: Runnable, identity: identify(parts[1].value)}
		}
	}
	return shapeEntry(v)
}

// otherEntry is an entry in no known form, unless a part of it that cannot be worked out makes it one.
func otherEntry(v value) Entry {
	entry := Entry{Form: Unrunnable, identity: identify(v)}
	if entry.identity == "" {
		entry.Form = Undecided
	}
	return entry
}

func identify(v value) string {
	var d describer
	d.add(v)
	if d.unsure {
		return ""
	}
	return d.String()
}

// Count is the number of cases in a document.
type Count struct {
	// Total is all three lists times the dtypes, and Shapes the same without boundary cases. Duplicates count once.
	Total, Shapes int
	// Unrunnable means that an entry has a form that opdev cannot run, so its author may be counting in another way.
	Unrunnable bool
}

// Count returns the number of cases, where it can be worked out.
func (d *Document) Count() (count Count, known bool) {
	if !d.Dtypes.Known || len(d.Dtypes.Entries) == 0 || !d.Test.Known || !d.General.Known || !d.Boundary.Known {
		return Count{}, false
	}
	distinct := func(lists ...List) int {
		n, seen := 0, map[string]bool{}
		for _, list := range lists {
			for _, entry := range list.Entries {
				count.Unrunnable = count.Unrunnable || entry.Form == Unrunnable
				if entry.identity == "" || !seen[entry.identity] {
					seen[entry.identity] = true
					n++
				}
			}
		}
		return n
	}
	dtypes := distinct(d.Dtypes)
	count.Total, count.Shapes = dtypes*distinct(d.Test, d.General, d.Boundary), dtypes*distinct(d.Test, d.General)
	return count, true
}

// DtypeNames returns the supported dtypes, where all of them are known.
func (d *Document) DtypeNames() (names []string, known bool) {
	for _, entry := range d.Dtypes.Entries {
		if entry.Dtype == "" {
			return nil, false
		}
		names = xslices.AppendNew(names, entry.Dtype)
	}
	return names, len(names) > 0
}

// Entries returns the entries of the three lists of cases.
func (d *Document) Entries() []Entry {
	return slices.Concat(d.Test.Entries, d.General.Entries, d.Boundary.Entries)
}

// The params that opdev takes for itself.
const (
	LayoutParam = "LAYOUT"
	ValuesParam = "VALUES"
)

// IsOwnParam reports whether a param is one of those, and so no argument of the operator.
func IsOwnParam(name string) bool { return name == LayoutParam || name == ValuesParam }
