// Package page words what the generators' pages share: links to the sources, and the facts found there.
package page

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Page is a generated Markdown file in the making.
type Page struct {
	mdtext.Builder
	message.Language
	// Path is where it will be, from the top of the repository. Links start there.
	Path string
}

// Inference labels what the sources suggest and do not state.
func (p *Page) Inference(english, chinese string, args ...any) string {
	return p.Say("**Inference:** ", "**推断**：") + p.Say(english, chinese, args...)
}

// Unknown labels what the sources do not settle.
func (p *Page) Unknown(english, chinese string, args ...any) string {
	return p.Say("**Unknown:** ", "**未知**：") + p.Say(english, chinese, args...)
}

// Link returns a link to a line of a file, or to the file if the line is zero.
func (p *Page) Link(at project.Place) string {
	dir := path.Dir(p.Path)
	rel, _ := filepath.Rel(dir, at.Path) // both are from the top
	label, target := at.Path, url.URL{Path: filepath.ToSlash(rel)}
	if view.Within(at.Path, dir) {
		label = target.Path
	}
	if at.Line > 0 {
		label, target.Fragment = fmt.Sprintf("%s:%d", label, at.Line), fmt.Sprintf("L%d", at.Line)
	}
	return "[" + mdtext.Text(label) + "](" + strings.NewReplacer("(", "%28", ")", "%29").Replace(target.String()) + ")"
}

// Cite returns a statement with its source after it.
func (p *Page) Cite(statement string, at project.Place) string {
	return p.Say("%s (%s)", "%s（%s）", statement, p.Link(at))
}

// Codes returns an enumeration of pieces of code.
func (p *Page) Codes(pieces []string) string {
	return strings.Join(xslices.Map(pieces, mdtext.Code), p.Pick(", ", "、"))
}

// Clauses puts clauses together. A dash, as an empty cell has, is none.
func (p *Page) Clauses(clauses ...string) string {
	var said []string
	for _, clause := range clauses {
		if strings.Trim(clause, "-—/ ") != "" {
			said = append(said, strings.TrimSpace(clause))
		}
	}
	return strings.Join(said, p.Pick("; ", "；"))
}

// From returns the page as a file that a later run may replace, until somebody edits it. It keeps the digest of what it was made from.
func (p *Page) From(digest string) authoring.File {
	return authoring.Stamped(p.Path, strings.TrimRight(p.String(), "\n")+"\n\n<!-- "+project.PageDigestLabel+digest+" -->")
}
