package doctests

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// page is what the tests need of a Markdown file.
type page struct {
	// spans are inline code, and lines those of fences.
	spans, lines, links []string
	anchors             map[string]bool
}

// manual returns the pages by their paths.
func manual(t *testing.T) map[string]page {
	readmes, _ := filepath.Glob(testrig.Source("README*.md"))
	docs, _ := filepath.Glob(testrig.Source("docs", "*.md"))
	chinese, _ := filepath.Glob(testrig.Source("docs", "zh", "*.md"))
	if len(readmes) == 0 || len(docs) == 0 || len(chinese) == 0 {
		t.Fatal("the manual was not found")
	}
	pages := map[string]page{}
	for _, name := range slices.Concat(readmes, docs, chinese) {
		pages[name] = readPage(t, name)
	}
	return pages
}

func readPage(t *testing.T, name string) page {
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p := page{anchors: map[string]bool{}}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			p.add(node, source)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (p *page) add(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.CodeSpan:
		p.spans = append(p.spans, textOf(node, source))
	case *ast.FencedCodeBlock:
		p.lines = append(p.lines, strings.Split(strings.ReplaceAll(string(node.Lines().Value(source)), "\\\n", " "), "\n")...)
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.Heading:
		first := slug(textOf(node, source))
		anchor := first
		for number := 1; p.anchors[anchor]; number++ {
			anchor = fmt.Sprintf("%s-%d", first, number)
		}
		p.anchors[anchor] = true
	}
}

func textOf(node ast.Node, source []byte) (all string) {
	if piece, ok := node.(*ast.Text); ok {
		return string(piece.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += textOf(child, source)
	}
	return all
}

// slug returns the anchor that GitHub and GitLab give to a heading.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func TestEveryRelativeLinkResolves(t *testing.T) {
	pages := manual(t)
	for name, p := range pages {
		for _, link := range p.links {
			target, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if target.IsAbs() {
				continue
			}
			file := name
			if target.Path != "" {
				file = filepath.Join(filepath.Dir(name), target.Path)
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if other, isPage := pages[file]; isPage && target.Fragment != "" && !other.anchors[target.Fragment] {
				t.Errorf("%s links to %s, which has no such heading", name, link)
			}
		}
	}
}

func TestAChinesePageKeepsUpWithItsEnglishOne(t *testing.T) {
	pages := manual(t)
	commands := func(p page) (lines []string) {
		for _, line := range p.lines {
			if strings.Contains(line, "opdev-") {
				lines = append(lines, strings.TrimSuffix(line, " --language zh"))
			}
		}
		return lines
	}
	for name, chinese := range pages {
		if filepath.Base(filepath.Dir(name)) != "zh" {
			continue
		}
		english := pages[testrig.Source("docs", filepath.Base(name))]
		if diff := cmp.Diff(commands(english), commands(chinese)); diff != "" || len(english.anchors) != len(chinese.anchors) {
			t.Errorf("%s has %d headings for %d, and these commands:\n%s", name, len(chinese.anchors), len(english.anchors), diff)
		}
	}
}
