package ascendc

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/shell"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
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

// chipScripts returns the build scripts in a folder that name an operator, and branch on the SoC.
func chipScripts(op *project.Operator, dir string) (scripts []chipScript) {
	p := op.Project
	names := project.Cached(p, dir+"/", "build scripts", func() []string {
		files, _ := p.Files.Children(dir)
		return xslices.Filter(files, func(name string) bool { return project.IsBuildFile(name) && strings.HasSuffix(name, ".sh") })
	})
	for _, name := range names {
		if text, _ := p.Text(name); !strings.Contains(text, op.Name) {
			continue
		}
		if script := project.Cached(p, name, "chip script", func() chipScript { return readChipScript(p, name) }); len(script.branches) > 1 {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

type scriptReader struct {
	chipScript
	project *project.Project
	// open is the branch for a chip that is being read, if any.
	open *chipBranch
	// assignment is the line of the latest assignment.
	assignment int
}

// readChipScript finds no branches in a script that bash would refuse.
func readChipScript(p *project.Project, name string) chipScript {
	r := scriptReader{chipScript: chipScript{path: name, common: map[string]bool{}}, project: p}
	text, _ := p.Text(name)
	syntax.Walk(shell.Parse(text), r.visit)
	return r.chipScript
}

func (r *scriptReader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.IfClause:
		for arm := node; arm != nil; arm = arm.Else {
			r.readArm(printed(arm.Cond), arm.Then)
		}
		return false
	case *syntax.CaseItem:
		r.readArm(printed(node.Patterns), node.Stmts)
		return false
	case *syntax.Assign:
		r.assignment = int(node.Pos().Line())
	case *syntax.Lit:
		r.readWords(node.Value, node.Pos())
	case *syntax.SglQuoted:
		r.readWords(node.Value, node.Pos())
	}
	return true
}

func printed[N syntax.Node](nodes []N) string {
	var text strings.Builder
	for _, node := range nodes {
		_ = syntax.NewPrinter().Print(&text, node) // a Builder takes all
		text.WriteByte(' ')
	}
	return text.String()
}

// readArm reads an arm of an if or a case, as a branch of its own if its test is for a chip.
func (r *scriptReader) readArm(test string, body []*syntax.Stmt) {
	outer := r.open
	if families := familiesIn(test); outer == nil && len(families) > 0 && !strings.Contains(test, "!") {
		r.open = &chipBranch{families: families, words: map[string]bool{}}
		r.branches = append(r.branches, r.open)
	} else if len(body) > 0 {
		r.readWords(test, body[0].Pos())
	}
	for _, statement := range body {
		syntax.Walk(statement, r.visit)
	}
	r.open = outer
}

func (r *scriptReader) readWords(code string, at syntax.Pos) {
	if strings.Contains(code, "=") {
		r.assignment = int(at.Line())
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
