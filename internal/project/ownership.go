package project

import (
	"slices"
	"strings"
)

// OwnerOf returns the operator that an entry is about, or nil.
func (r *Root) OwnerOf(entry Entry) *Operator {
	// Most entries bear their folder's name, which spares reading every other operator.
	for _, op := range r.Project.NativeOperatorsNamed(strings.TrimPrefix(entry.Name, "npu_")) {
		if slices.Contains(op.Entries(), entry) {
			return op
		}
	}
	return Cached(r.Project, r.Dir+"/", "owners", func() map[Entry]*Operator {
		owners := map[Entry]*Operator{}
		for _, op := range slices.Backward(r.Operators()) {
			for _, entry := range op.Entries() {
				owners[entry] = op
			}
		}
		return owners
	})[entry]
}

// Entries returns the operator's own entries in the framework files, and any in its own sources.
func (o *Operator) Entries() []Entry {
	return cached(o, "own entries", func() []Entry {
		if o.IsTriton() {
			return nil
		}
		if o.Home != nil {
			return o.Home.entriesOfSchema(o.Name)
		}
		var entries []Entry
		add := func(found ...Entry) {
			for _, entry := range found {
				if !slices.Contains(entries, entry) {
					entries = append(entries, entry)
				}
			}
		}
		root := o.Root()
		add(root.EntriesNamed(o.Name)...)
		add(root.EntriesNamed("npu_" + o.Name)...)
		for _, function := range o.definedFunctions() {
			for _, entry := range root.EntriesNamed(function) {
				if entry.Function == function && !o.namesAnother(entry) {
					add(entry)
					add(root.EntriesNamed(entry.Name)...)
				}
			}
		}
		for _, name := range o.HostFiles() {
			add(registrations(name, o.Project)...)
		}
		return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Kind == Source && entry.Name != o.Name })
	})
}

// namesAnother reports whether an entry bears the name of another operator, of which this one may be a copy.
func (o *Operator) namesAnother(entry Entry) bool {
	return slices.ContainsFunc(o.Project.NativeOperatorsNamed(entry.Name), func(other *Operator) bool {
		return other != o && other.Root() == o.Root() && slices.Contains(other.definedFunctions(), entry.Function)
	})
}

func (o *Operator) entriesOfSchema(schema string) []Entry {
	names := []string{schema}
	for _, entry := range o.Entries() {
		if entry.Name == schema && entry.Function != "" {
			names = append(names, entry.Function)
		}
	}
	return slices.DeleteFunc(slices.Clone(o.Entries()), func(entry Entry) bool {
		return entry.Kind != Source && !slices.Contains(names, entry.Name)
	})
}

// Schemas returns the operator's m.def entries, the one that bears its name first.
func (o *Operator) Schemas() []Entry {
	var named, others []Entry
	for _, entry := range o.Entries() {
		switch {
		case entry.Kind != Def:
		case entry.Name == o.Name || entry.Name == "npu_"+o.Name:
			named = append(named, entry)
		default:
			others = append(others, entry)
		}
	}
	return append(named, others...)
}
