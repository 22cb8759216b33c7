package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// PybindModule is the macro that defines a Python module in C++.
const PybindModule = "PYBIND11_MODULE"

// Binding is the C++ through which PyTorch calls an OpDef operator.
type Binding struct {
	// Entries are its m.def and m.impl calls under TORCH_LIBRARY, and Exported its m.def calls in a pybind11 module.
	Entries, Exported []Entry
	// Sources hold the functions that call the operator.
	Sources []string
}

// Exists reports whether anything is registered.
func (b *Binding) Exists() bool { return len(b.Entries)+len(b.Exported) > 0 }

// Binding finds the functions that call the operator's types, wherever they are, and their registrations.
// It reads every source outside the operators' folders, so it is not for a commit.
func (o *Operator) Binding() *Binding {
	return cached(o, "binding", func() *Binding {
		p, b := o.Project, &Binding{}
		if o.Kind() != KindOpDef {
			return b
		}
		var functions []string
		for _, name := range xslices.Distinct(slices.Concat(o.HostFiles(), p.bindingSources())) {
			if callers := p.callersIn(name, o.isCalledAs); len(callers) > 0 {
				b.Sources, functions = append(b.Sources, name), append(functions, callers...)
			}
		}
		b.Entries = xslices.Filter(o.Entries(), func(entry Entry) bool { return entry.Kind == Def || entry.Kind == Impl })
		for _, name := range p.bindingSources() {
			if len(functions) == 0 {
				break
			}
			calls := func(entry Entry) bool { return slices.Contains(functions, entry.Function) }
			b.Exported = append(b.Exported, xslices.Filter(p.ExportsOf(name), calls)...)
			all := registrations(name, p)
			names := xslices.Map(xslices.Filter(all, calls), func(entry Entry) string { return entry.Name })
			b.Entries = append(b.Entries, xslices.Filter(all, func(entry Entry) bool { return slices.Contains(names, entry.Name) })...)
		}
		b.Entries = xslices.Distinct(b.Entries)
		return b
	})
}

// isCalledAs reports whether a binding that names a type, or a hand-written aclnn function, calls the operator.
func (o *Operator) isCalledAs(called string) bool {
	return o.HasType(called) || slices.ContainsFunc(o.OwnAclnn(), func(function aclnn.Function) bool { return function.Name == aclnn.Prefix+called })
}

// bindingSources returns the C++ files that could call or register an operator from outside its folder.
func (p *Project) bindingSources() []string {
	return Cached(p, "", "binding sources", func() []string {
		return filter(p.Files.Paths(), func(name string) bool {
			return IsCpp(name) && !hasFolder(name, nativeFolders...) && !hasFolder(name, "op_api", "op_graph", "examples") && !IsTest(name) && !p.Ignored(name) &&
				(len(p.CalledTypes(name)) > 0 || p.Mentions(name, "TORCH_LIBRARY") || p.Mentions(name, PybindModule))
		})
	})
}

// callersIn returns the functions of a file that call a type, themselves or through others of that file.
func (p *Project) callersIn(name string, isCalled func(operatorType string) bool) []string {
	if !slices.ContainsFunc(p.CalledTypes(name), isCalled) {
		return nil
	}
	all := p.definitionsOf(name)
	calls := func(d *definition) bool {
		return slices.ContainsFunc(d.uses, func(word string) bool {
			called, isAclnn := strings.CutPrefix(word, aclnn.Prefix)
			return isAclnn && isCalled(called)
		})
	}
	return xslices.FlatMap(xslices.Filter(all, func(d *definition) bool { return d.hasBody && slices.ContainsFunc(reach(d, all), calls) }), func(d *definition) []string { return d.names })
}

// ExportsOf returns the m.def calls of a file's pybind11 module.
func (p *Project) ExportsOf(name string) []Entry {
	if !p.Mentions(name, PybindModule) {
		return nil
	}
	tokens := slices.Collect(cpp.Code(p.Content(name)))
	var entries []Entry
	for i := max(2, slices.IndexFunc(tokens, func(token syntax.Token) bool { return token.Text == PybindModule })); i < len(tokens); i++ {
		end := cpp.Closing(tokens, i+1)
		if tokens[i].Text != "def" || tokens[i-1].Text != "." || cpp.At(tokens, i+1) != "(" || cpp.At(tokens, end+1) != ";" || tokens[i-2].Kind != syntax.Word {
			continue
		}
		// What follows the function, such as py::arg("x"), is no part of its name.
		call := tokens[i : end+1]
		if extra := slices.IndexFunc(call[min(4, len(call)):], func(token syntax.Token) bool { return token.Text == "," }); extra >= 0 {
			call = call[:5+extra]
		}
		if entry, ok := entryOf(call, Entry{}); ok {
			entry.Path, entry.Start, entry.End = name, tokens[i-2].Start, tokens[end].End()
			entries = append(entries, entry)
		}
	}
	return entries
}

// ModuleOf returns the name that a file gives its pybind11 module, and the names under which the repository may import that.
func (p *Project) ModuleOf(name string) (own string, imported []string) {
	for macro, argument := range cpp.Calls(cpp.Code(p.Content(name))) {
		if macro.Text == PybindModule {
			own = argument.Text
		}
	}
	for _, setup := range p.Named("setup.py") {
		file := p.Syntax(setup)
		if file == nil || !view.Within(name, path.Dir(setup)) {
			continue
		}
		for call := range file.Root.All("call") {
			for text := range call.Field("arguments").All("string_content") {
				if strings.HasSuffix(call.Field("function").Text(), "Extension") {
					imported = append(imported, text.Text())
				}
				break
			}
		}
	}
	if own == "TORCH_EXTENSION_NAME" { // the build gives it
		return own, imported
	}
	return own, append(filter(imported, func(module string) bool { return strings.HasSuffix(module, "."+own) }), own)
}

// ParametersOf returns those of a function that one of the binding's sources defines.
func (p *Project) ParametersOf(b *Binding, function string) []cpp.Parameter {
	for _, name := range b.Sources {
		for statement := range cpp.Statements(p.Content(name)) {
			if defined, _ := statement.Function(); defined.Text == function {
				return statement.Parameters()
			}
		}
	}
	return nil
}

// WordsReached returns the names that some of the files' definitions use, directly or not, starting from these.
func (p *Project) WordsReached(names, files []string) []string {
	return xslices.FlatMap(reach(&definition{uses: names}, p.definitionsIn(files)), func(d *definition) []string { return d.uses })
}
