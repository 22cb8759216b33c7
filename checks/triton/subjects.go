package triton

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/inspect"
	front "github.com/ascend-opdev/opdev/internal/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// imports opens each rule's examples.
const imports = "-- ops/example.py --\nimport triton\nimport triton.language as tl\n\n"

// subject is the module that a rule is looking at.
type subject struct {
	*inspect.Pass
	*front.Module
}

func eachModule(check func(subject)) inspect.Check {
	return inspect.ForSources(func(pass *inspect.Pass) {
		for _, name := range pass.Sources {
			if !project.IsPython(name) || !pass.Project.IsTritonAscend(name) {
				continue
			}
			if module := front.Load(pass.Project, name); module != nil {
				for _, broken := range module.Broken {
					pass.Unchecked(name, broken.Line, "this code does not parse")
				}
				check(subject{pass, module})
			}
		}
	})
}

func eachKernel(check func(subject, *front.Kernel)) inspect.Check {
	return eachModule(func(s subject) {
		for _, kernel := range s.Kernels {
			check(s, kernel)
		}
	})
}

func eachLaunch(check func(subject, *front.Launch)) inspect.Check {
	return eachModule(func(s subject) {
		for _, launch := range s.Launches {
			check(s, launch)
		}
	})
}

// report reports an issue at a node of the module.
func (s subject) report(at *syntax.Node, issue inspect.Issue) {
	issue.Path, issue.Line, issue.Column = s.Path, at.Line, at.Column()
	s.Report(issue)
}

func (s subject) unchecked(at *syntax.Node, reason string) { s.Unchecked(s.Path, at.Line, reason) }

// launched returns the kernel that a launch starts, from whichever module, or nil.
func (s subject) launched(launch *front.Launch) *front.Kernel {
	if launch.Kernel == nil {
		return nil
	}
	return front.Body(s.Project, launch.Kernel)
}

// eachUse visits each kernel of the module without a launch, and then each launch with its kernel.
// A node in that kernel is reported where place says: at the launch, if the kernel is in another module.
func (s subject) eachUse(visit func(kernel *front.Kernel, launch *front.Launch, place func(*syntax.Node) *syntax.Node)) {
	for _, kernel := range s.Kernels {
		visit(kernel, nil, func(n *syntax.Node) *syntax.Node { return n })
	}
	for _, launch := range s.Launches {
		if kernel := s.launched(launch); kernel != nil {
			visit(kernel, launch, func(n *syntax.Node) *syntax.Node {
				if kernel.Path != s.Path {
					return launch.Node
				}
				return n
			})
		}
	}
}

// once remembers what has been reported.
type once[T comparable] map[T]bool

func (o once[T]) first(key T) bool {
	seen := o[key]
	o[key] = true
	return !seen
}

// named reports whether one of the words in the value's names starts with one of the prefixes.
func named(v *front.Value, prefixes ...string) bool {
	return v != nil && slices.ContainsFunc(v.Names(), func(name string) bool { return hasWord(name, prefixes...) })
}

func hasWord(name string, prefixes ...string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) {
			return true
		}
	}
	return false
}

// mentions is named for the value and all its parts.
func mentions(v *front.Value, prefixes ...string) bool {
	return v.Find(func(part *front.Value) bool { return named(part, prefixes...) }) != nil
}

// nameOf returns what the code calls a value, or else the fallback.
func nameOf(v *front.Value, fallback string) string {
	if v != nil && len(v.Names()) > 0 {
		return v.Names()[0]
	}
	return fallback
}

func accessKey(kernel *front.Kernel, access *front.Access) string {
	return kernel.Name + " " + access.Verb + " " + nameOf(access.Tensor(), "")
}

// sourceKey names the tensor that a value was loaded from. Unlike the value's own name, that survives a new or renamed variable.
func sourceKey(kernel *front.Kernel, v *front.Value) string {
	load := v.Find(func(part *front.Value) bool { return part.Builtin("load") })
	if load == nil {
		return kernel.Name
	}
	return kernel.Name + " " + nameOf(front.TensorOf(load.Arg(0, "pointer")), "")
}

// describe names an access in a message.
func describe(access *front.Access) string {
	if tensor := access.Tensor(); tensor != nil {
		return "the " + access.Verb + ` through "` + tensor.Name + `"`
	}
	return "this " + access.Verb
}

// harm says what an access does past the end.
func harm(access *front.Access) string {
	if access.Verb == "load" {
		return "reads past the end"
	}
	return "overwrites what lies past the end"
}
