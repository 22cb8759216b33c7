package triton

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/python"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Signature is a jitted function as its callers see it.
type Signature struct {
	Name, Path string
	// Node is the function's definition.
	Node       *syntax.Node
	Params     []python.Parameter
	Decorators []Decorator
	// Tuned names the parameters that autotune fills, and Derived those that heuristics fill.
	Tuned, Derived []string
	// Open means that a decorator may fill further parameters.
	Open bool
	// Opaque means that a launch need not fit Params: a decorator is unknown, or there are star parameters.
	Opaque bool

	home *outline
}

// Decorator is one decorator of a jitted function.
type Decorator struct {
	// Name is the last part of its name, with aliases resolved.
	Name string
	Node *syntax.Node
	args *syntax.Node
}

// Param returns the parameter with this name, or nil.
func (s *Signature) Param(name string) *python.Parameter {
	if i := slices.IndexFunc(s.Params, func(p python.Parameter) bool { return p.Name == name }); i >= 0 {
		return &s.Params[i]
	}
	return nil
}

// Unspecialised returns the entries of do_not_specialize that are names.
func (s *Signature) Unspecialised() map[string]*syntax.Node {
	entries := map[string]*syntax.Node{}
	for _, decorator := range s.Decorators {
		for _, entry := range argument(decorator.args, -1, "do_not_specialize").Operands() {
			if name, ok := python.String(entry); ok {
				entries[name] = entry
			}
		}
	}
	return entries
}

// signature returns nil for a function that Triton does not compile.
func (o *outline) signature(definition *syntax.Node) *Signature {
	if !definition.Parent.Is("decorated_definition") {
		return nil
	}
	s := &Signature{Name: definition.Field("name").Text(), Path: o.path, Node: definition, home: o}
	jitted := false
	for _, node := range definition.Parent.Children {
		if !node.Is("decorator") || len(node.Operands()) == 0 {
			continue
		}
		callee, args := node.Operands()[0], (*syntax.Node)(nil)
		if callee.Is("call") {
			callee, args = callee.Field("function"), callee.Field("arguments")
		}
		dotted := o.dotted(callee)
		s.Decorators = append(s.Decorators, Decorator{Name: lastName(dotted), Node: node, args: args})
		switch lastName(dotted) {
		case "jit":
			jitted = jitted || strings.Contains(dotted, "triton")
		case "autotune", "libtuner":
			if argument(args, 2, "prune_configs_by") != nil { // pruning may make new configurations
				s.Open = true
			} else {
				s.readConfigs(argument(args, 0, "configs"))
			}
		case "heuristics":
			s.Derived = append(s.Derived, s.keys(argument(args, 0, "values"))...)
		case "libentry":
		default:
			s.Opaque = true
		}
	}
	if !jitted {
		return nil
	}
	var starred bool
	s.Params, starred = python.Parameters(definition)
	s.Opaque = s.Opaque || starred || definition.Field("parameters") == nil || definition.Field("parameters").Broken
	return s
}

func (s *Signature) readConfigs(list *syntax.Node) {
	configs := list.Operands()
	if list.Is("list_comprehension") {
		configs = []*syntax.Node{list.Field("body")}
	}
	// Given no configurations, triton-ascend makes its own.
	if !list.Is("list", "tuple", "list_comprehension") || len(configs) == 0 {
		s.Open = true
		return
	}
	for _, config := range configs {
		if lastName(s.home.dotted(config.Field("function"))) != "Config" {
			s.Open = true
			continue
		}
		s.Tuned = append(s.Tuned, s.keys(argument(config.Field("arguments"), 0, "kwargs"))...)
	}
}

// keys returns the keys of a dictionary, and opens the signature if there may be more.
func (s *Signature) keys(dictionary *syntax.Node) []string {
	if !dictionary.Is("dictionary") {
		s.Open = true
		return nil
	}
	var keys []string
	for _, pair := range dictionary.Operands() {
		if key, ok := python.String(pair.Field("key")); ok {
			keys = append(keys, key)
		} else {
			s.Open = true
		}
	}
	return keys
}

// argument finds an argument in an argument list, by position or keyword.
func argument(list *syntax.Node, position int, keyword string) *syntax.Node {
	for i, arg := range list.Operands() {
		if !arg.Is("keyword_argument") && i == position {
			return arg
		} else if arg.Is("keyword_argument") && arg.Field("name").Text() == keyword {
			return arg.Field("value")
		}
	}
	return nil
}
