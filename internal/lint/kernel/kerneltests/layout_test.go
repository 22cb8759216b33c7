package kerneltests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
)

// Whatever a formatter, an editor or a comment does to a source, each finding stays at its token and keeps its
// fingerprint. Otherwise the ratchet would call an old finding new.
func TestLayoutChangesNoFinding(t *testing.T) {
	for _, f := range slices.Concat(fixtures(t), ruleExamples()) {
		for seed := range uint64(4) {
			checkLayout(t, f, seed)
		}
	}
}

func FuzzLayout(f *testing.F) {
	all := slices.Concat(fixtures(f), ruleExamples())
	f.Add(uint(0), uint64(0))
	f.Fuzz(func(t *testing.T, which uint, seed uint64) { checkLayout(t, all[which%uint(len(all))], seed) })
}

func checkLayout(t *testing.T, f fixture, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	drafts, changed := map[string]*draft{}, fixture{rules: f.rules}
	for _, file := range f.files {
		d := &draft{Rand: random, text: string(file.Data)}
		switch {
		case project.IsCpp(file.Name):
			d.layOutCpp()
		case project.IsPython(file.Name):
			d.layOutPython()
		case project.IsBuildFile(file.Name):
			d.layOutScript()
		}
		drafts[file.Name] = d
		changed.files = append(changed.files, txtar.File{Name: file.Name, Data: d.save()})
	}
	var want, got []string
	for _, found := range f.findings(t) {
		if found.Column > 1 {
			found.Line, found.Column = drafts[found.Path].follow(found.Line, found.Column)
		}
		want = append(want, describe(found))
	}
	for _, found := range changed.findings(t) {
		got = append(got, describe(found))
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s with seed %d (-want +got):\n%s", f.name, seed, diff)
		for name, d := range drafts {
			if strings.Contains(diff, name) {
				t.Logf("%s:\n%s", name, d.edited(len(d.text)))
			}
		}
	}
}

func describe(found checks.Finding) string {
	if found.Column == 1 { // it is about a line or a file, not a token
		found.Line = 0
	}
	return fmt.Sprintf("%s:%d:%d %s %s %.8s", found.Path, found.Line, found.Column, found.Severity, found.Rule, found.Fingerprint)
}

// draft is a file with edits that do not change its meaning.
type draft struct {
	*rand.Rand
	text  string
	edits []edit
}

type edit struct {
	from, to int
	text     string
}

// remark holds what could be mistaken for code.
const remark = "注释：（全角）　host; sizeof(x) / 2 % __gm__ { constexpr ="

// deep indents a continued line of Python past any block, as formatters do. The grammar needs that.
const deep = "\t\t\t\t\t\t"

// maybe replaces some text by one of the choices, one time in four.
func (d *draft) maybe(from, to int, choices ...string) {
	if d.IntN(4) == 0 {
		d.edits = append(d.edits, edit{from, to, choices[d.IntN(len(choices))]})
	}
}

// edited returns what the text before an offset has become.
func (d *draft) edited(end int) string {
	slices.SortStableFunc(d.edits, func(a, b edit) int { return a.from + a.to - b.from - b.to })
	var text strings.Builder
	done := 0
	for _, e := range d.edits {
		if e.to <= end {
			text.WriteString(d.text[done:e.from] + e.text)
			done = e.to
		}
	}
	return text.String() + d.text[done:end]
}

// follow returns where the token at a position has gone.
func (d *draft) follow(line, column int) (int, int) {
	lines := strings.SplitAfter(d.text, "\n")
	before := d.edited(len(strings.Join(lines[:line-1], "") + string([]rune(lines[line-1])[:column-1])))
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
}

func (d *draft) save() []byte {
	text := d.edited(len(d.text))
	windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(windows)
	return []byte([]string{text, strings.TrimSuffix(text, "\n"), windows, wide}[d.IntN(4)])
}

