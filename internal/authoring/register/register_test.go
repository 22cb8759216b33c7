package register

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

const host = `namespace lib { namespace ops {
static int helper(const at::Tensor &x) { return 0; }
namespace { at::Tensor scale(const at::Tensor &x, int hidden) { return x; } }
at::Tensor scale(const at::Tensor &x, double by)  // the entry
{ EXEC_KERNEL_CMD(scale, 1, x); }
}}
`

// operatorIn returns the operator scale in a kernel root with these shared files.
func operatorIn(t *testing.T, shared map[string]string) *project.Operator {
	files := fstest.MapFS{
		"csrc/ops/scale/op_host/scale.cpp":   {Data: []byte(host)},
		"csrc/ops/scale/op_kernel/scale.cpp": {},
		"csrc/ops/scale/design.md":           {Data: []byte("## Signature\n\n    scale(x, by=2.0) -> Tensor\n")},
		"csrc/ops/abs/op_host/abs.cpp":       {},
		"csrc/ops/abs/op_kernel/abs.cpp":     {},
	}
	for name, text := range shared {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return ruletest.Project(t, files).NativeOperatorsNamed("scale")[0]
}

// registered returns the shared files as register leaves them.
func registered(t *testing.T, shared map[string]string) (map[string]string, error) {
	draft, err := Draft(operatorIn(t, shared))
	if err != nil {
		return nil, err
	}
	after := maps.Clone(shared)
	for _, file := range draft.Files {
		after[file.Path] = file.Text
	}
	return after, nil
}

func asOnWindows(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

// style is a kernel root's shared files before and after register.
type style struct {
	name          string
	before, after map[string]string
}

// In each archive, a line that starts with "+" is one that register must add.
func styles(t testing.TB, saved func(string) string) []style {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	var all []style
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		s := style{name, map[string]string{}, map[string]string{}}
		for _, file := range archive.Files {
			before, after := "", ""
			for line := range strings.Lines(string(file.Data)) {
				if after += strings.TrimPrefix(line, "+"); line[0] != '+' {
					before += line
				}
			}
			s.before[file.Name], s.after[file.Name] = saved(before), saved(after)
		}
		all = append(all, s)
	}
	return all
}

func TestStyles(t *testing.T) {
	for _, s := range append(styles(t, strings.Clone), styles(t, asOnWindows)...) {
		for _, start := range []map[string]string{s.before, s.after} {
			got, err := registered(t, start)
			if diff := cmp.Diff(s.after, got); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", s.name, err, diff)
			}
		}
	}
}

func TestAFileThatCannotBeEditedIsNamed(t *testing.T) {
	const registry = "TORCH_LIBRARY(npu, m) {\n}\n"
	for want, shared := range map[string]map[string]string{
		"open comment, quote or bracket in csrc/ops.h": {"csrc/register.cpp": registry, "csrc/ops.h": "/* never closed\n"},
		"csrc/register.cpp: not UTF-8":                 {"csrc/register.cpp": "// \xcb\xe3\xd7\xd3\n" + registry},
		"csrc/ops.h: only UTF-8 text can be edited":    {"csrc/register.cpp": registry, "csrc/ops.h": "\xff\xfe;\x00"},
	} {
		if _, err := registered(t, shared); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// isSubsequence reports whether the whole can be made from the part by insertions alone.
func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
}

// register only adds text, does the same to a file as Windows saves it, and does nothing the second time.
func FuzzRegister(f *testing.F) {
	for _, s := range styles(f, strings.Clone) {
		f.Add(s.before["csrc/ops.h"], s.before["csrc/register.cpp"]+s.before["csrc/torch_binding.cpp"]+s.before["csrc/extension.cpp"], s.before["csrc/CMakeLists.txt"])
	}
	f.Fuzz(func(t *testing.T, header, registry, list string) {
		before := map[string]string{"csrc/ops.h": header, "csrc/register.cpp": registry, "csrc/CMakeLists.txt": list}
		after, err := registered(t, before)
		if err != nil {
			return
		}
		if again, err := registered(t, after); err != nil || !maps.Equal(after, again) {
			t.Fatalf("a second run: %v\n%s", err, cmp.Diff(after, again))
		}
		saved, want := maps.Clone(before), maps.Clone(after)
		for name, text := range before {
			if !isSubsequence(text, after[name]) {
				t.Fatalf("%s has lost text:\n%s", name, cmp.Diff(text, after[name]))
			}
			if strings.Contains(text, "\n") && !strings.ContainsAny(text, "\r\ufeff") {
				saved[name], want[name] = asOnWindows(text), asOnWindows(after[name])
			}
		}
		if got, err := registered(t, saved); err != nil || !maps.Equal(want, got) {
			t.Fatalf("as Windows saves them: %v\n%s", err, cmp.Diff(want, got))
		}
	})
}
