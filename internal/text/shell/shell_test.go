package shell

import (
	"os/exec"
	"testing"
)

func TestTheShellReadsBackWhatIsQuoted(t *testing.T) {
	for _, text := range []string{"", "a/b-c.d", "a b", `it's "$HOME" \ *`, "`id`", "~", "if", "算子\u3000库", "it's\n\t$x", "\xcb\xe3"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+Quote(text)+" end").Output()
		if err != nil || string(got) != "["+text+"][end]" {
			t.Errorf("%q comes back as %q, %v", text, got, err)
		}
	}
}
