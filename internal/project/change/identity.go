package change

import (
	"path"
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
)

// Before returns what a head's operator was at the base, or nil if it is new.
func (c *Change) Before(op *project.Operator) *project.Operator {
	if op.Home != nil {
		home := c.Before(op.Home)
		if home != nil && slices.Contains(schemaNames(home), op.Name) {
			return home.Guest(op.Name)
		}
		return samePlace(c.Base, op)
	}
	if before := samePlace(c.Base, op); before != nil {
		return before
	}
	if before := c.movedFrom(op); before != nil {
		return before
	}
	if op.IsTriton() && c.bringsNoKernel(op) {
		return c.Base.LooseOperator(op)
	}
	return c.registeredBefore(op)
}

// bringsNoKernel reports whether a module that has become an operator only launches what the library already had.
func (c *Change) bringsNoKernel(op *project.Operator) bool {
	if former := c.Delta.Former(op.ModulePath()); c.Base.Files.Has(former) {
		return c.Base.OperatorOf(former) == nil && (c.Base.DefinesTritonKernel(former) || !c.Head.DefinesTritonKernel(op.ModulePath()))
	}
	// A new module without a kernel, such as a warm-up, is a new operator only if it is the first to launch one, or says so by a design.
	if c.Head.Mentions(op.ModulePath(), ".jit") || c.Head.Mentions(op.ModulePath(), "@jit") || c.Head.Files.Has(op.DesignPath()) {
		return false
	}
	kernels := slices.DeleteFunc(slices.Clone(c.Head.Uses(op.ModulePath())), func(module string) bool { return !c.Head.DefinesTritonKernel(module) })
	return len(kernels) > 0 && !slices.ContainsFunc(kernels, func(module string) bool { return !c.wasLaunched(c.Delta.Former(module)) })
}

// wasLaunched reports whether an operator of the base is, or imports, a module with kernels.
func (c *Change) wasLaunched(module string) bool {
	return c.Base.Files.Has(module) && c.Base.DefinesTritonKernel(module) &&
		(c.Base.OperatorOf(module) != nil || slices.ContainsFunc(c.Base.Operators(), func(op *project.Operator) bool {
			return op.IsTriton() && slices.Contains(c.Base.Uses(op.ModulePath()), module)
		}))
}

// registeredBefore returns what implemented one of an operator's schemas at the base, before it had a folder of its own.
func (c *Change) registeredBefore(op *project.Operator) *project.Operator {
	for _, def := range op.Schemas() {
		root := c.Base.RootOf(c.Delta.Former(def.Path))
		for _, entry := range root.EntriesNamed(def.Name) {
			if entry.Kind != project.Def {
				continue
			}
			if owner := root.OwnerOf(entry); owner != nil {
				if still := samePlace(c.Head, owner); still != nil && slices.Contains(schemaNames(still), def.Name) {
					continue // a copy, not a move
				}
				return owner.Guest(def.Name)
			}
			// It was implemented outside any operator's folder.
			if root.Implements(entry) {
				return c.Base.LooseOperator(op)
			}
		}
	}
	return nil
}

// IsLegacy reports whether the operator had code and no runnable cases at the base.
func (c *Change) IsLegacy(op *project.Operator) bool {
	before := c.Before(op)
	return before != nil && before.HasCode() && !before.HasRunnableCases()
}

// samePlace returns the operator that has op's module or folder in another revision, or nil.
func samePlace(p *project.Project, op *project.Operator) *project.Operator {
	if p.Files.Has(op.Module) {
		if found := p.OperatorOf(op.Module); found != nil && found.Module == op.Module {
			return found
		}
	}
	if op.Home != nil {
		if home := samePlace(p, op.Home); home != nil && slices.Contains(schemaNames(home), op.Name) {
			return home.Guest(op.Name)
		}
	}
	if found := p.OperatorOf(path.Join(op.Dir, "design.md")); found != nil && found.Dir == op.Dir {
		return found
	}
	return nil
}

func schemaNames(op *project.Operator) []string {
	var names []string
	for _, def := range op.Schemas() {
		if !slices.Contains(names, def.Name) {
			names = append(names, def.Name)
		}
	}
	return names
}

// newSchemas returns the operators that a change adds to an old folder.
func (c *Change) newSchemas(op *project.Operator, added []project.Entry) []*project.Operator {
	if op.Home != nil || op.IsTriton() || len(added) == 0 && len(op.Schemas()) < 2 {
		return nil
	}
	before := c.Before(op)
	if before == nil {
		return nil
	}
	had, has := schemaNames(before), schemaNames(op)
	// A folder's first schema is the folder's own, and one that takes a lost one's place is a rename.
	spare := len(slices.DeleteFunc(slices.Clone(had), func(name string) bool { return slices.Contains(has, name) }))
	if len(had) == 0 {
		spare = 1
	}
	var guests []*project.Operator
	for _, name := range has {
		if slices.Contains(had, name) || slices.ContainsFunc(before.Root().EntriesNamed(name), isDef) {
			continue
		}
		if spare--; spare < 0 && name != op.Name {
			guests = append(guests, op.Guest(name))
		}
	}
	return guests
}

func isDef(entry project.Entry) bool { return entry.Kind == project.Def }

// Removed returns the base's operators that the head no longer has.
func (c *Change) Removed() []*project.Operator {
	kept := map[string]bool{}
	for _, op := range c.Touched() {
		if before := c.Before(op); before != nil {
			kept[before.Path()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.TouchedBefore()), func(before *project.Operator) bool { return kept[before.Path()] })
}

// Lost returns the removed operators that had runnable cases, and whose code lives on where no operator is seen.
func (c *Change) Lost() []*project.Operator {
	return slices.DeleteFunc(c.Removed(), func(before *project.Operator) bool {
		if before.Home != nil || !before.HasCode() || !before.HasRunnableCases() {
			return true
		}
		code := before.FirstCode().Path
		return !slices.ContainsFunc(append([]string{code}, c.Delta.Paths...), func(name string) bool {
			return c.Head.Files.Has(name) && (c.Delta.Former(name) == code || c.isRewriteOf(before, name)) && c.Head.OperatorOf(name) == nil
		})
	})
}

// isRewriteOf reports whether a new file has device code under the name of one of an operator's sources.
// Git sees no rename where most lines have changed, if only in their indentation.
func (c *Change) isRewriteOf(before *project.Operator, name string) bool {
	isNamesake := func(source string) bool { return path.Base(source) == path.Base(name) }
	return !c.Base.Files.Has(name) && slices.ContainsFunc(before.Sources(), isNamesake) && c.Head.HoldsDeviceCode(name)
}
