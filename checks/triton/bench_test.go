package triton_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ascend-opdev/opdev/internal/engine"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/ruletest"
)

// BenchmarkRulesBesideParsing reports the time of the rules, parsing included, as a multiple of parsing alone.
// OPDEV_CORPUS may name a checkout to use in place of the fixtures. Run it with -cpu 1.
func BenchmarkRulesBesideParsing(b *testing.B) {
	files := os.DirFS(os.Getenv("OPDEV_CORPUS"))
	if os.Getenv("OPDEV_CORPUS") == "" {
		data, err := os.ReadFile("testdata/masks.txtar")
		if err != nil {
			b.Fatal(err)
		}
		_, module, _ := strings.Cut(string(data), "\n")
		library := fstest.MapFS{}
		for i := range 100 {
			library[fmt.Sprintf("ops/module%d.py", i)] = &fstest.MapFile{Data: []byte(module)}
		}
		files = library
	}
	listed := ruletest.Project(b, files)
	var parsing, checking time.Duration
	for b.Loop() {
		start, p := time.Now(), project.New(listed.Files, listed.Config)
		for _, name := range p.Files.Paths() {
			if project.IsPython(name) && !p.Ignored(name) && p.IsTritonAscend(name) {
				p.Syntax(name)
				p.Forget([]string{name})
			}
		}
		parsed := time.Now()
		engine.All(project.New(listed.Files, listed.Config), engine.Options{Rules: kernelRules()})
		parsing, checking = parsing+parsed.Sub(start), checking+time.Since(parsed)
	}
	b.ReportMetric(float64(checking)/float64(parsing), "x-parsing")
}
