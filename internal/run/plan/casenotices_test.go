package plan

import (
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

func TestCaseNotices(t *testing.T) {
	document := "## Baseline\n" + fenced("def ref(x):\n    return scale(x)  # twice") + "## Cases\n" + fenced(`from torch import relu as activate
SUPPORTED_DTYPES = [torch.float16, torch.float32]
TEST_SHAPES = [("2D", "rows", (8, 64)), ("2D", "odd", (7, 33))]
BOUNDARY_VALUES = [("zero", 0.0), ("eps", "small", (4, 4), {"eps": 1e-12})]
FACTOR = 2
def scale(x):
    return activate(x) * FACTOR
`)
	base := withCases(document)
	for _, test := range []struct{ old, replacement, want string }{
		{"# twice", "# doubled", ""},
		{`"rows"`, `"renamed"`, ""},
		{"(7, 33))", "(7, 33)), ('1D', 'new', (5,))", ""},
		{"## Cases", "## Cases\n\nSome prose.\n", ""},
		{"(7, 33)", "(8, 32)", "cases are removed: [7 33]"},
		{`("zero", 0.0), `, "", "cases are removed: BOUNDARY_VALUES 0"},
		{"torch.float16, ", "", "dtypes are no longer tested: float16"},
		{"1e-12", "1e-2", "parameters of cases are changed or removed: eps=1e-12"},
		{"(7, 33))]", "(7, 33))][:1]", "the lists of cases change, in a way that only running them can tell"},
		{"FACTOR = 2", "FACTOR = 3", "the reference changes, and with it what counts as right"},
		{"relu as", "abs as", "the reference changes, and with it what counts as right"},
		{"FACTOR = 2", "FACTOR = 2\nINPUT_LOW, INPUT_HIGH = 0, 1", "the inputs of the cases change"},
		{"FACTOR = 2", "FACTOR = 2\nMUTATES = []", "MUTATES changes, and with it which arguments are compared"},
		{"FACTOR = 2", "FACTOR = 2\nQUANTISED = [0]", "QUANTISED changes, and with it which integer outputs may be off by one"},
		{"FACTOR = 2", "import torch\nFACTOR = 2", ""},
		{"from torch import relu as activate", "from other import *", "the reference changes, and with it what counts as right"},
		{"FACTOR = 2", "FACTOR = 2\nNPU_CALL = ref", "NPU_CALL changes, and with it what is tested"},
		{document, "\x00\x01\xff\xfe\x00\x00\x00", "the test-case document is removed, or can no longer be read"},
	} {
		head := withCases(strings.Replace(document, test.old, test.replacement, 1))
		var messages []string
		for _, notice := range caseNotices(base, head) {
			messages = append(messages, notice.Message.String())
		}
		if got := strings.Join(messages, "\n"); got != test.want {
			t.Errorf("%q for %q: got %q, want %q", test.replacement, test.old, got, test.want)
		}
	}
}

func fenced(code string) string { return "~~~python\n" + code + "\n~~~\n" }

func withCases(document string) *project.Operator {
	const name = "ops/relu/test/relu-test-cases.md"
	files := view.New([]string{name}, func(string) ([]byte, error) { return []byte(document), nil })
	return project.New(files, config.Default()).OperatorOf(name)
}
