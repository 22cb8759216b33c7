package cpu

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

// maxListLength bounds what a CMake variable may expand to.
const maxListLength = 1 << 20

// command is a CMake command, with the variables that the file itself sets expanded.
type command struct {
	name string
	args []string
	// branches identifies the if() branches around it.
	branches []int
}

// parseCMake reads a CMake file without deciding any condition.
func parseCMake(text string) []command {
	var (
		commands  []command
		branches  []int
		variables = map[string]string{}
	)
	for n, c := range splitCMake(text) {
		expanded := os.Expand(strings.Join(c.args, " "), func(name string) string {
			if value, ok := variables[name]; ok && len(value) < maxListLength/len(c.args) {
				return value
			}
			return "$"
		})
		c.args, c.branches = strings.Fields(expanded), slices.Clone(branches)
		switch {
		case c.name == "if":
			branches = append(branches, n)
		case c.name == "endif" && len(branches) > 0:
			branches = branches[:len(branches)-1]
		case (c.name == "else" || c.name == "elseif") && len(branches) > 0:
			branches[len(branches)-1] = n
		case c.name == "set" && len(c.args) > 0:
			variables[c.args[0]] = strings.Join(c.args[1:], " ")
		case (c.name == "list" && len(c.args) > 1 && c.args[0] == "APPEND") || (c.name == "file" && len(c.args) > 1 && strings.HasPrefix(c.args[0], "GLOB")):
			variables[c.args[1]] += " " + strings.Join(c.args[2:], " ")
		case strings.Contains(c.name, "_"):
			commands = append(commands, c)
		}
	}
	return commands
}

func splitCMake(text string) []command {
	var commands []command
	name, depth := "", 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		for _, word := range strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", `\"`, `"`, `"`, " ").Replace(code)) {
			switch {
			case word == "(":
				if depth++; depth == 1 {
					commands = append(commands, command{name: strings.ToLower(name)})
				}
			case word == ")":
				depth = max(0, depth-1)
			case depth == 0:
				name = word
			default:
				commands[len(commands)-1].args = append(commands[len(commands)-1].args, word)
			}
		}
	}
	return commands
}

// definitions returns the -D flags that the CMake files above a source give it, whatever the build's options.
func definitions(root *project.Root, source string, kernel bool) []string {
	var flags []string
	for _, dir := range slices.Backward(view.Ancestors(source)) {
		name := path.Join(dir, "CMakeLists.txt")
		commands := project.Cached(root.Project, name+"/", "cmake commands", func() []command {
			text, _ := root.Project.Text(name)
			return parseCMake(text)
		})
		if view.Within(name, root.Dir) {
			flags = append(flags, definitionsIn(commands, source, kernel)...)
		}
	}
	return flags
}

func definitionsIn(commands []command, source string, kernel bool) []string {
	declares, defines := "add_library", "target_compile_definitions"
	if kernel {
		declares, defines = "ascendc_library", "ascendc_compile_definitions"
	}
	var target command
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == declares && lists(c.args, source) }); i >= 0 {
		target = commands[i]
	}
	var flags []string
	for _, c := range commands {
		args := c.args
		switch {
		case len(c.branches) > len(target.branches) || !slices.Equal(c.branches, target.branches[:len(c.branches)]):
			continue
		case c.name == defines && len(args) > 0 && len(target.args) > 0 && args[0] == target.args[0]:
			args = args[1:]
		case kernel || c.name != "add_compile_definitions" && c.name != "add_definitions":
			continue
		}
		for _, arg := range args {
			arg = strings.TrimPrefix(arg, "-D")
			// PyTorch decides the ABI.
			if arg != "" && !slices.Contains([]string{"PRIVATE", "PUBLIC", "INTERFACE"}, arg) && !strings.ContainsAny(arg, "$<>") &&
				!strings.HasSuffix(arg, "=") && arg[0] != '-' && !strings.HasPrefix(arg, "_GLIBCXX") {
				flags = append(flags, "-D"+arg)
			}
		}
	}
	return flags
}

// lists reports whether one of the paths or globs can mean the source. What precedes an unknown variable is not compared.
func lists(args []string, source string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		tail := path.Clean("/" + arg[strings.LastIndexByte(arg, '$')+1:])
		return project.IsCpp(arg) && doublestar.MatchUnvalidated("**"+tail, source)
	})
}
