package project

import (
	"path"
	"slices"
	"strings"
)

// Implements reports whether what an entry names has code anywhere under the kernel root.
func (r *Root) Implements(entry Entry) bool {
	if owner := r.OwnerOf(entry); owner != nil && owner.HasCode() {
		return true
	}
	var words []string
	for _, related := range r.EntriesNamed(entry.Name) {
		if related.Function == "[]" {
			return true
		}
		if related.Function != "" && related.Dispatch != "Meta" {
			words = append(words, related.Function)
		}
	}
	if len(words) == 0 {
		words = []string{entry.Name}
	}
	p := r.Project
	return slices.ContainsFunc(p.Files.Under(r.Dir), func(name string) bool {
		if !IsSource(name) || IsTest(name) || p.Ignored(name) {
			return false
		}
		if p.IsFrameworkFile(name) {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(p.functionsOf(name), word) })
		}
		if op := p.OperatorOf(name); op != nil && !op.IsTriton() {
			// An operator's folder may be spelled differently from the name in a list.
			return op.HasCode() && (strings.HasPrefix(path.Base(name), entry.Name+".") || entry.Kind == Source && op.Name == entry.Name)
		}
		if entry.Kind == Source {
			return strings.Contains("/"+name, "/"+entry.Name+"/op_")
		}
		// Outside an operator's folder, macros and templates hide definitions, so any mention in C++ counts.
		return slices.ContainsFunc(words, func(word string) bool {
			return IsCpp(name) && p.Mentions(name, word) || IsPython(name) && p.Mentions(name, "library") && p.Mentions(name, word)
		})
	})
}
