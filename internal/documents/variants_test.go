package documents_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/checks/design"
	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/checks/report"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func rules() []*checks.Rule {
	return slices.Concat(design.Rules(), cases.Rules(), docs.Rules(), report.Rules())
}

// fixtures returns the repositories that the four families are tested on.
func fixtures(t testing.TB) map[string]*txtar.Archive {
	archives := map[string]*txtar.Archive{}
	for _, family := range []string{"design", "cases", "docs", "report"} {
		names, _ := filepath.Glob(testrig.Source("checks", family, "testdata", "*.txtar"))
		if len(names) == 0 {
			t.Fatalf("no fixtures for %s", family)
		}
		for _, name := range names {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			archives[family+"/"+filepath.Base(name)] = archive
		}
	}
	return archives
}

// prose changes the lines outside fences.
func prose(change func(line string) string) func(string) string {
	return func(text string) string {
		lines, fenced := strings.Split(text, "\n"), false
		for i, line := range lines {
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
			} else if !fenced {
				lines[i] = change(line)
			}
		}
		return strings.Join(lines, "\n")
	}
}

func replacing(pattern, with string) func(string) string {
	form := regexp.MustCompile(pattern)
	return prose(func(line string) string { return form.ReplaceAllString(line, with) })
}

var pipeTable = regexp.MustCompile(`(?m)^(\|.*)\n\|[-:| ]+\n((?:\|.*\n)*)`)

// tables writes each table again from its rows, the header first.
func tables(write func(rows [][]string) string) func(string) string {
	comment := regexp.MustCompile(` *<!--.*-->`)
	return func(text string) string {
		return pipeTable.ReplaceAllStringFunc(text, func(table string) string {
			var rows [][]string
			for line := range strings.Lines(comment.ReplaceAllString(table, "")) {
				cells := strings.Split(strings.TrimSuffix(strings.TrimSpace(line)[1:], "|"), "|")
				for i := range cells {
					cells[i] = strings.TrimSpace(cells[i])
				}
				rows = append(rows, cells)
			}
			return write(slices.Delete(rows, 1, 2))
		})
	}
}

func joined(rows [][]string, start, between, end string) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(start + strings.Join(row, between) + end + "\n")
	}
	return text.String()
}

func piped(rows [][]string) string {
	return joined(rows[:1], "| ", " | ", " |") + strings.Repeat("|---", len(rows[0])) + "|\n" + joined(rows[1:], "| ", " | ", " |")
}

// cells marks up each plain cell.
func cells(start, end string) func(string) string {
	return tables(func(rows [][]string) string {
		for _, row := range rows {
			for i, cell := range row {
				if cell != "" && !strings.Contains(cell, "**") {
					row[i] = start + cell + end
				}
			}
		}
		return piped(rows)
	})
}

// above puts a row with this first cell above the header. In two columns that cannot be told from a list of values.
func above(title string) func(string) string {
	return tables(func(rows [][]string) string {
		if len(rows[0]) > 2 {
			rows = slices.Insert(rows, 0, append([]string{title}, make([]string, len(rows[0])-1)...))
		}
		return piped(rows)
	})
}

// outsideCode changes prose, but not its inline code and comments.
func outsideCode(pairs ...string) func(string) string {
	pieces, replacer := regexp.MustCompile("`[^`]*`|<!.*|<[/a-z].*>|^    .*|<|[^`<]+"), strings.NewReplacer(pairs...)
	return prose(func(line string) string {
		if strings.Count(line, "`")%2 == 1 {
			return line
		}
		return pieces.ReplaceAllStringFunc(line, func(piece string) string {
			if piece[0] == '`' || piece[0] == '<' && len(piece) > 1 || strings.HasPrefix(piece, "    ") {
				return piece
			}
			return replacer.Replace(piece)
		})
	})
}

func fullWidthDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return r - '0' + '０'
	}
	return r
}

