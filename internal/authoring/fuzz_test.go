package authoring_test

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cases"
	"github.com/ascend-opdev/opdev/internal/authoring/code"
	"github.com/ascend-opdev/opdev/internal/authoring/library"
	"github.com/ascend-opdev/opdev/internal/authoring/readme"
	"github.com/ascend-opdev/opdev/internal/authoring/register"
	"github.com/ascend-opdev/opdev/internal/authoring/technical"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// operatorF returns the operator f, with these files in its folder of a new kernel root.
func operatorF(t testing.TB, own map[string]string) *project.Operator {
	files := fstest.MapFS{}
	root, err := library.New(ruletest.Project(t, files), "lib", "Ascend910B1")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range root {
		files[file.Path] = &fstest.MapFile{Data: []byte(file.Text)}
	}
	for name, text := range own {
		files["csrc/ops/f/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return ruletest.Project(t, files).Operators()[0]
}

func example(t testing.TB, name string) string {
	data, err := os.ReadFile(testrig.Source("examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// wellFormed reports whether the source that a file holds, if any, parses.
func wellFormed(name, text string) bool {
	parse := map[string]func(string) (*syntax.File, error){".py": syntax.ParsePython, ".cpp": syntax.ParseCpp}[path.Ext(name)]
	if parse == nil {
		return true
	}
	file, err := parse(text)
	return err == nil && !file.Root.Broken
}

// generate runs the generators in their order, until one refuses. Whatever they write must parse.
// It returns the operator as they leave it, and their notes.
func generate(t testing.TB, design string) (op *project.Operator, notes []message.Message, refusal error) {
	op = operatorF(t, map[string]string{"design.md": design})
	genReadme := func(op *project.Operator) (*authoring.Draft, error) { return readme.Draft(op, "zh") }
	for _, generator := range []func(*project.Operator) (*authoring.Draft, error){cases.Draft, code.Draft, register.Draft, genReadme} {
		draft, err := generator(op)
		if errors.As(err, new(authoring.Refusal)) {
			return op, notes, err
		} else if err != nil {
			t.Fatal(err)
		}
		for _, file := range draft.Files {
			if !wellFormed(file.Path, file.Text) {
				t.Fatalf("%s does not parse:\n%s", file.Path, file.Text)
			}
		}
		op, notes = draft.Applied(op), append(notes, draft.Notes...)
	}
	return op, notes, nil
}

// A design is refused, or gives files that parse, and in which the rules find no error that a note has not announced.
func FuzzFromDesignToReadme(f *testing.F) {
	for _, name := range []string{"csrc/ops/softmax", "csrc/ops/swish", "triton_ops/add_rms_norm"} {
		f.Add(example(f, name+"/design.md"))
	}
	forms, err := txtar.ParseFile(testrig.Source("internal", "cli/hookcli", "testdata", "designs", "forms.txtar"))
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range forms.Files {
		f.Add(string(file.Data))
	}
	f.Add(smallDesign)
	f.Fuzz(func(t *testing.T, design string) {
		op, notes, refusal := generate(t, design)
		if refusal != nil {
			return
		}
		if len(op.CaseDocument().Broken) > 0 || !wellFormed("example.py", op.Readme().Example()) {
			t.Fatalf("the Python of the cases or of the README does not parse:\n%v\n%s", op.CaseDocument().Fences, op.Readme().Example())
		}
		if op.Module == "" && op.Schema() == nil {
			t.Fatalf("the schema does not parse: %+v", op.Schemas())
		}
		announced := strings.Contains(fmt.Sprint(notes), authoring.Mark) || strings.Contains(fmt.Sprint(notes), "leave only")
		for _, finding := range engine.Operators(op.Project, []*project.Operator{op}).Findings {
			family, _, _ := strings.Cut(finding.Rule, "/")
			if finding.Severity == checks.Error && !announced && (family == "cases" || finding.Rule == "ascendc/unregistered" || finding.Rule == "docs/signature-mismatch") {
				t.Errorf("%s [%s]", finding.Advice(), finding.Rule)
			}
		}
	})
}

// The pages that describe code can be written from any code, and the same each time.
func FuzzFromCodeToPages(f *testing.F) {
	const registered = "\nTORCH_LIBRARY(lib, m) { m.def(\"f(Tensor x, int k=1) -> Tensor\"); m.impl(\"f\", &swish); }"
	f.Add(example(f, "csrc/ops/swish/op_host/swish.cpp")+registered, example(f, "csrc/ops/swish/op_kernel/swish.cpp"), example(f, "csrc/ops/swish/test/swish-test-cases.md"))
	f.Add(`struct F : OpDef { F() { this->Input("x").DataType({ge::DT_FLOAT}); this->AICore().AddConfig("a"); } }; OP_ADD(F);
void T() { switch (k) { case 1: if (a) { throw 1; } else if (b) { c->SetBlockDim(n); } } }`, "BEGIN_TILING_DATA_DEF(D) TILING_DATA_FIELD_DEF(int, n);", "")
	f.Add(registered, "", "```python\nSUPPORTED_DTYPES = [torch.half]\nTEST_SHAPES = [('a', 'b', (2,), {'k': 2})]\nCPU_REF = abs\nNPU_CALL = lambda x, *, k: x\ndef MAKE_INPUTS(shape, dtype, k): return 1, k\n```\n")
	f.Fuzz(func(t *testing.T, host, kernel, cases string) {
		pages := func() (text string) {
			op := operatorF(t, map[string]string{"op_host/f.cpp": host, "op_kernel/f.cpp": kernel, "test/f-test-cases.md": cases})
			if doc, err := technical.New(op, "en"); err == nil {
				text = doc.Draft().Files[0].Text
			}
			if draft, err := readme.Draft(op, "en"); err == nil {
				text += draft.Files[0].Text
			}
			return text
		}
		if first, second := pages(), pages(); first != second {
			t.Errorf("two runs differ:\n%s\n%s", first, second)
		}
	})
}
