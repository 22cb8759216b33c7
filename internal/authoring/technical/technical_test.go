package technical

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func clip(t *testing.T) *project.Operator {
	archive, err := os.ReadFile("testdata/shared.txtar")
	if err != nil {
		t.Fatal(err)
	}
	op := InSharedFolder(ruletest.Project(t, ruletest.Archive(t, string(archive))), "clip")
	if op == nil {
		t.Fatal("clip was not found")
	}
	return op
}

func TestAnOpDefInASharedFolder(t *testing.T) {
	file := documentOf(t, clip(t), "en").Draft().Files[0]
	if file.Path != "ops/docs/clip/README.md" {
		t.Errorf("the page is at %s", file.Path)
	}
	for _, want := range []string{
		"| `x` | Input REQUIRED | `float16`, `float32` | `ND` |  | [ops/op_host/clip.cpp:33](../../op_host/clip.cpp#L33) |",
		"| `limit` | Attr OPTIONAL | `Float` |  | `6.0` |", "registered for `ascend910b`",
		"`uint32_t ClipTilingData::perCore` ([ops/op_host/clip_tiling.h:3]", "`float ClipTilingData::ends[2]`",
		"`CORES = 8`", "under `total < 512`: `cores = 1`", "under `else if total < 1024`: `cores = 2`",
		"`tiling.set_perCore(total / cores)`", "`context->SetBlockDim(cores)`", "`workspace[0] = 0`", "`*yShape = *context->GetInputShape(0)`",
		"rejects `total % 64 != 0`: “the length must be a multiple of 64”",
		"| `clip` |  | `DataCopy`, `Mins`, `DataCopy` |", "global memory:\n\n- `DataCopy(yGm[0], local, data.perCore)`",
		"**Inference:** copies can overlap", "**Unknown:** what the operator is for", "**Unknown:** the command that builds it",
	} {
		if !strings.Contains(file.Text, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, unwanted := range []string{"removed", "UNUSED", "total = 7", "nullptr", "total == 64", "radient", "clip_grad"} {
		if strings.Contains(file.Text, unwanted) {
			t.Errorf("the page has %s", unwanted)
		}
	}
	if t.Failed() {
		t.Log(file.Text)
	}
}

func TestEachPieceOfCodeStandsOnTheLineThatIsCited(t *testing.T) {
	cited := regexp.MustCompile("(?m)^ *- (?:under .*: )?`([^`]+)` \\(\\[[^]]+\\]\\(([^#]+)#L(\\d+)\\)\\)$")
	for _, op := range append(ruletest.Project(t, os.DirFS(testrig.Source("examples"))).Operators(), clip(t)) {
		file := documentOf(t, op, "en").Draft().Files[0]
		matches := cited.FindAllStringSubmatch(file.Text, -1)
		if len(matches) < 10 {
			t.Errorf("%s: only %d facts in\n%s", op.Name, len(matches), file.Text)
		}
		for _, match := range matches {
			text, _ := op.Project.Text(path.Join(path.Dir(file.Path), match[2]))
			line, _ := strconv.Atoi(match[3])
			first := slices.Collect(markdown.Words(match[1]))[0]
			if lines := strings.Split(text, "\n"); line > len(lines) || !strings.Contains(lines[line-1], first) {
				t.Errorf("%s: %s is not there", op.Name, match[0])
			}
		}
	}
}

func TestTritonAndCatlassKernels(t *testing.T) {
	triton, _ := ruletest.Project(t, os.DirFS(testrig.Source("examples"))).Find("add_rms_norm")
	catlass := ruletest.Project(t, ruletest.Archive(t, `
-- csrc/ops/catlass_mm/op_kernel/catlass_mm.cpp --
extern "C" __global__ __aicore__ void catlass_mm(GM_ADDR a) { using L1TileShape = GemmShape<128, 256, 256>; }
-- csrc/ops/catlass_mm/op_host/catlass_mm.cpp --
void run(uint8_t *a) { uint32_t cores = 20; catlass_mm<<<cores, nullptr, stream>>>(a); }
`)).Operators()
	for op, wants := range map[*project.Operator][]string{
		triton[0]:  {"Reductions:\n\n- under `for first in", "`tl.sum(x * x, axis=1)`", "`tl.sum`, `tl.rsqrt`", "`tl.store(out_ptr", "`grid = (min(cores", "`TILE_ELEMENTS = 4096`"},
		catlass[0]: {"`using L1TileShape = GemmShape<128, 256, 256>`", "`cores = 20`", "`catlass_mm<<<cores, nullptr, stream>>>(a)`"},
	} {
		text := documentOf(t, op, "en").Draft().Files[0].Text
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("the page lacks %s:\n%s", want, text)
			}
		}
	}
}

func TestTheOrderOfAReference(t *testing.T) {
	doc := documentOf(t, clip(t), "en")
	if err := doc.Follow("# Add\n\n## 1. 编译运行\n\n## Kernel 实现\n\n### Inputs\n\n## 更新记录\n\n## Tiling parameters\n\n## 概述\n"); err != nil {
		t.Fatal(err)
	}
	draft := doc.Draft()
	got := strings.Join(regexp.MustCompile(`(?m)^## \w+`).FindAllString(draft.Files[0].Text, -1), " ")
	if want := "## Build ## Limitations ## Kernel ## File ## Tiling ## Overview ## Inputs ## Runtime ## Summary"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if len(draft.Notes) != 1 || !strings.Contains(draft.Notes[0].String(), "更新记录") {
		t.Errorf("notes: %q", draft.Notes)
	}
	if doc.Follow("# Add\n\nNothing else.\n") == nil {
		t.Error("a reference without sections was followed")
	}
}

