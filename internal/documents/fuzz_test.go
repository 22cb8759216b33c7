package documents_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

var documentNames = []string{
	"design.md", "README.md", "test/clip-test-cases.md", "test/clip_precision_report.md", "test/clip_precision_report.json", "test/clip_perf_report.md",
}

// everyDocument returns an operator all of whose documents have the same text.
func everyDocument(text string) fs.FS {
	files := fstest.MapFS{
		"csrc/register.cpp":              {Data: []byte(`TORCH_LIBRARY(npu, m) { m.def("clip(Tensor x, float limit=1.0) -> Tensor"); }`)},
		"csrc/ops/clip/op_host/clip.cpp": {Data: []byte("void tile() { int64_t bufferCoefficient = 20; }")},
	}
	for _, name := range documentNames {
		files["csrc/ops/clip/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// FuzzDocuments drives every reader, and the rules on what they return.
func FuzzDocuments(f *testing.F) {
	for _, archive := range fixtures(f) {
		for _, file := range archive.Files {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		outcome := engine.All(ruletest.Project(t, everyDocument(text)), engine.Options{Rules: rules()})
		for _, problem := range outcome.Problems {
			if strings.Contains(problem.Message.String(), "internal error") {
				t.Fatal(problem)
			}
		}
		for _, finding := range outcome.Findings {
			if finding.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1 {
				t.Errorf("a finding is past the end of the file: %+v", finding)
			}
		}
	})
}

// BenchmarkOperator reads and checks the design, the cases and the README of one example operator.
func BenchmarkOperator(b *testing.B) {
	files := fstest.MapFS{}
	for _, name := range []string{"register.cpp", "ops/swish/design.md", "ops/swish/README.md", "ops/swish/test/swish-test-cases.md", "ops/swish/op_host/swish.cpp"} {
		data, err := os.ReadFile(testrig.Source("examples", "csrc", name))
		if err != nil {
			b.Fatal(err)
		}
		files["csrc/"+name] = &fstest.MapFile{Data: data}
	}
	b.ReportAllocs()
	for b.Loop() {
		ruletest.Findings(b, rules(), files)
	}
}

// BenchmarkGrowth shows that the time per byte stays level as documents of each awkward kind grow.
func BenchmarkGrowth(b *testing.B) {
	for _, kind := range []struct{ name, head, unit string }{
		{"rows", "## UB\n\n| Buffer | Shape | Bytes | Result |\n|---|---|---|---|\n", "| a | [1, 2] | n * 4 | PASS |\n"},
		{"tables", "", "## UB float16\n\n| Buffer | Size | Count |\n|---|---|---|\n| a | n * 4 | BUFFER_NUM |\n| Total | n * 8 | |\n\n"},
		{"paragraph", "## Interface constraints\n\n", "`clip(x) -> [` N <= 8, half [a](b.md) `op_host/a.cpp`\n"},
		{"fences", "## Baseline example\n\n", "```python\nTEST_SHAPES = [(1, 2)] * 9\ndef f(): ...\n```\n"},
	} {
		for _, size := range []int{64 << 10, 512 << 10} {
			b.Run(fmt.Sprintf("%s/%dKiB", kind.name, size>>10), func(b *testing.B) {
				files := everyDocument(kind.head + strings.Repeat(kind.unit, size/len(kind.unit)))
				b.SetBytes(int64(size * len(documentNames)))
				for b.Loop() {
					engine.All(ruletest.Project(b, files), engine.Options{Rules: rules()})
				}
			})
		}
	}
}
