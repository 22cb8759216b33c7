package docs

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var deadReference = &checks.Rule{
	ID:       "docs/dead-reference",
	Severity: checks.Warning,
	Summary:  "A document points at a file or a workflow step that does not exist",
	Why: "A reader, or a coding agent, who follows the pointer finds nothing and has to guess. Relative links are checked, and so are paths in inline code that lie in the " +
		"operator's own folder, names of workflow steps, and opdev's commands. Checklists, later deliverables and other repositories' files are left alone.",
	Bad:   exampleFolder + "The tiling is in [the notes](tiling.md).\n",
	Good:  exampleFolder + "The tiling is in [the host code](op_host/scale.cpp).\n",
	Check: inspect.ForOperators(checkReferences),
}

func checkReferences(pass *inspect.Pass) {
	for _, doc := range documents(pass.Operator) {
		checkDocument(pass, doc.path, doc.Document)
	}
}

func checkDocument(pass *inspect.Pass, name string, doc *markdown.Document) {
	seen := map[string]bool{}
	report := func(line int, target string, said, help message.Message) {
		if !seen[target] {
			seen[target] = true
			pass.Report(inspect.Issue{Path: name, Line: line, Key: path.Base(name) + " " + target, Message: said, Help: help})
		}
	}
	const fileHelp = "correct the path, add the file, or drop the reference"
	for _, block := range doc.Blocks {
		if block.IsChecklist() {
			continue
		}
		for number, line := range block.Lines() {
			if step, nearest := unknownStep(line); step != "" {
				report(number, step, message.New("%q is no step of the workflow", step), message.New("the steps are %s", nearest))
			}
			for _, target := range links(line, block.Kind) {
				if !exists(pass, path.Join(path.Dir(name), target)) && !exists(pass, path.Clean("./"+target)) {
					report(number, target, message.New("the link to %q leads nowhere", target), message.New(fileHelp))
				}
			}
		}
		if !strings.Contains(block.Text, "/") || mentionsPlan(block) {
			continue
		}
		for _, span := range block.Spans() {
			if own := ownPath(pass.Operator, span.Text); own != "" && !exists(pass, own) && pass.Operator.HasCode() && !existsAnywhere(pass, span.Text) {
				report(span.Line, span.Text, message.New("%q does not exist", span.Text), message.New(fileHelp))
			}
		}
	}
}

// links returns the relative targets of a line's links, without their fragments.
func links(line string, kind markdown.Kind) []string {
	if kind == markdown.Code || !strings.Contains(line, "](") {
		return nil
	}
	var targets []string
	for i, prose := range strings.Split(line, "`") {
		for _, rest := range strings.Split(prose, "](")[1:] {
			target, _, closed := strings.Cut(rest, ")")
			target, _, _ = strings.Cut(strings.TrimSpace(target), ` "`)
			parsed, err := url.Parse(strings.Trim(target, "<>"))
			// In "kernel[grid](x.data)" the brackets are code.
			if i%2 == 0 && closed && err == nil && parsed.Scheme == "" && parsed.Host == "" && !strings.ContainsAny(target, ",(=") && looksLikeFile(parsed.Path) {
				targets = append(targets, parsed.Path)
			}
		}
	}
	return targets
}

func looksLikeFile(name string) bool {
	return project.IsSource(name) || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") ||
		slices.Contains([]string{".md", ".png", ".jpg", ".svg", ".json", ".jsonl", ".txt", ".sh", ".pdf"}, strings.ToLower(path.Ext(name)))
}

// ownPath returns the file in the operator's folder that a piece of inline code names, or "".
func ownPath(op *project.Operator, text string) string {
	if !looksLikeFile(text) || strings.ContainsAny(text, " *<>{}[]$:") || strings.Contains(text, "..") {
		return ""
	}
	if before, rest, ok := strings.Cut(text, op.Name+"/"); ok && (before == "" || strings.HasSuffix(before, "/")) && strings.HasSuffix("/"+op.Dir, "/"+before+op.Name) {
		return path.Join(op.Dir, rest)
	}
	// A short path to a build file may be that of a project which CANN's tools generate.
	if folder, _, _ := strings.Cut(text, "/"); !project.IsBuildFile(text) && (folder == "op_host" || folder == "op_kernel" || folder == "test") {
		return path.Join(op.Dir, text)
	}
	return ""
}

var planWords = []string{"新增", "生成", "删除", "原", "旧", "generat", "removed", "old", "former", "upstream"}

func mentionsPlan(block *markdown.Block) bool {
	return markdown.Denies(block.Text) || markdown.Mentions(block.Text, planWords...)
}

// exists also accepts what may rightly be absent: a later deliverable, build output, and what lies outside the repository or in a submodule.
func exists(pass *inspect.Pass, name string) bool {
	p, op := pass.Project, pass.Operator
	if p.Files.Has(name) || p.Files.HasDir(name) || strings.HasPrefix(name, "../") || p.Ignored(name) || strings.Contains("/"+name, "/catlass/") ||
		name == op.CaseDocumentPath() || name == op.ReadmePath() || slices.ContainsFunc(view.Ancestors(name), p.Files.Has) ||
		view.Within(name, op.Dir) && (markdown.Mentions(path.Base(name), "_report", "_cases.jsonl") || !op.HasCode() && project.IsSource(name)) {
		return true
	}
	if p.Disk == nil {
		return false
	}
	_, err := fs.Stat(p.Disk, name)
	return err == nil
}

// existsAnywhere accepts a short path that is another operator's, or starts at the kernel root.
func existsAnywhere(pass *inspect.Pass, name string) bool {
	return slices.ContainsFunc(pass.Project.Named(path.Base(name)), func(file string) bool { return strings.HasSuffix("/"+file, "/"+name) })
}

// unknownStep returns a step or a command that the line names and that does not exist, with those that do.
// The programs import this package, so a test holds their commands against the lists.
func unknownStep(line string) (step, known string) {
	const shared = "design code-gen code-review dev doc-gen precision-eval performance-eval performance-optim"
	if !strings.Contains(line, "-operator-") && !strings.Contains(line, "opdev-") {
		return "", ""
	}
	for _, family := range [][2]string{
		{"ascendc-operator-", shared + " project-init testcase-gen compile-debug precision-debug mssanitizer ut-gen doc-writer"},
		{"catlass-operator-", "design code-gen dev performance-optim"},
		{"triton-operator-", shared + " env-config shared"},
		{"`opdev-hook ", "check status explain install uninstall init new gen register completion help"},
		{"`opdev-action ", "plan run build explore tune report profile doctor completion help"},
	} {
		for _, rest := range strings.Split(line, family[0])[1:] {
			name := rest[:strings.IndexFunc(rest+" ", func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') })]
			if name != "" && name[0] != '-' && !slices.Contains(strings.Fields(family[1]), name) {
				return strings.TrimPrefix(family[0], "`") + name, strings.ReplaceAll(family[1], " ", ", ")
			}
		}
	}
	return "", ""
}
