package register

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/ruletest"
)

const host = `namespace lib { namespace ops {
static int helper(const at::Tensor &x) { return 0; }
at::Tensor scale(const at::Tensor &x, double by) { EXEC_KERNEL_CMD(scale, 1, x); }
}}
`

// In each archive, a line that starts with "+" is one that register must add.
func TestStyles(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		for form, saved := range map[string]func(string) string{
			"plain":   func(text string) string { return text },
			"windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(filepath.Base(name)+"/"+form, func(t *testing.T) {
				archive, err := txtar.ParseFile(name)
				if err != nil {
					t.Fatal(err)
				}
				files, want := fstest.MapFS{
					"csrc/ops/scale/op_host/scale.cpp":   {Data: []byte(host)},
					"csrc/ops/scale/op_kernel/scale.cpp": {},
					"csrc/ops/scale/design.md":           {Data: []byte("## Signature\n\n    scale(x, by=2.0) -> Tensor\n")},
					"csrc/ops/abs/op_host/abs.cpp":       {},
					"csrc/ops/abs/op_kernel/abs.cpp":     {},
				}, map[string]string{}
				for _, file := range archive.Files {
					before, after := "", ""
					for line := range strings.Lines(string(file.Data)) {
						if after += strings.TrimPrefix(line, "+"); line[0] != '+' {
							before += line
						}
					}
					files[file.Name], want[file.Name] = &fstest.MapFile{Data: []byte(saved(before))}, saved(after)
				}
				for _, run := range []string{"first", "second"} {
					draft, err := Draft(ruletest.Project(t, files).NativeOperatorsNamed("scale")[0])
					if err != nil {
						t.Fatal(err)
					}
					got := map[string]string{}
					for _, file := range draft.Files {
						files[file.Path] = &fstest.MapFile{Data: []byte(file.Text)}
					}
					for name := range want {
						got[name] = string(files[name].Data)
					}
					if diff := cmp.Diff(want, got); diff != "" {
						t.Fatalf("%s run:\n%s", run, diff)
					}
				}
			})
		}
	}
}
