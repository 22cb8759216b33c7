package ascendc

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
)

// chipScript is a shell script that branches on the SoC.
type chipScript struct {
	path     string
	branches []*chipBranch
	// common holds the words outside those branches.
	common map[string]bool
}

type chipBranch struct {
	families []chip.Family
	words    map[string]bool
	// listLine is where the branch starts its list of operators; 0 if it has none.
	listLine int
}

// chipScripts returns the build scripts in a folder that branch on the SoC.
func chipScripts(p *project.Project, dir string) []chipScript {
	return project.Cached(p, dir+"/", "chip scripts", func() (scripts []chipScript) {
		files, _ := p.Files.Children(dir)
		for _, name := range files {
			if project.IsBuildFile(name) && strings.HasSuffix(name, ".sh") {
				if script := readChipScript(p, name); len(script.branches) > 1 {
					scripts = append(scripts, script)
				}
			}
		}
		return scripts
	})
}

// scriptReader follows the nesting of if and case, and no more of the shell's grammar.
type scriptReader struct {
	chipScript
	project *project.Project
	// open is the branch for a chip that is being read, if any, and openDepth the depth at which it began.
	open             *chipBranch
	depth, openDepth int
	// line is the current line, and assignment that of the latest assignment.
	line, assignment int
}

func readChipScript(p *project.Project, name string) chipScript {
	r := scriptReader{chipScript: chipScript{path: name, common: map[string]bool{}}, project: p}
	text, _ := p.Text(name)
	var continued strings.Builder
	counts := strings.NewReplacer("$#", "", "${#", "") // these start no comment
	for line := range strings.Lines(text) {
		r.line++
		code, _, _ := strings.Cut(counts.Replace(line), "#")
		code = strings.TrimSpace(code)
		// A test may go on over several lines.
		if continued.WriteString(code + " "); strings.Contains(code, "[") && hasSuffix(code, `\`, "||", "&&") {
			continue
		}
		for command := range strings.SplitSeq(strings.ReplaceAll(continued.String(), ";;", ";"+endOfCase+";"), ";") {
			r.readCommand(command)
		}
		continued.Reset()
	}
	return r.chipScript
}

// endOfCase stands for ";;" among commands.
const endOfCase = "&"

func (r *scriptReader) readCommand(command string) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return
	}
	keyword := words[0]
	if slices.Contains([]string{"elif", "else", "fi", "esac", endOfCase}, keyword) && r.depth == r.openDepth {
		r.open = nil
	}
	if slices.Contains([]string{"then", "else", "do"}, keyword) && len(words) > 1 {
		keyword = words[1]
	}
	label, rest, hasLabel := strings.Cut(command, ")")
	switch {
	case keyword == "fi" || keyword == "esac":
		r.depth--
	case keyword == "case":
		r.depth++
	case keyword == "if":
		r.depth++
		r.readTest(command)
	case keyword == "elif":
		r.readTest(command)
	case hasLabel && !strings.Contains(label, "("):
		r.readTest(label)
		r.readWords(rest)
	default:
		r.readWords(command)
	}
}

// readTest opens a branch if the test is for a chip.
func (r *scriptReader) readTest(test string) {
	families := familiesIn(test)
	if r.open != nil || len(families) == 0 || strings.Contains(test, "!") {
		r.readWords(test)
		return
	}
	r.open, r.openDepth = &chipBranch{families: families, words: map[string]bool{}}, r.depth
	r.branches = append(r.branches, r.open)
}

func (r *scriptReader) readWords(code string) {
	if strings.Contains(code, "=") {
		r.assignment = r.line
	}
	for word := range strings.FieldsFuncSeq(code, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if r.open == nil {
			r.common[word] = true
			continue
		}
		r.open.words[word] = true
		if r.open.listLine == 0 && len(r.project.NativeOperatorsNamed(word)) > 0 {
			r.open.listLine = r.assignment
		}
	}
}
