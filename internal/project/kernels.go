package project

import (
	"crypto/sha256"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// Kernel is a function that a host launches on the chip.
type Kernel struct {
	Place
	// Name ends in * where a macro supplies the rest of it.
	Name string
	// Conditional marks one under #if, or under if or try in Python.
	Conditional bool
	// Digest covers its code and all that it uses, but neither comments nor layout.
	Digest [sha256.Size]byte
}

// KernelNames returns the name of everything that is compiled for the chip in the operator's sources and in what they use.
func (o *Operator) KernelNames() []string {
	var names []string
	for _, d := range o.Project.definitionsIn(slices.Concat(o.Sources(), o.Dependencies())) {
		names = append(names, d.kernels...)
	}
	return names
}

// Kernels returns the kernels that the operator is there to launch: those that it defines, and those of shared files that it names.
func (o *Operator) Kernels() []Kernel {
	return cached(o, "kernels", func() []Kernel {
		p := o.Project
		own, hostUses := p.definitionsIn(o.Sources()), o.hostUses()
		var kernels []Kernel
		for _, d := range p.definitionsIn(slices.Concat(o.Sources(), o.Dependencies())) {
			for _, name := range d.kernels {
				named := slices.ContainsFunc(hostUses, func(word string) bool { return Completes(word, name) })
				// A further schema shares its folder with kernels that are not its own.
				if d.hasBody && (named || o.Home == nil && slices.Contains(own, d) && !isTritonHelper(d, own)) {
					kernels = append(kernels, Kernel{Place: d.Place, Name: name, Conditional: d.conditional, Digest: p.digestOf(d)})
				}
			}
		}
		return kernels
	})
}

// Names reports whether the operator's host code names a function, as it does to launch it.
func (o *Operator) Names(function string) bool { return slices.Contains(o.hostUses(), function) }

// Completes reports whether a function is the one that a kernel's name stands for.
func Completes(function, name string) bool {
	start, open := strings.CutSuffix(name, "*")
	return function == name || open && strings.HasPrefix(function, start)
}

// hostUses returns the words of the operator's code outside its kernels. A launcher counts as its kernel.
func (o *Operator) hostUses() []string {
	return cached(o, "host uses", func() []string {
		definitions := o.Project.definitionsIn(o.Sources())
		if o.Home != nil {
			implementation := &definition{}
			for _, entry := range o.Entries() {
				implementation.uses = append(implementation.uses, entry.Function)
			}
			definitions = reach(implementation, definitions)
		}
		words := map[string]bool{}
		for _, d := range definitions {
			if len(d.kernels) > 0 {
				continue
			}
			for _, word := range d.uses {
				words[strings.TrimPrefix(word, launch.LauncherPrefix)] = true
			}
		}
		return slices.Sorted(maps.Keys(words))
	})
}

// isTritonHelper tells a jitted function that kernels call from one that is launched, here or by another module.
func isTritonHelper(d *definition, others []*definition) bool {
	return IsPython(d.Path) && (!strings.Contains(d.spelling, "program_id") || slices.ContainsFunc(others, func(other *definition) bool {
		return len(other.kernels) > 0 && slices.Contains(other.uses, d.names[0])
	}))
}

func (p *Project) definitionsIn(files []string) []*definition {
	var all []*definition
	for _, name := range files {
		if IsSource(name) {
			all = append(all, p.definitionsOf(name)...)
		}
	}
	return all
}

func (p *Project) digestOf(kernel *definition) [sha256.Size]byte {
	visible := p.includedBy
	if IsPython(kernel.Path) {
		visible = p.importedBy
	}
	var spellings []string
	for _, d := range reach(kernel, p.definitionsIn(slices.Collect(maps.Keys(visible([]string{kernel.Path}))))) {
		spellings = append(spellings, d.spelling)
	}
	slices.Sort(spellings)
	return sha256.Sum256([]byte(strings.Join(spellings, "\n")))
}

// reach returns a definition and all that it uses, directly or not. In Python a module's own name hides that of another.
func reach(start *definition, all []*definition) []*definition {
	named := map[string][]*definition{}
	for _, d := range all {
		for _, name := range d.names {
			named[name] = append(named[name], d)
		}
	}
	reached, seen := []*definition{start}, map[*definition]bool{start: true}
	for i := 0; i < len(reached); i++ {
		user := reached[i]
		isBeside := func(d *definition) bool { return d.Path == user.Path }
		for _, word := range user.uses {
			hidden := IsPython(user.Path) && slices.ContainsFunc(named[word], isBeside)
			for _, d := range named[word] {
				if !seen[d] && (!hidden || isBeside(d)) {
					seen[d] = true
					reached = append(reached, d)
				}
			}
		}
	}
	return reached
}

// BuiltKernel returns the source that the operator's build files name as its kernel for a compute unit, or "". That overrides its OpDef.
func (o *Operator) BuiltKernel(unit string) string {
	for _, dir := range []string{".", "op_kernel", "op_host"} {
		if list := path.Join(o.Dir, dir, "CMakeLists.txt"); o.Project.Files.Has(list) {
			if name := path.Join(o.Dir, "op_kernel", o.Project.CMake(list).KernelSource(unit)); o.Project.Files.Has(name) {
				return name
			}
		}
	}
	return ""
}
