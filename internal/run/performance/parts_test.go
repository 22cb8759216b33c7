package performance

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/launches"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// launchesIn reads one launch from each letter: | is a marker, and T an atan of another size.
func launchesIn(letters string) (all []capture.Launch) {
	for _, letter := range letters {
		l := capture.Launch{Name: string(letter), US: 1, Timed: true}
		if shapes, ok := map[rune]string{'|': "1009", 'T': "8,16"}[letter]; ok {
			l.Type, l.InputShapes = "Atan", shapes
		}
		all = append(all, l)
	}
	return all
}

func spellCalls(calls []call) (spelled []string) {
	for _, c := range calls {
		var names strings.Builder
		for _, l := range c {
			names.WriteString(l.Name)
		}
		spelled = append(spelled, names.String())
	}
	return spelled
}

func TestByMarkers(t *testing.T) {
	blocks := []worker.BlockRecord{{Markers: 4}, {Markers: 1, Skipped: message.New("it raised")}, {Absent: true}, {Markers: 4}}
	for capture, want := range map[string]string{
		"z|k||kc|cc|x|aa||T|c": "[k kc] [] [] [aa T]",
		"|k||k|||a||a":         "has 8 of the kernels that mark the calls, where 9",
		"|k|||k|||a||a|":       "has 10",
		"||k|k|||a||a|":        "after its call had returned",
	} {
		calls, err := byMarkers(launchesIn(capture), blocks, 2, ownKernels{launches.Own{Names: []string{"k"}}})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(spellCalls(calls[0]), spellCalls(calls[1]), spellCalls(calls[2]), spellCalls(calls[3]))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", capture, got, want)
		}
	}
}

func TestByRepetition(t *testing.T) {
	for capture, want := range map[string]string{
		"aaaaaa":  "[aa aa aa] <nil>",
		"kckckc":  "[kc kc kc] <nil>",
		"":        "[  ] <nil>",
		"zkckckc": "[] 3 calls launched 7 kernels",
		"kkkccc":  "[] call 2 launched c where the first launched k",
	} {
		if calls, err := byRepetition(launchesIn(capture), 3); fmt.Sprint(spellCalls(calls), " ", err) != want {
			t.Errorf("%s: got %v, %v", capture, spellCalls(calls), err)
		}
	}
}

