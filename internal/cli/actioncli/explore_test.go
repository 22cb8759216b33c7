package actioncli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

// loseTheSecondTile is wrong only where a core has more than one.
func loseTheSecondTile(repo *testrig.Repo) {
	repo.Replace(scaleAddKernel, "xGm[offset]", "xGm[0]")
}

func exploreScaleAdd(repo *testrig.Repo, out string, args ...string) testrig.Outcome {
	return repo.Run(nil, "opdev-action", append([]string{"explore", "scale_add", "--seed", "1", "--budget", "20s", "--out", out}, args...)...)
}

func TestExploreWritesARowThatFails(t *testing.T) {
	repo := dataLibrary(t, testrig.TTKRows(30), func(repo *testrig.Repo) {
		repo.Write(".opdev.yml", "precision: {probes: false}\n")
		repo.Replace(scaleAddTiling, "    context->SetBlockDim(", "    if (tiling->totalLength > 999) { tiling->scale = 1; }\n    context->SetBlockDim(")
	})
	out, before := t.TempDir(), repo.Read(testrig.TTKFile)
	if passed := repo.Run(nil, "opdev-action", "run", "--device", "cpu", "--op", "scale_add", "--out", out); passed.Code != 0 {
		t.Fatal(passed)
	}
	found := exploreScaleAdd(repo, out, "--write", "--budget", "3s")
	if _, err := os.Stat(filepath.Join(out, resultFile)); err != nil || found.Code != 1 || repo.Read(testrig.TTKFile) != before {
		t.Fatal(err, found)
	}
	written := casedata.ExploredFile(testrig.TTKFile)
	if header, _, _ := strings.Cut(repo.Read(written), "\n"); header+"\n" != testrig.TTKHeader || !strings.Contains(found.Stdout, repo.Read(written)) {
		t.Errorf("%s\nhas written\n%s", found, repo.Read(written))
	}
	p := precisionOf(expectRun(t, repo, 1, "1 of ", "--device", "cpu", "--op", "scale_add"))
	if failed := p.Cases[slices.IndexFunc(p.Cases, func(c result.Case) bool { return c.Status == result.Fail })]; failed.Outputs[0].Elements > 1100 {
		t.Errorf("it is not shrunk: %+v", failed)
	}
}

func TestExploreVariesTheAttributesAndTheDtypeOfARow(t *testing.T) {
	for setting, condition := range map[string]string{",scale=9.0": "tiling->scale > 8", ",DTYPE=float32": "dtypeSize == 4"} {
		t.Run(setting, func(t *testing.T) {
			repo := dataLibrary(t, testrig.TTKRows(30), nil)
			repo.Replace(scaleAddTiling, "    context->SetBlockDim(", "    if ("+condition+") { tiling->scale = 1; }\n    context->SetBlockDim(")
			if found := exploreScaleAdd(repo, t.TempDir(), "--budget", "15s"); found.Code != 1 || !strings.Contains(found.Stdout, setting+" fails") {
				t.Error(found)
			}
		})
	}
}

// A row with an argument that the OpDef has no place for need not be meant for the kernel.
func TestAVariationInDoubtFailsOnlyAChangeThatBreaksIt(t *testing.T) {
	repo := dataLibrary(t, "", withATK(`, {"name": "bias", "type": "attr", "dtype": "int", "range_values": [0, 0]}`))
	loseTheSecondTile(repo)
	expectRun(t, repo, 1, "it passed before this change", onCPU()...)
	repo.Commit("Lose the second tile")
	probes := precisionOf(expectRun(t, repo, 0, "", "--device", "cpu", "--op", "scale_add")).Probes
	if !slices.ContainsFunc(probes, func(c result.Case) bool {
		return c.Status == result.Skipped && strings.Contains(c.Reason, "need not be the kernel's fault")
	}) {
		t.Errorf("no probe is set aside: %+v", probes)
	}
}

func TestAWrongInferenceFailsOnlyTheChangeThatBringsIt(t *testing.T) {
	repo := dataLibrary(t, handful, nil)
	repo.Replace("scale_add/op_host/scale_add_infershape.cpp", "context->GetInputDataType(0)", "ge::DT_INT8")
	expectRun(t, repo, 1, "the change brings a fault", onCPU()...)
	repo.Commit("Infer wrongly")
	touchScaleAdd(repo)
	expectRun(t, repo, 0, "runtime/wrong-inference", "--device", "cpu", "--op", "scale_add")
}

func TestExploreFindsShrinksAndWrites(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, withoutTests)
	repo.Replace(swishKernel, "CopyIn(offset, count);", "CopyIn(0, count);")
	repo.Write(reachCases, strings.ReplaceAll(repo.Read(reachCases), "\n", "\r\n"))
	repo.Write(".opdev.yml", "precision: {probes: false}\n")
	expectRun(t, repo, 0, "", "--device", "cpu", "--op", "swish")
	before := repo.Read(reachCases)
	explore := func(args ...string) testrig.Outcome {
		return repo.Run(nil, "opdev-action", append([]string{"explore", "swish", "--seed", "1", "--out", t.TempDir()}, args...)...)
	}
	if found := explore("--budget", "1ns"); found.Code != 0 || !strings.Contains(found.Stdout, "No case fails") || repo.Read(reachCases) != before {
		t.Errorf("without time: %s", found)
	}
	found := explore("--budget", "20s", "--write")
	added, isAppended := strings.CutPrefix(repo.Read(reachCases), before)
	if found.Code != 1 || !isAppended || !strings.Contains(added, "GENERAL_SHAPES += [\r\n    (\"Explored\", \"has failed\", (") {
		t.Fatalf("%s\nadded %q", found, added)
	}
	smallest := int64(1 << 40)
	for _, c := range expectRun(t, repo, 1, "", "--device", "cpu", "--op", "swish").Operators[0].Precision.Cases {
		if c.Category == "Explored" && c.Status == result.Fail {
			smallest = min(smallest, c.Outputs[0].Elements)
		}
	}
	// 48 cores, each with one tile of 12,288 halves, hold 589,824 elements.
	if smallest > 650_000 {
		t.Errorf("the smallest failing case has %d elements: %s", smallest, found)
	}
}

func TestExploreTakesRefusalsAndReachesLines(t *testing.T) {
	t.Parallel()
	repo := exampleLibrary(t, withoutTests)
	repo.Replace(reachHost, "    auto platform =", "    TORCH_CHECK(x.size(0) != 6, \"not six\");\n    if (beta > 2) {\n        beta += 0;\n    }\n    auto platform =")
	found := repo.Run(nil, "opdev-action", "explore", "swish", "--seed", "1", "--budget", "15s", "--out", t.TempDir())
	if found.Code != 0 || !strings.Contains(found.Stdout, `{"beta": 3.0}`) || strings.Contains(found.Stdout, " 0 were refused") {
		t.Error(found)
	}
	for args, code := range map[string]int{"explore": 2, "explore swish --budget 0s": 2, "explore nothing": 2} {
		if outcome := repo.Run(nil, "opdev-action", strings.Fields(args)...); outcome.Code != code {
			t.Errorf("%s: %s", args, outcome)
		}
	}
}