func (d *draft) layOutCpp() {
	d.maybe(0, 0, "/*\n"+strings.Repeat(" * "+remark+"\n", 5)+" */\n", "static void Unrelated() {}\n")
	var last syntax.Token
	for token := range syntax.CppTokens(d.text) {
		from, to := last.End(), token.Start
		beside := func(symbols string) bool {
			return last.Kind == syntax.Symbol && strings.Contains(symbols, last.Text) || token.Kind == syntax.Symbol && strings.Contains(symbols, token.Text)
		}
		spaces := []string{"\t", "\n    ", " /* " + remark + " */ ", " // " + remark + "\n"}
		switch {
		case last.Text == "":
		case strings.Contains(d.text[from:to], "\n"):
			d.maybe(from, to, "\n", " \n\n\t", "  // "+remark+"\n", "\n/* "+remark+" */\n")
		case token.Kind == syntax.Comment || last.Kind == syntax.Comment:
		case beside("(),;[]{}"), from < to && beside("=*&") && (last.Kind == syntax.Word || token.Kind == syntax.Word):
			d.maybe(from, to, append(spaces, "")...)
		case from < to, token.Kind == syntax.Word && token.Text[0] > '9' && (beside("<.") || strings.HasSuffix(d.text[:to], "HardEvent::")):
			d.maybe(from, to, spaces...)
		}
		if token.Kind == syntax.Directive {
			d.maybe(token.Start+1, token.Start+1, "  ")
			d.layOutSpaces(token.Start, token.Text, "\t", " \\\n  ")
		}
		last = token
	}
}

func (d *draft) layOutSpaces(start int, text string, choices ...string) {
	for i := range len(text) {
		if text[i] == ' ' && !strings.ContainsAny(text[:i], `"/`) {
			d.maybe(start+i, start+i+1, choices...)
		}
	}
}

func (d *draft) layOutScript() {
	start := 0
	for line := range strings.Lines(d.text) {
		code, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		d.maybe(start, start+indent, "", "\t", "# "+remark+"\n    ")
		d.layOutSpaces(start+indent, code, "\t", "  ")
		start += len(line)
	}
}

func (d *draft) layOutPython() {
	file, err := syntax.ParsePython(d.text)
	if err != nil || file.Root.Broken {
		return
	}
	d.maybe(0, 0, "# "+remark+"\n", "def unrelated(v):\n    renamed = 2 * v\n")
	indentation := []string{"    ", "\t", "  "}[d.IntN(3)]
	var last *syntax.Node
	brackets := 0
	file.Root.Walk(func(n *syntax.Node) bool {
		if len(n.Children) > 0 && !n.Is("string") {
			return true
		}
		if last != nil {
			d.layOutPythonGap(last, n, brackets > 0, indentation)
		}
		if n.Is("(", "[", "{") {
			brackets++
		} else if n.Is(")", "]", "}") {
			brackets--
		}
		if text := n.Text(); n.Is("string") && strings.Count(text, `"`) == 2 {
			d.maybe(n.Start, n.End, strings.ReplaceAll(text, `"`, "'"))
		}
		last = n
		return false
	})
}

func (d *draft) layOutPythonGap(last, next *syntax.Node, inBrackets bool, indentation string) {
	gap := d.text[last.End:next.Start]
	// These are what black puts in parentheses when a line is too long.
	wraps := func(n *syntax.Node) bool {
		return n.IsOperand() && n.Start%3 == len(d.text)%3 && !n.Is("assignment") && (n.Parent.Is("return_statement", "assert_statement") ||
			n.Parent.Is("assignment", "augmented_assignment", "for_statement") && n.FieldName == "right" || n.FieldName == "condition")
	}
	closing, opening := "", ""
	for n := last; n != nil && n.End == last.End; n = n.Parent {
		if wraps(n) {
			closing += ")"
		}
	}
	for n := next; n != nil && n.Start == next.Start; n = n.Parent {
		if wraps(n) {
			opening += "(\n" + deep
		}
	}
	choices := []string{gap}
	switch newline := strings.LastIndexByte(gap, '\n'); {
	case last.Is("line_continuation") || next.Is("line_continuation", "comment"):
	case newline >= 0 && !inBrackets:
		indent := strings.ReplaceAll(gap[newline+1:], "    ", indentation)
		gap = gap[:newline+1] + indent
		choices = []string{"\n" + gap, "  # " + remark + gap}
		if last.Is(":") && last.Parent.Is("function_definition") {
			choices = []string{gap + `"""` + strings.Repeat(remark+"\n", 20) + `"""` + gap}
		}
	case last.Is("comment"):
	case inBrackets:
		choices = []string{" ", "\n" + deep, "  # " + remark + "\n" + deep}
		if next.Is(")") && next.Parent.Is("argument_list", "parameters") && !last.Is("(", ",") {
			choices = append(choices, ",\n"+deep)
		}
	case gap != "":
		choices = []string{"\t", " \\\n" + deep}
	}
	if d.IntN(4) == 0 {
		gap = choices[d.IntN(len(choices))]
	}
	d.edits = append(d.edits, edit{last.End, next.Start, closing + gap + opening})
	if end := len(strings.TrimRight(d.text, "\n")); next.End == end {
		for n := next; n != nil && n.End == end; n = n.Parent {
			if wraps(n) {
				d.edits = append(d.edits, edit{end, end, ")"})
			}
		}
	}
}