func TestZeroOrMissingTimeIsNoTime(t *testing.T) {
	good := capture.Launch{Name: "k", US: 1, Timed: true}
	for want, last := range map[string]call{
		"":                                    {good},
		"a call launched no kernel":           {},
		"the profiler gave no duration for c": {good, {Name: "c"}},
		"the profiler gave a duration of zero for c": {{Name: "c", Timed: true}},
	} {
		if got := untimed([]call{{good}, last}); got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func projectOf(t *testing.T, archive string) *project.Project {
	files := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	tree, err := view.Walk(files)
	if err != nil {
		t.Fatal(err)
	}
	return project.New(tree, config.Default())
}

func TestOwnKernels(t *testing.T) {
	long := strings.Repeat("long_", 10) + "kernel"
	p := projectOf(t, `
-- a/op_kernel/a.cpp --
// __global__ void commented(
extern "C" __global__ __aicore__ __attribute__((aiv)) void swish(GM_ADDR x) { helper(x); }
template <class T> __global__ __aicore__ void add_custom(T x) {}
#define DECLARE(T) \
    __global__ __aicore__ void bgmv_##T(GM_ADDR x) {}
-- a/op_host/a.cpp --
OP_ADD(MyNorm);
-- catlass_b/op_kernel/b.cpp --
-- t.py --
@triton.jit
def `+long+`(x): pass
def wrapper(x): pass
`)
	for op, launches := range map[*project.Operator]map[[2]string]bool{
		{Project: p, Name: "a", Dir: "a"}: {
			{"swish"}: true, {"swish_3_mix_aic"}: true, {"bgmv_half"}: true, {"_Z10add_customPfS_S_"}: true, {"_ZN2ns10add_customIDhEEvT_"}: true,
			{"aclnnMyNorm_MyNormAiCore_MyNorm", "MyNorm"}: true, {"MyNorm_1f444be706a062fefb190a53c330768a_0_mix_aic"}: true,
			{"aclnnSilu_SiluAiCore_Swish", "Swish"}: false, {"Swish"}: false, {"swish_grad"}: false, {"helper"}: false, {"commented"}: false, {"_Z15add_custom_gradPf"}: false,
		},
		{Project: p, Name: "catlass_b", Dir: "catlass_b"}:    {{"_ZN7Catlass13KernelAdapterIiEEvT_"}: true, {"aclnnMatmul_MatMulV2", "MatMulV2"}: false},
		{Project: p, Name: "t", Dir: "docs", Module: "t.py"}: {{long[len(long)-49:]}: true, {"wrapper"}: false},
	} {
		own := ownKernelsOf(op)
		for names, want := range launches {
			if own.has(capture.Launch{Name: names[0], Type: names[1]}) != want || !own.Exempt.IsZero() {
				t.Errorf("%v is its own: want %t of %+v", names, want, own)
			}
		}
	}
}

func TestChoose(t *testing.T) {
	document := func(dtypes string, sizes ...int64) (cases []worker.Case) {
		for _, dtype := range dtypes {
			cases = append(cases, worker.Case{ID: string(dtype) + "-nan", DType: string(dtype), Shape: []int64{99}, Boundary: true})
			for _, size := range sizes {
				cases = append(cases, worker.Case{ID: fmt.Sprint(string(dtype), size), DType: string(dtype), Shape: []int64{size}})
			}
		}
		return cases
	}
	for _, test := range []struct {
		cases, taken []worker.Case
		want         string
	}{
		{document("abc", 1, 2, 3, 4, 5, 6, 7, 8, 9), nil, "a9 a7 a5 b9 b7 b5 c9 c7 c5"},
		{document("abcdefghi", 1, 2), nil, "a2 b2 c2 d2 e2 f2 g2 h2 i2"},
		{document("ab", 0, 1, 2), nil, "a2 a1 a-nan b2 b1 b-nan"},
		{document("ab", 1, 2), document("a", 1, 2, 3, 4, 5, 6, 7, 8), "b2"},
	} {
		var ids []string
		for _, c := range choose(test.cases, test.taken, leastCases) {
			ids = append(ids, c.ID)
		}
		if got := strings.Join(ids, " "); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

// listedIn returns the cases of a JSONL file with this text, and the warnings.
func listedIn(t *testing.T, text string) (cases string, warnings []string) {
	op := &project.Operator{Project: projectOf(t, "-- a/a_cases.jsonl --\n"+text), Name: "a", Dir: "a"}
	for _, c := range listedCases(op, func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }) {
		cases += fmt.Sprint(c.Shape, c.Dtype, c.Params)
	}
	return cases, warnings
}

func TestJSONLAsEditorsSaveIt(t *testing.T) {
	const first, second = `{"shape": [2, 8], "dtype": "fp16", "eps": 1e-6}`, `{"shape": [3], "dtype": "float32"}`
	for name, text := range map[string]string{
		"plain":        first + "\n" + second + "\n",
		"BOM and CRLF": "\ufeff" + first + "\r\n\r\n" + second,
		"CR":           first + "\r" + second + "\r",
		"comments":     "# small\n\t" + first + " \n\u3000\n// large\n" + second,
		"commas":       first + ", // small\n" + strings.Replace(second, `[3], "dtype": "float32"`, `[3,], "dtype": "float32",`, 1) + ",",
		"an array":     "[\n  " + first + ",\n  " + second + "\n]\n",
	} {
		if cases, warnings := listedIn(t, text); cases != "[2 8]float16map[eps:1e-6][3]float32map[]" || warnings != nil {
			t.Errorf("%s: %s, %q", name, cases, warnings)
		}
	}
	if _, warnings := listedIn(t, "{\"desc\": \"\xd0\xa1\xd0\"}"); !strings.Contains(fmt.Sprint(warnings), "save it as UTF-8") {
		t.Errorf("GBK: %q", warnings)
	}
	for line, want := range map[string]int{second: 1, "{": reports.MostListed + 1} {
		_, warnings := listedIn(t, strings.Repeat(line+"\n", 10*reports.MostListed))
		if len(warnings) != want || !strings.Contains(warnings[want-1], "jsonl:65 and the lines after it are not timed") {
			t.Errorf("%s: %d warnings: %.200q", line, len(warnings), warnings)
		}
	}
}

// However a capture is cut, by markers it gives either no calls or the same ones.
func FuzzACutCaptureGivesNoOtherTimes(f *testing.F) {
	f.Add("z|kk||kk|c|a||aT|", uint8(9))
	f.Fuzz(func(t *testing.T, letters string, keep uint8) {
		blocks, all := []worker.BlockRecord{{Markers: 4}, {Markers: 4}}, launchesIn(letters)
		whole, err := byMarkers(all, blocks, 2, ownKernels{})
		if err != nil {
			return
		}
		cut, err := byMarkers(all[:int(keep)%len(all)], blocks, 2, ownKernels{})
		if err == nil && fmt.Sprint(cut) != fmt.Sprint(whole) {
			t.Errorf("%v became %v", whole, cut)
		}
	})
}

func TestOnlyTheBaseItselfTakesACaseOutOfTheComparison(t *testing.T) {
	good := call{{Name: "k", US: 1, Timed: true}}
	for want, base := range map[string]call{
		message.New("<nil> %s", noKernel).String():                                {},
		"the base revision on c has no time: the profiler gave no duration for k": {{Name: "k"}},
	} {
		c := &timedCase{Case: worker.Case{ID: "c"}, sessions: [sideCount][][]call{operator: {{good}}, previous: {{good}, {base}}}}
		if got := fmt.Sprint(new(run).checkTimes(c), " ", c.lacks[previous]); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for skipped, stops := range map[string]bool{"RuntimeError: x must be float16": false, "RuntimeError: Resource_Busy(EL0005)": true} {
		if err := new(run).noteLack(block{&timedCase{}, previous}, worker.BlockRecord{Skipped: message.Verbatim(skipped)}); (err != nil) != stops {
			t.Errorf("%s: %v", skipped, err)
		}
	}
}

func TestConclusionsFollowFromTheFigures(t *testing.T) {
	table := func(pipe string, busy, share, speedup float64) outcome.Performance {
		return outcome.Performance{Speedup: speedup, Cases: []result.Timing{
			{ID: "small", Shape: []int64{10}, OperatorUS: 4, BandwidthGBs: 1},
			{ID: "large", Shape: []int64{1000}, OperatorUS: 8, Speedup: speedup, BandwidthGBs: 1800 * share, BandwidthShare: share, Pipes: map[string]float64{"mte3": 0.1, pipe: busy}},
		}}
	}
	for _, test := range []struct {
		table    outcome.Performance
		language message.Language
		want     []string
	}{
		{table("mte2", 0.9, 0.8, 2), "en", []string{"on 1 of 1 cases. The speed-up is 2.00x", "mte2, at 90%: moving data", "80.0% of the Ascend910B1's 1800 GB/s: little", "100.0x and the time 2.0x: a fixed cost"}},
		{table("vec", 0.7, 0.1, 0.5), "en", []string{"on 0 of 1", "arithmetic is the limit", "not what limits"}},
		{table("scalar", 0.7, 1.2, 0), "en", []string{"no native baseline", "scalar unit", "L2 cache"}},
		{table("vec", 0.3, 0.1, 2), "zh", []string{"1 个用例中有 1 个快于基线。加速比的几何平均为 2.00x", "vec，占用 30%：没有流水接近饱和", "达到 10.0%（Ascend910B1 的上限为 1800 GB/s）"}},
	} {
		got := conclude(test.table, chip.Default(), comparison{})
		for i, want := range test.want {
			if !strings.Contains(got[i].In(test.language), want) || strings.Contains(got[i].In(test.language), "%!") {
				t.Errorf("got %s, want %s", got[i], want)
			}
		}
	}
	for _, language := range []message.Language{"en", "zh"} {
		bare := outcome.Performance{Cases: []result.Timing{{ID: "only", OperatorUS: 1}}}
		if got := conclude(bare, chip.Chip{SoC: "X"}, comparison{}); len(got) != 3 || strings.Contains(message.Join(" ", got...).In(language), "%!") {
			t.Errorf("%q", got)
		}
	}
}

func TestGate(t *testing.T) {
	against := func(trend result.Trend) comparison { return comparison{trend: trend, cases: []result.Trend{trend}} }
	for _, test := range []struct {
		required, speedup float64
		verdict           comparison
		status            result.Status
		regressed         bool
	}{
		{0, 0, against(result.Unchanged), result.Pass, false},
		{1.5, 1.5, against(result.Faster), result.Pass, false},
		{1.5, 1.4, against(result.Slower), result.Fail, false},
		{1.5, 0, against(result.Unchanged), result.Error, false},
		{1.5, 0, against(result.Slower), result.Fail, false},
		{1.5, 2, against(result.Slower), result.Fail, true},
		{0, 2, against(result.TooNoisy), result.Error, true},
		{0, 2, comparison{}, result.Error, true},
	} {
		r := &run{op: &project.Operator{}, settings: &config.Settings{Performance: config.Performance{MinSpeedup: test.required}}, cases: []*timedCase{{}}}
		r.Speedup, r.Cases = test.speedup, []result.Timing{{Speedup: test.speedup}}
		got := r.finish(r.gate(true, test.verdict))
		if got.Status != test.status || got.Regressed != test.regressed || got.Diagnosis != nil && got.Diagnosis.Fault == result.FaultRunner {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
