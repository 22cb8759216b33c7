// Package cmake finds the macros that a CMakeLists.txt gives a source whatever the build's options are.
package cmake

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

const (
	// maxExpansion bounds the bytes that all of a file's variables expand to. Past it they count as unknown.
	maxExpansion = 16 << 20
	// unknown stands for a variable that the file does not set.
	unknown = "$"
)

// File is the commands of a CMakeLists.txt, with the variables that it sets expanded.
type File []command

type command struct {
	name   string
	args   []string
	branch *branch
}

// branch is one arm of an if(). Outside any it is nil.
type branch struct{ outer *branch }

// Parse reads a file without deciding any condition.
func Parse(text string) File {
	var (
		file      File
		current   *branch
		variables = map[string][]string{}
		budget    = maxExpansion
	)
	valueOf := func(name string) string {
		words, known := variables[name]
		if !known || budget < 0 {
			return unknown
		}
		value := strings.Join(words, " ")
		budget -= len(value)
		return value
	}
	for _, c := range split(text) {
		c.args, c.branch = strings.Fields(os.Expand(strings.Join(c.args, " "), valueOf)), current
		appends := len(c.args) > 1 && (c.name == "list" && c.args[0] == "APPEND" || c.name == "file" && strings.HasPrefix(c.args[0], "GLOB"))
		switch {
		case c.name == "if":
			current = &branch{outer: current}
		case c.name == "endif" && current != nil:
			current = current.outer
		case (c.name == "else" || c.name == "elseif") && current != nil:
			current = &branch{outer: current.outer}
		case c.name == "set" && len(c.args) > 0:
			variables[c.args[0]] = c.args[1:]
		case appends:
			variables[c.args[1]] = append(variables[c.args[1]], c.args[2:]...)
		default:
			file = append(file, c)
		}
	}
	return file
}

// split cuts a file into commands. A quoted argument becomes its words.
func split(text string) []command {
	var commands []command
	for read := range syntax.CMakeCommands(text) {
		c := command{name: read.Name}
		for _, arg := range read.Args {
			c.args = append(c.args, meaningOf(arg))
		}
		commands = append(commands, c)
	}
	return commands
}

var unescape = strings.NewReplacer(`\"`, `"`, `\#`, "#", "\\\n", "")

// meaningOf returns an argument's text, or unknown where cutting it into words or expanding it would change its meaning.
func meaningOf(arg syntax.CMakeArgument) string {
	hasSpacedString := strings.Contains(arg.Text, `"`) && strings.ContainsAny(arg.Text, " \t\n")
	switch {
	case hasSpacedString, strings.ContainsAny(arg.Text, "()"), arg.Bracket && strings.Contains(arg.Text, "$"):
		return unknown
	case arg.Bracket:
		return arg.Text
	}
	return unescape.Replace(arg.Text)
}

// Definitions returns the -D flags of a kernel or host source.
func (f File) Definitions(source string, kernel bool) []string {
	declares, defines := "add_library", "target_compile_definitions"
	if kernel {
		declares, defines = "ascendc_library", "ascendc_compile_definitions"
	}
	var target command
	if i := slices.IndexFunc(f, func(c command) bool { return c.name == declares && lists(c.args, source) }); i >= 0 {
		target = f[i]
	}
	// These branches are taken whenever the target is built.
	taken := map[*branch]bool{nil: true}
	for b := target.branch; b != nil; b = b.outer {
		taken[b] = true
	}
	var flags []string
	for _, c := range f {
		switch {
		case !taken[c.branch]:
		case c.name == defines && len(c.args) > 0 && len(target.args) > 0 && c.args[0] == target.args[0]:
			flags = append(flags, macroFlags(c.args[1:])...)
		case !kernel && (c.name == "add_compile_definitions" || c.name == "add_definitions"):
			flags = append(flags, macroFlags(c.args)...)
		}
	}
	return flags
}

func macroFlags(args []string) []string {
	var flags []string
	for _, arg := range args {
		macro := strings.TrimPrefix(arg, "-D")
		switch {
		case macro == "", macro[0] == '-', macro == "PRIVATE", macro == "PUBLIC", macro == "INTERFACE":
		case strings.ContainsAny(macro, unknown+"<>"), strings.HasSuffix(macro, "="): // only CMake knows the value
		case strings.HasPrefix(macro, "_GLIBCXX"): // PyTorch decides the ABI
		default:
			flags = append(flags, "-D"+macro)
		}
	}
	return flags
}

// lists reports whether one of the paths or globs can mean the source. What precedes an unknown variable is not compared.
func lists(args []string, source string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		tail := path.Clean("/" + arg[strings.LastIndex(arg, unknown)+1:])
		return project.IsCpp(arg) && doublestar.MatchUnvalidated("**"+tail, source)
	})
}
