package hookcli

import (
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestScripts(t *testing.T) { testrig.Scripts(t, "testdata/script") }
