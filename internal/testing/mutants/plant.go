package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// mutant is a source with one mistake.
type mutant struct {
	Kind, Path   string
	Line, Column int
	Was, Now     string
	text         string
}

func (m mutant) id() string { return fmt.Sprintf("%s:%d:%d:%s", m.Path, m.Line, m.Column, m.Kind) }

// A kind of mistake returns the part of a node that it replaces, or nil, and with what.
type kind struct {
	name  string
	plant func(*syntax.Node) (*syntax.Node, string)
}

var kinds = []kind{{"operator", wrongOperator}, {"bound", wrongBound}, {"offset", wrongOffset}, {"dropped", dropped}, {"type", wrongType}}

var (
	otherOperator = map[string]string{
		"+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "/", "+=": "-=", "-=": "+=", "*=": "+=", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
	}
	otherFunction = map[string]string{"Add": "Sub", "Sub": "Add", "Mul": "Add", "Div": "Mul", "Adds": "Muls", "Muls": "Adds", "Max": "Min", "Min": "Max", "max": "min", "min": "max"}
	otherBound    = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
	// Integers get 16 bits, since a size that overflows 32 is past what a test can hold.
	narrower = map[string]string{"int64_t": "int16_t", "int32_t": "int16_t", "int": "int16_t", "uint64_t": "uint16_t", "uint32_t": "uint16_t", "size_t": "uint16_t", "float": "int32_t"}
)

func swappedToken(n *syntax.Node, others map[string]string) (*syntax.Node, string) {
	if !n.Is("binary_expression", "assignment_expression", "binary_operator", "comparison_operator", "augmented_assignment") {
		return nil, ""
	}
	token := xslices.Find(n.Children, func(child *syntax.Node) bool { return !child.Named && others[child.Text()] != "" })
	return token, others[token.Text()]
}

func wrongOperator(n *syntax.Node) (*syntax.Node, string) {
	if !n.Is("call_expression", "call") {
		return swappedToken(n, otherOperator)
	}
	for name := range n.Field("function").All("identifier") {
		if other := otherFunction[name.Text()]; other != "" {
			return name, other
		}
	}
	return nil, ""
}

func wrongBound(n *syntax.Node) (*syntax.Node, string) { return swappedToken(n, otherBound) }

// wrongOffset forgets an index, or moves one that is a number.
func wrongOffset(n *syntax.Node) (*syntax.Node, string) {
	switch {
	case n.Is("subscript_argument_list") && n.First().Is("number_literal"):
		return n.First(), n.First().Text() + " + 1"
	case n.Is("subscript_argument_list"):
		return n.First(), "0"
	case n.Is("binary_expression", "binary_operator") && n.Field("operator").Text() == "+" && naming.Contains(n.Field("left").Text(), "__gm__", "ptr"):
		return n.Field("right"), "0"
	}
	return nil, ""
}

func dropped(n *syntax.Node) (*syntax.Node, string) {
	switch {
	case !n.Is("expression_statement") || n.First() == nil || n.First().Is("string"):
		return nil, ""
	case strings.HasSuffix(n.Text(), ";"):
		return n, ";"
	}
	return n, "pass"
}

func wrongType(n *syntax.Node) (*syntax.Node, string) {
	switch {
	case n.Is("sizeof_expression") && !naming.Contains(n.Text(), "half", "16"):
		return n, "sizeof(int16_t)"
	case n.Is("declaration") && narrower[n.Field("type").Text()] != "":
		return n.Field("type"), narrower[n.Field("type").Text()]
	case n.Is("attribute") && n.Text() == "tl.float32":
		return n, "tl.float16"
	}
	return nil, ""
}

// mutantsOf returns all the mistakes that can be planted in the statements that start on some lines of a source.
func mutantsOf(name, text string, lines []int) (mutants []mutant) {
	parse := syntax.ParseCpp
	if project.IsPython(name) {
		parse = syntax.ParsePython
	}
	file, err := parse(text)
	if err != nil {
		return nil // it is past the limits of the parser
	}
	isWanted := xslices.Set(lines)
	file.Root.Walk(func(n *syntax.Node) bool {
		if isLogging(n) {
			return false
		}
		for _, k := range kinds {
			if part, now := k.plant(n); part != nil && !n.Broken && isWanted[statementOf(n).Line] {
				// The lines below keep their numbers.
				padded := now + strings.Repeat("\n", strings.Count(part.Text(), "\n"))
				mutants = append(mutants, mutant{k.name, name, part.Line, part.Column(), part.Excerpt(), now, text[:part.Start] + padded + text[part.End:]})
			}
		}
		return true
	})
	return mutants
}

// isLogging reports whether a statement only logs, or checks the arguments through a macro. No valid input shows that it is missing.
func isLogging(n *syntax.Node) bool {
	callee := n.First().Field("function").Text()
	return n.Is("expression_statement") && callee == strings.ToUpper(callee) && naming.Contains(callee, "LOG", "CHECK", "ASSERT")
}

func statementOf(n *syntax.Node) *syntax.Node {
	for n.Parent != nil && !n.Is("declaration") && !strings.HasSuffix(n.Kind, "_statement") {
		n = n.Parent
	}
	return n
}

// inTurn orders mutants at random, but so that the kinds take turns.
func inTurn(mutants []mutant, seed uint64) []mutant {
	mutants = slices.Clone(mutants)
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it must repeat under a seed
	random.Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return xslices.InTurn(xslices.GroupBy(mutants, func(m mutant) string { return m.Kind }))
}
