package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/view"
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
				signatures += statement.Field("definition").Field("name").Text() + parameters.Spelling()
				for _, decorator := range statement.Operands() {
					if decorator.Is("decorator") {
						signatures += decorator.Spelling()
					}
				}
			}
		}
	}
	return signatures
}

// relisted returns the operators that a changed build script names more or less often than before, since it may list them by chip.
func relisted(c *change.Change) (operators []*project.Operator) {
	for _, script := range c.Delta.Paths {
		if path.Ext(script) != ".sh" || !project.IsBuildFile(script) {
			continue
		}
		before, _ := c.Base.Text(c.Delta.Former(script))
		after, _ := c.Head.Text(script)
		for _, op := range c.Head.NativeOperators() {
			if view.Within(op.Dir, path.Dir(script)) && strings.Count(before, op.Name) != strings.Count(after, op.Name) {
				operators = append(operators, op)
			}
		}
	}
	return operators
}
