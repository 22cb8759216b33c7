package emulation

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

func decode(t *testing.T, sent string) (said message.Message) {
	t.Helper()
	if err := json.Unmarshal([]byte(sent), &said); err != nil {
		t.Fatalf("%v in %s", err, sent)
	}
	return said
}

func TestAFaultIsAnIDAndItsArguments(t *testing.T) {
	conditions := map[string]string{"Quotes": `"100%s \\ 算子"[0] == 0`, "Long": `"` + strings.Repeat("0123456789", 80)}
	for line := range strings.Lines(output(t, link(t, "testdata/assertions.cpp"))) {
		fields := strings.Split(line, "\t")
		said, want := decode(t, fields[5]), message.New("the kernel stopped itself: %s", conditions[fields[0]])
		if !said.Is(want) || !strings.HasPrefix(said.String(), want.String()) {
			t.Errorf("got %s, want %s", fields[5], want)
		}
		delete(conditions, fields[0])
	}
	if len(conditions) > 0 {
		t.Errorf("%q did not run", conditions)
	}
}