// variants are the ways in which editors, formatters, input methods and spreadsheets give the same document.
func variants() map[string]func(string) string {
	return map[string]func(string) string{
		"CRLF": strings.NewReplacer("\n", "\r\n").Replace,
		"CR":   strings.NewReplacer("\n", "\r").Replace,
		"BOM":  func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
		"no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
		"trailing spaces":  strings.NewReplacer("\\\n", "\\\n", "\n", "  \n").Replace,
		"front matter":     func(text string) string { return "---\ntitle: An operator\ntags: [npu]\n---\n\n" + text },

		"full-width punctuation": strings.NewReplacer("(", "（", ")", "）", ",", "，", ":", "：", "|", "｜", "=", "＝").Replace,
		"full-width digits":      prose(func(line string) string { return strings.Map(fullWidthDigit, line) }),
		"curly quotes": func(text string) string {
			return regexp.MustCompile(`"([^"\n]+)"([,)\]:])`).ReplaceAllString(text, "“$1”$2")
		},
		"no-break spaces":       strings.NewReplacer(" ", "\u00a0").Replace,
		"ideographic spaces":    strings.NewReplacer(" ", "\u3000").Replace,
		"thin spaces":           strings.NewReplacer(" ", "\u2009").Replace,
		"zero-width characters": strings.NewReplacer("\n", "\n\u200b", " ", " \u200b", "_", "_\u2060").Replace,

		"escaped underscores": outsideCode("_", `\_`),
		"escaped asterisks":   outsideCode(" * ", ` \* `),
		"escaped brackets":    outsideCode("[", `\[`, "]", `\]`, "<", `\<`),
		"entities":            outsideCode("<", "&lt;", "×", "&times;", " = ", "&nbsp;=&nbsp;"),
		"bold by underscores": replacing(`\*\*([^*]+)\*\*`, "__${1}__"),
		"prettier's italics":  replacing(`\(\*([^*]+)\*`, "(_${1}_"),
		"prettier's products": replacing(`^(\|[^|]*\|[^*|`+"`"+`]*) \* ([^*|]*) \* `, "$1 _ $2 _ "),

		"numbered headings":    replacing(`^(##+) (?:[\d.]+ |.、)?`, "$1 3.1. "),
		"Chinese numbers":      replacing(`^(##+) (?:[\d.]+ |.、)?`, "$1 （二）"),
		"no space in headings": replacing(`^(##+) `, "$1"),
		"bold headings":        replacing(`^(#+) ([^*<]+)$`, "$1 **$2**"),
		"closed headings":      replacing(`^(#+) [^<]+$`, "$0 $1"),
		"underlined headings": func(text string) string {
			return replacing(`^## (?:[\d.]+ )?(.*)`, "\n$1\n---")(replacing(`^# (.*)`, "\n$1\n===")(text))
		},
		"HTML headings": replacing(`^## ([^<]+)$`, "<h2>$1</h2>\n"),
		"capital headings": prose(func(line string) string {
			if strings.HasPrefix(line, "##") {
				return strings.ToUpper(line)
			}
			return line
		}),
		"other bullets":    replacing(`^- `, "* "),
		"capital ticks":    replacing(`^- \[x\]`, "- [X]"),
		"other fences":     strings.NewReplacer("```python", "~~~Python", "```", "~~~").Replace,
		"fence attributes": strings.NewReplacer("```python\n", "``` PY title=\"a.py\" {1}\n").Replace,

		"blank lines in tables": replacing(`^\|.*`, "$0\n"),
		"empty rows":            replacing(`^\|---.*`, "$0\n| | |"),
		"capital headers": func(text string) string {
			return regexp.MustCompile(`(?m)^\|.*\n\|---`).ReplaceAllStringFunc(text, strings.ToUpper)
		},
		"bold cells":       cells("**", "**"),
		"italic cells":     cells("_", "_"),
		"coloured cells":   cells(`<span style="color: red"><b>`, "</b></span>"),
		"terminal colours": cells("\x1b[1;31m", "\x1b[0m"),
		"a title row":      above("Table 1"),
		"an empty head":    above(""),
		"an empty column": tables(func(rows [][]string) string {
			for i := range rows {
				rows[i] = slices.Insert(rows[i], 0, "")
			}
			return piped(rows)
		}),
		"no delimiter row": tables(func(rows [][]string) string { return joined(rows, "| ", " | ", " |") }),
		"pasted with tabs": tables(func(rows [][]string) string { return joined(rows, "", "\t", "") }),
		"pasted with an empty row": tables(func(rows [][]string) string {
			return joined(slices.Insert(rows, 2, make([]string, len(rows[0]))), "", "\t", "")
		}),
		"centred tables": tables(func(rows [][]string) string { return "<div align=\"center\">\n" + piped(rows) + "</div>\n" }),
		"HTML tables": tables(func(rows [][]string) string {
			return "<TABLE>\n" + joined(rows, "<TR><TD>", "</TD><TD>", "</TD></TR>") + "</TABLE>\n"
		}),
	}
}

