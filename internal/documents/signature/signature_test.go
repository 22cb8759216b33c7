package signature_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// FuzzAll wants each signature that is found to be found again when it is written with its names alone.
func FuzzAll(f *testing.F) {
	f.Add("std::tuple<at::Tensor, at::Tensor>\nclip(const at::Tensor &x, c10::optional<int> k = {});")
	f.Add("torch.ops.npu.clip(x: Tensor, *, mode=“near”, rows[B,K] fp16, y?, ...) → (Tensor, Tensor)")
	f.Fuzz(func(t *testing.T, code string) {
		for _, s := range signature.All(markdown.Snippet{Text: code, Line: 1}) {
			if count, _ := s.Results(); count < 0 || s.Line < 1 || s.Line > strings.Count(code, "\n")+1 {
				t.Errorf("%+v has %d results, or is misplaced", s, count)
			}
			names := slices.DeleteFunc(s.Names(), func(name string) bool { return name == "void" })
			again := signature.All(markdown.Snippet{Text: s.Name + "(" + strings.Join(names, ", ") + ")", Line: 1})
			if len(again) != 1 || !slices.Equal(again[0].Names(), names) {
				t.Errorf("%s%v is read back as %+v", s.Name, names, again)
			}
		}
	})
}
