package engine

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// touchedUnder returns what a change touches when its configuration may show operators, but hide none.
func touchedUnder(delta view.Delta, cfg *config.Config) config.Touched {
	touched := config.Touched{Paths: slices.Clone(delta.Paths), StartsLibrary: true}
	views := []*config.Config{{Locations: cfg.Locations, Policy: config.Default().Policy}}
	if len(cfg.TritonPaths) > 0 {
		views = append(views, cfg.Against(config.Default()))
	}
	for _, seen := range views {
		c := change.New(delta, project.New(delta.Head, seen))
		reached := slices.DeleteFunc(slices.Clone(c.WithinReach()), func(op *project.Operator) bool {
			return !c.Touches(op) && c.Regrades(op) == "" && c.Affects(op) == ""
		})
		for _, op := range slices.Concat(reached, c.TouchedBefore()) {
			touched.Operators = append(touched.Operators, config.Named{Name: op.Name, Path: op.Path()})
			touched.Paths = append(touched.Paths, op.Dir)
			touched.Paths = append(touched.Paths, slices.Concat(op.Files(), op.Dependencies(), op.Tests(), op.Root().FrameworkFiles())...)
		}
		for _, source := range c.Unowned() {
			touched.Sources = append(touched.Sources, source)
			// It is built only where its kernel root has operators in view.
			for _, op := range c.BuiltIn(source).Operators() {
				touched.Paths = append(touched.Paths, op.Dir)
			}
		}
		if len(touched.Operators)+len(touched.Sources) > 0 && slices.ContainsFunc(c.Base.Operators(), (*project.Operator).HasCode) {
			touched.StartsLibrary = false
		}
	}
	return touched
}

func floorOf(base *config.Config) config.Floor {
	floor := config.Floor{Policy: &base.Policy, Severities: map[string]string{}, Loosens: mayLoosen}
	for _, rule := range Rules() {
		floor.Severities[rule.ID] = string(rule.Severity)
	}
	return floor
}

// mayLoosen reports whether a tolerance lets more through than the standard does, for any output that its key could mean.
func mayLoosen(key string, t config.Tolerance) bool {
	const tightest = "float32"
	limit := dtype.MERELimit(cmp.Or(dtype.Name(key), tightest))
	return t.MaxAbs > 0 || t.MERE > limit || t.MARE > dtype.MAREFactor*limit
}

// hidingGlobs returns the change's new globs under operators that give the code of an operator with cases to a folder without any.
func hidingGlobs(delta view.Delta, cfg, base *config.Config) []string {
	added := slices.DeleteFunc(slices.Clone(cfg.Operators), func(glob string) bool { return slices.Contains(base.Operators, glob) })
	if len(added) == 0 {
		return nil
	}
	known := project.New(delta.Base, base).Operators()
	return slices.DeleteFunc(added, func(glob string) bool {
		with := *base
		with.Operators = append(slices.Clone(base.Operators), glob)
		p := project.New(delta.Base, &with)
		return !slices.ContainsFunc(known, func(op *project.Operator) bool {
			return slices.ContainsFunc(p.OperatorsOf(op.Sources()), func(owner *project.Operator) bool {
				return op.Home == nil && owner.Dir != op.Dir && op.HasRunnableCases() && !owner.HasRunnableCases()
			})
		})
	})
}
