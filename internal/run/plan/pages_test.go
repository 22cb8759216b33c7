package plan

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestAChangeOfPagesAloneTakesNoRunner(t *testing.T) {
	const readme = "csrc/ops/swish/README.md"
	for name, c := range map[string]struct {
		edits   [][3]string
		hasWork bool
	}{
		"the README's prose":   {[][3]string{{readme, "不支持自动求导", "不支持求导"}}, false},
		"the README's example": {[][3]string{{readme, "1.702", "1.5"}}, true},
		"the design":           {[][3]string{{swishDesign, "element by element", "one by one"}}, true},
		"the cases":            {[][3]string{{swishCases, "(4096,)", "(4097,)"}}, true},
		"the kernel too":       {[][3]string{{readme, "不支持自动求导", "不支持求导"}, {swishKernel, "1.0f", "1.f"}}, true},
		"a shared header too":  {[][3]string{{readme, "不支持自动求导", "不支持求导"}, {"csrc/utils/torch_kernel_helper.h", "#define", "#define "}}, true},
	} {
		p := edited(t, "", func(repo *testrig.Repo) {
			for _, edit := range c.edits {
				repo.Replace(edit[0], edit[1], edit[2])
			}
		})
		swish := p.Operators[len(p.Operators)-1]
		if swish.Name != "swish" || swish.Settled == c.hasWork || len(p.Shards) > 0 != c.hasWork {
			t.Errorf("%s: %s, in %d shards", name, describe(p), len(p.Shards))
		}
	}
}

func TestAChangedSubmoduleIsNamed(t *testing.T) {
	repo := testrig.NewRepo(t)
	pointTo := func(digit string) {
		repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat(digit, 40)+",kernels")
		repo.Git("commit", "-qm", "Move the kernels")
	}
	pointTo("1")
	base := strings.TrimSpace(repo.Git("rev-parse", "HEAD"))
	pointTo("2")
	if got := noticesOf(planOf(t, repo, base)); !strings.Contains(got, "kernels: a submodule changes") {
		t.Errorf("the notices are %q", got)
	}
}