func TestAModelsNamesAreHeldAgainstTheSources(t *testing.T) {
	doc := documentOf(t, clip(t), "zh")
	draft, err := doc.DraftWith("Sure.\n\n## 1. 概述\n\n`Mins` 把 perCore 个元素限制在 `upper` 以内，占 4 KiB。\n\n## Tiling Design\n\nIt calls SplitRows on tile_len.\n", "m")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"> `Mins` 把", "> **源码中没有这些名称**：`upper`\n", "：`SplitRows`、`tile_len`\n", "`context->SetBlockDim(cores)`"} {
		if !strings.Contains(draft.Files[0].Text, want) {
			t.Errorf("the page lacks %q:\n%s", want, draft.Files[0].Text)
		}
	}
	if _, err := doc.DraftWith("I cannot help with that.\n", "m"); err == nil {
		t.Error("an answer without sections was accepted")
	}
}

func documentOf(t *testing.T, op *project.Operator, language string) *Document {
	t.Helper()
	doc, err := New(op, message.Language(language))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// Whatever a model answers and whatever README is followed, the page has each of its sections once, and no others.
func FuzzAnswersAndReferences(f *testing.F) {
	f.Add("## Overview\n\nIt clips.\n\n```\n## Summary\n", "# T\n## 约束\n## Tiling parameters\n")
	f.Add("Summary\n===\ntext\r## Mine\n<!--", "## Summary\n## Overview")
	f.Fuzz(func(t *testing.T, answer, reference string) {
		doc := documentOf(t, clip(t), "en")
		_ = doc.Follow(reference) // one that is refused leaves the order alone
		draft, err := doc.DraftWith(answer, "m")
		if err != nil {
			return
		}
		text := strings.ReplaceAll(draft.Files[0].Text, "\r", "\n")
		for _, s := range sections() {
			if strings.Count(text, "\n## "+s.english+"\n") != 1 || strings.Count(text, "\n## ") != len(sections()) {
				t.Fatalf("the sections are not those of the page:\n%s", text)
			}
		}
	})
}

func TestThePageExplainsTheSplitTheBuffersAndThePipeline(t *testing.T) {
	library := ruletest.Project(t, os.DirFS(testrig.Source("examples")))
	for name, wants := range map[string][]string{
		// 1,202,201 elements over 48 cores, in whole lines of 128, are 25,088 each; 196,352 bytes at 20 an element are tiles of 9,816.
		"swish": {
			"| 25088 |", "launches 48 of", "the number of rounds is 3.", "| 9816 at first, 5456 at last | 9816 at first, 3433 at last |",
			"| `inQueueX` | what is read from `xGm` | `BUFFER_NUM` | `tileLength * sizeof(T)` |  | 2 × 39264 |", "| `sizeof(T) == 2` |  |", "take 196320 of",
			`n0["GM: xGm"] -->|MTE2| n1["UB: inQueueX"]`, `-->|MTE3| n4["GM: yGm"]`, "| tile 0, ping | tile 1, pong |", "| `y` | result |",
		},
		"softmax":      {"launches 47 of", "26 on the first core, and 5 on the last", "| `V_S` | the scalar unit must wait for the vector unit | 1 |"},
		"scale_add":    {"5 on the first core, and 4 on the last", "2 × 24448"},
		"add_rms_norm": {"| `block_rows` | `TILE_ELEMENTS // (triton.cdiv(width, 16) * 16)` | 4 |", "7 on the first core, and 6 on the last", `-->|tl.store| n4["GM: out_ptr"]`},
		"matmul":       {"launches 24 of", `-->|MTE1| n4["L0A: aInL0"]`, "| M, the Cube |"},
	} {
		named, _ := library.Find(name)
		text := documentOf(t, named[0], "en").Draft().Files[0].Text
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("the page of %s lacks %s", name, want)
			}
		}
	}
}

func TestAnExampleHasNoNumberThatDependsOnWhatIsUnknown(t *testing.T) {
	for body, want := range map[string]string{
		"int cores = x.size(0) / 100;":                                            "launches 12 of",
		"TORCH_CHECK(x.dim() == 3); int cores = x.size(0);":                       "launches 7 of",
		"int cores = 1; for (int i = 0; i < x.dim(); ++i) { cores *= 3; }":        "launches 9 of",
		"int cores = 2; Twice(cores);":                                            "launches 4 of",
		"int cores = 2; if (flag) { cores = 3; }":                                 "**Unknown:** how a call is split",
		"int cores = 2; Elsewhere(cores);":                                        "**Unknown:** how a call is split",
		"int cores = Either(flag);":                                               "**Unknown:** how a call is split",
		"int cores = 2; while (flag) { ++cores; }":                                "**Unknown:** how a call is split",
		"int cores = 2; while (true) {}":                                          "**Unknown:** how a call is split",
		"int cores = 2; switch (x.dim()) { case 1: cores = 3; break; default:; }": "**Unknown:** how a call is split",
	} {
		op := ruletest.Project(t, ruletest.Archive(t, `
-- csrc/ops/f/op_host/f.cpp --
void Twice(int &n) { n *= 2; }
int Either(bool flag) { if (flag) { return 1; } return 2; }
void f(const at::Tensor &x, bool flag) { `+body+` EXEC_KERNEL_CMD(f_kernel, cores, x); }
`)).Operators()[0]
		if text := documentOf(t, op, "en").Draft().Files[0].Text; !strings.Contains(text, want) {
			t.Errorf("with %s the page lacks %q", body, want)
		}
	}
}
