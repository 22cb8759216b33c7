package project

import (
	"slices"
	"testing"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

func TestMayIncludeFindsEveryWayToAHeader(t *testing.T) {
	p := projectOf(t, map[string]string{
		"a/op_kernel/a.h":       "",
		"b/op_kernel/b.cpp":     "#  include <a/op_kernel/a.h>\n",
		"c/op_kernel/c.cpp":     `#include "body.inc"`,
		"c/op_kernel/body.inc":  `#include "../tests/shared.h"`,
		"c/tests/shared.h":      "#include \\\n\"a.h\"",
		"d/op_kernel/d.cpp":     "\xff\xfe#\x00i\x00n\x00c\x00l\x00u\x00d\x00e\x00\"\x00a\x00.\x00h\x00\"\x00",
		"far/op_kernel/far.cpp": `#include "other.h" // a.h`,
	})
	names := xslices.Map(p.OperatorsOf(p.MayInclude([]string{"a/op_kernel/a.h"})), func(op *Operator) string { return op.Name })
	if want := []string{"a", "b", "c", "d"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

func TestFoldersOfOthers(t *testing.T) {
	p := projectOf(t, map[string]string{
		"x/a/op_kernel/a.cpp": "", "x/a/inner/op_host/i.cpp": "", "x/b/op_host/b.cpp": "", "x/op_host/common.h": "", "y/a/op_host/a.cpp": "", "docs/ops/b/design.md": "",
	})
	for name, want := range map[string][]string{"a": {"x/b"}, "b": nil, "new": nil} {
		if got := FoldersOfOthers(p.Files, name); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
