package hookcli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// reader follows the tutorial in a repository, as its reader would.
type reader struct {
	*testrig.Repo
	t    *testing.T
	page string
}

const tutorial, chineseTutorial = "tutorial.md", "zh/tutorial.md"

func newReader(t *testing.T) reader { return newReaderOf(t, tutorial, "set up") }

func newReaderOf(t *testing.T, page, setUp string) reader {
	r := reader{testrig.NewRepo(t), t, page}
	r.follow(setUp)
	return r
}

// inShell runs a line that must succeed, and that may warn only of the gaps that are marked.
func (r reader) inShell(line string) string {
	r.t.Helper()
	cmd := exec.Command("bash", "-ec", line)
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GITHUB_") || strings.HasPrefix(v, "GITLAB_") })
	cmd.Dir, cmd.Env = r.Dir, slices.Concat(env, testrig.GitEnv, []string{"PATH=" + testrig.Programs(r.t) + string(filepath.ListSeparator) + os.Getenv("PATH")})
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	for said := range strings.Lines(string(out)) {
		if (strings.Contains(said, "warning:") || strings.Contains(said, "警告:")) && !strings.Contains(said, "TODO(opdev)") {
			r.t.Errorf("%s: %s", line, said)
		}
	}
	isQuoting := strings.Contains(line, " init") || strings.Contains(string(out), "TODO(opdev)")
	if english := englishProse.Find(out); english != nil && r.page == chineseTutorial && strings.HasPrefix(line, "opdev-") && !isQuoting {
		r.t.Errorf("%s says %q:\n%s", line, english, out)
	}
	return string(out)
}

var englishProse = regexp.MustCompile(`(?m)^[^|\n]*\b(the|is|of|and) [a-z]+ [a-z]+`)

// steps returns the fences of a section, each with the file that the text before it names last.
func steps(t *testing.T, page, title string) (fences []*markdown.Block, files []string) {
	text, err := os.ReadFile(testrig.Source("docs", page))
	if err != nil {
		t.Fatal(err)
	}
	doc, err := markdown.Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	file := ""
	for _, block := range doc.Find(title).Blocks {
		if block.Kind == markdown.Code {
			fences, files = append(fences, block), append(files, file)
		} else if spans := block.Spans(); len(spans) > 0 {
			file = spans[len(spans)-1].Text
		}
	}
	return fences, files
}

// tutorialDesign returns the design that a section of the tutorial gives.
func tutorialDesign(t *testing.T, title string) string {
	fences, _ := steps(t, tutorial, title)
	return fences[slices.IndexFunc(fences, func(b *markdown.Block) bool { return b.Language == "markdown" })].Text + "\n"
}

func (r reader) follow(title string) {
	fences, files := steps(r.t, r.page, title)
	lacksCatlass := false
	for i, fence := range fences {
		lines := strings.Split(strings.TrimRight(fence.Text, "\n"), "\n")
		switch fence.Language {
		case "markdown":
			r.Write(files[i], fence.Text+"\n")
		case "diff":
			r.Replace(files[i], lines[0][1:], lines[1][1:])
		default:
			for _, line := range lines {
				switch {
				case strings.HasPrefix(line, "git clone"):
					lacksCatlass = !r.cloneCatlass()
				case strings.HasPrefix(line, "opdev-action") && lacksCatlass:
					r.t.Skip("OPDEV_CATLASS is not set")
				case strings.HasPrefix(line, "opdev-action"):
					r.passes(line)
				default:
					r.inShell(line)
				}
			}
		}
	}
}

// passes runs an operator's cases, which must be enough and all pass.
func (r reader) passes(line string) {
	r.t.Helper()
	testrig.Python(r.t)
	testrig.Tool(r.t, "g++")
	r.inShell(line)
	var run struct {
		Verdict   string
		Operators []struct{ Precision struct{ Total, Passed int } }
	}
	if err := json.Unmarshal([]byte(r.Read("opdev-out/result.json")), &run); err != nil {
		r.t.Fatal(err)
	}
	if cases := run.Operators[0].Precision; run.Verdict != "pass" || cases.Total < 30 || cases.Passed != cases.Total {
		r.t.Fatalf("%s: %+v", line, run)
	}
}

func TestTutorialWalks(t *testing.T) {
	for page, titles := range map[string][]string{
		tutorial:        {"set up", "an elementwise operator", "a row-wise operator", "a triton operator", "a catlass operator"},
		chineseTutorial: {"准备", "逐元素算子", "按行计算的算子", "triton 算子", "catlass 算子"},
	} {
		for _, title := range titles[1:] {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				r := newReaderOf(t, page, titles[0])
				base := r.Git("rev-parse", "HEAD")
				r.follow(title)
				r.inShell("opdev-hook check --base " + base)
				if left := r.Git("status", "--porcelain"); left != "" {
					t.Errorf("the walk leaves files behind:\n%s", left)
				}
			})
		}
	}
}
