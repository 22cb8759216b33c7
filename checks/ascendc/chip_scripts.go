package ascendc

import (
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
)

// chipScript is a shell script that branches on the SoC.
type chipScript struct {
	path     string
	branches []chipBranch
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

// readChipScript takes a branch to be the lines that are indented under an if, an elif or a case label.
func readChipScript(p *project.Project, name string) chipScript {
	operators := map[string]bool{}
	for _, op := range p.NativeOperators() {
		operators[op.Name] = true
	}
	script := chipScript{path: name, common: map[string]bool{}}
	text, _ := p.Text(name)
	var open *chipBranch
	number, openIndent, assignment := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		code, _, _ := strings.Cut(line, "#")
		indent := len(code) - len(strings.TrimLeft(code, " \t"))
		if code = strings.TrimSpace(code); code == "" || code == "then" {
			continue
		}
		if indent <= openIndent {
			open = nil
		}
		tests := strings.HasPrefix(code, "if ") || strings.HasPrefix(code, "elif ") || strings.HasSuffix(code, ")") && !strings.Contains(code, "(")
		if families := familiesIn(code); open == nil && tests && len(families) > 0 && !strings.Contains(code, "!") {
			script.branches = append(script.branches, chipBranch{families: families, words: map[string]bool{}})
			open, openIndent = &script.branches[len(script.branches)-1], indent
			continue
		}
		if strings.Contains(code, "=") {
			assignment = number
		}
		for word := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if open == nil {
				script.common[word] = true
			} else if open.words[word] = true; operators[word] && open.listLine == 0 {
				open.listLine = assignment
			}
		}
	}
	return script
}
