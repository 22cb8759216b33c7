package worker_test

import (
	"os/exec"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// It does for Python what go vet does for message.New.
func TestPythonMessagesHaveConstantIDsThatFitTheirArguments(t *testing.T) {
	if output, err := exec.CommandContext(t.Context(), testrig.Python(t), "testdata/vet_messages.py", "..").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