func wantSameReadings(t *testing.T, files fs.FS) {
	t.Helper()
	names, err := doublestar.Glob(files, "**/*.md")
	if err != nil {
		t.Fatal(err)
	}
	changes := variants()
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			t.Fatal(err)
		}
		want := reading(t, name, string(data))
		for variant, change := range changes {
			changed := change(string(data))
			if changed == string(data) {
				continue
			}
			if got := reading(t, name, changed); !reflect.DeepEqual(want, got) && !cmp.Equal(want, got, inMeaning) {
				t.Errorf("%s with %s (-clean +variant):\n%s", name, variant, cmp.Diff(want, got, inMeaning))
			}
		}
	}
}

func TestTheWayAFileIsSavedOrTypedChangesNothing(t *testing.T) {
	t.Run("examples", func(t *testing.T) { wantSameReadings(t, os.DirFS(testrig.Source("examples"))) })
	t.Run("public", func(t *testing.T) { wantSameReadings(t, os.DirFS(testrig.Sample(t, "documents"))) })
	for fixture, archive := range fixtures(t) {
		t.Run(fixture, func(t *testing.T) { wantSameReadings(t, ruletest.Archive(t, string(txtar.Format(archive)))) })
	}
}

func TestAnUnreadableDocumentIsNamedAndHidesNothing(t *testing.T) {
	for name, c := range map[string]struct{ path, text, cause string }{
		"GBK":          {"README.md", "# \xcb\xe3\xd7\xd3\n", "UTF-8"},
		"too large":    {"README.md", strings.Repeat("word\n", 2<<20), "limit"},
		"too long":     {"README.md", strings.Repeat("a\n", 100_001), "limit of 100000 lines"},
		"deep quote":   {"README.md", strings.Repeat(">", 100_000) + " a\n", "nested"},
		"deep list":    {"README.md", strings.Repeat("- ", 100_000) + "a\n", "nested"},
		"deep indent":  {"README.md", "- a\n" + strings.Repeat(" ", 1000) + "- b\n", "nested"},
		"deep Python":  {"test/clip-test-cases.md", "```python\nTEST_SHAPES = " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "\n```\n", "nested"},
		"deep JSON":    {"test/clip_precision_report.json", strings.Repeat("[", 100_000), "nested"},
		"cut JSON":     {"test/clip_precision_report.json", "[\n{\"shape\": [1],\n", "line 2"},
		"merged JSONL": {"test/clip_cases.jsonl", "{}\n<<<<<<< HEAD\n", "line 2 is a merge conflict marker"},
		"LFS pointer":  {"README.md", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := engine.All(ruletest.Project(t, fstest.MapFS{
				"csrc/ops/clip/design.md":               {Data: []byte("# Clip\n\nTODO\n")},
				"csrc/ops/clip/test/clip-test-cases.md": {},
				"csrc/ops/clip/" + c.path:               {Data: []byte(c.text)},
			}), engine.Options{Rules: rules()})
			if len(outcome.Problems) != 1 || outcome.Problems[0].Path != "csrc/ops/clip/"+c.path || !strings.Contains(outcome.Problems[0].Message.String(), c.cause) {
				t.Errorf("want one problem with %q in %s, got %v", c.cause, c.path, outcome.Problems)
			}
			if !slices.ContainsFunc(outcome.Findings, func(f inspect.Finding) bool { return f.Rule == "design/placeholder" }) {
				t.Error("the design's finding is hidden")
			}
		})
	}
}
