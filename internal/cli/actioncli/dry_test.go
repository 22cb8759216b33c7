package actioncli

import (
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

const tilingTest = `TEST_F(ScaleAddTiling, plain) {
    gert::TilingContextPara para("ScaleAdd", {{{{4, 96}, {4, 96}}, ge::DT_FLOAT16, ge::FORMAT_ND}}, {{{{4, 96}, {4, 96}}, ge::DT_FLOAT16, ge::FORMAT_ND}}, &info);
}
`

func withOnlyATilingTest(repo *testrig.Repo) {
	repo.Remove(testrig.TTKFile)
	repo.Write("scale_add/tests/ut/op_host/test_scale_add_tiling.cpp", tilingTest)
}

func copyTooMuch(repo *testrig.Repo) {
	repo.Replace(scaleAddKernel, "DataCopyPad(yGm[offset], ", "DataCopyPad(yGm[offset + 64], ")
}

func TestADryRunBlocksOnlyAFaultThatTheChangeBrings(t *testing.T) {
	repo := dataLibrary(t, "", withOnlyATilingTest)
	subtractResidual(repo)
	res := expectRun(t, repo, 0, "from its tiling tests had a dry run", onCPU()...)
	if got := precisionOf(res); got.Status != result.Unverified || got.Passed > 0 || len(res.Findings) > 0 {
		t.Errorf("a dry run verifies nothing: %+v, %+v", got, res.Findings)
	}

	copyTooMuch(repo)
	if got := precisionOf(expectRun(t, repo, 1, "had no fault before this change", onCPU()...)); got.Diagnosis.Path != scaleAddKernel {
		t.Errorf("got %+v", got.Diagnosis)
	}

	repo.Commit("the fault is old")
	touchScaleAdd(repo)
	res = expectRun(t, repo, 0, "", "--device", "cpu", "--base", "HEAD")
	if !slices.ContainsFunc(res.Findings, func(f checks.Finding) bool {
		return strings.HasPrefix(f.Rule, "runtime/") && f.Severity == checks.Warning
	}) {
		t.Errorf("the old fault is not shown: %+v", res.Findings)
	}
}

func TestAnAttributeThatTheReferenceIgnoresIsInDoubt(t *testing.T) {
	repo := dataLibrary(t, handful, func(repo *testrig.Repo) { repo.Replace(testrig.GoldenFile, "* scale", "* 3.0") })
	outcome := repo.Run(nil, "opdev-action", "explore", "scale_add", "--budget", "3s", "--seed", "1", "--out", t.TempDir())
	if outcome.Code != 0 || !strings.Contains(outcome.Stdout, "the reference gives the same for the row's own attributes") {
		t.Error(outcome)
	}
}
