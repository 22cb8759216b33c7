package casesource

import (
	"maps"
	"slices"
	"testing"
)

func TestTheScriptThatWroteTheCasesIsNotImported(t *testing.T) {
	files := map[string]string{
		"st/atk_op.json": `[{"id": 0, "api_type": "on_cpu", "inputs": [{"type": "tensor", "dtype": "fp16", "shape": [2]}]}]`,
		"st/executor.py": `@register("on_cpu")`,
		"st/gen.py":      `json.dump([{"api_type": "on_cpu"}], open("atk_op.json", "w"))`,
	}
	data := NewData(slices.Sorted(maps.Keys(files)), func(name string) ([]byte, error) { return []byte(files[name]), nil })
	if rows := data.Rows(); len(rows) != 1 || !slices.Equal(rows[0].Modules, []string{"st/executor.py"}) {
		t.Errorf("got %+v and %v", rows, data.Problems())
	}
}
