package engine

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/project"
)

// launchers returns the operators that import a changed Triton module, since their launches may no longer fit its kernels.
func launchers(c *change.Change) []*project.Operator {
	p := c.Head
	modules := slices.DeleteFunc(slices.Clone(c.Delta.Paths), func(name string) bool {
		return !project.IsPython(name) || project.IsTest(name) || !c.Base.Files.Has(name) || !p.Files.Has(name) || p.Ignored(name) ||
			!p.IsTritonAscend(name) || kernelSignatures(p, name) == kernelSignatures(c.Base, name)
	})
	if len(modules) == 0 {
		return nil
	}
	return p.OperatorsOf(slices.DeleteFunc(slices.Clone(p.Files.Paths()), func(name string) bool {
		return !project.IsPython(name) || project.IsTest(name) || p.Ignored(name) || !slices.ContainsFunc(modules, func(module string) bool {
			return p.Mentions(name, project.Stem(module)) && slices.Contains(p.Uses(name), module)
		})
	}))
}

func kernelSignatures(p *project.Project, module string) (signatures string) {
	if file := p.Syntax(module); file != nil {
		for _, statement := range file.Root.Children {
			if parameters := statement.Field("definition").Field("parameters"); parameters != nil {
				signatures += file.Text[statement.Start:parameters.End]
			}
		}
	}
	return signatures
}
