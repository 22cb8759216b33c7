package ascendc

import (
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

var nameNotSnakeCase = &checks.Rule{
	ID:       "ascendc/name-not-snake-case",
	Severity: checks.Error,
	Phase:    "init",
	Summary:  "An operator's name is not snake_case",
	Why:      "The folder's name becomes a C++ function, a kernel, a `torch.ops` attribute and part of each document's name.",
	Bad:      "-- csrc/ops/RmsNorm/design.md --\n",
	Good:     "-- csrc/ops/rms_norm/design.md --\n",
	Check:    inspect.ForOperators(checkName),
}

func checkName(pass *inspect.Pass) {
	op := pass.Operator
	wanted := snakeCase(op.Name)
	if op.IsTriton() || wanted == op.Name {
		return
	}
	help := message.New("rename the folder, with lower-case letters, digits and underscores, starting with a letter")
	if wanted != "" {
		help = message.New("rename the folder to %q", wanted)
	}
	pass.Report(inspect.Issue{Path: anchor(op), Message: message.New("the operator name %q is not snake_case", op.Name), Help: help})
}

// snakeCase returns the nearest valid name, or "" if there is none.
func snakeCase(name string) string {
	snake := strings.Join(naming.Words(name), "_")
	if snake == "" || unicode.IsDigit(rune(snake[0])) {
		return ""
	}
	return snake
}
