package hookcli

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

func TestCommandsThatRunAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	r, names := newReader(t), strings.Fields("a b c d e f")
	for _, name := range names {
		r.Write(fmt.Sprintf("csrc/ops/%s/op_host/%[1]s.cpp", name), fmt.Sprintf("at::Tensor %s(const at::Tensor &x) { EXEC_KERNEL_CMD(%[1]s, 1, x); }\n", name))
	}
	r.inShell("opdev-hook uninstall; echo theirs > .git/hooks/pre-commit")
	r.inShell(`for name in a b c d e f; do opdev-hook register $name --force & opdev-hook install & done; wait; opdev-hook uninstall`)
	for _, name := range names {
		if text := r.Read("csrc/register.cpp"); strings.Count(text, `("`+name) != 2 {
			t.Fatalf("%s is not registered once:\n%s", name, text)
		}
	}
	if text := r.Read(".git/hooks/pre-commit"); text != "theirs\n" {
		t.Errorf("the earlier hook has become:\n%s", text)
	}
}

// fullDisk runs each command with one more free page at a time until it succeeds. Each failure must leave the files as they were.
const fullDisk = `
mount -t tmpfs -o size=1m none "$0"
cd "$0"; git init -q --template=; mkdir .git/hooks; echo theirs > .git/hooks/pre-push
state() { find . ! -name filler | sort; find . -type f ! -name filler -exec cksum {} + | sort; }
for command in init install 'new acosh' 'gen cases acosh' 'gen code acosh' 'register acosh'; do
	before=$(state) failures=0
	cat /dev/zero > filler 2> /dev/null || true
	until said=$(opdev-hook $command 2>&1); do
		case $said in *'nothing was written'*'no space left'*) ;; *) echo "$command: $said"; exit 1 ;; esac
		[ "$(state)" = "$before" ] || { echo "$command left files changed"; exit 1; }
		truncate -s -4096 filler; failures=$((failures + 1))
	done
	rm filler; [ $failures -gt 0 ]
	[ "$command" != 'new acosh' ] || cp "$1" csrc/ops/acosh/design.md
done`

func TestAFullDiskLeavesEveryFileAsItWas(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		testrig.Missing(t, "a mount namespace")
	}
	r := reader{Repo: testrig.NewRepo(t), t: t}
	r.Write("design.md", tutorialDesign(t, "an elementwise operator"))
	r.Write("script", fullDisk)
	r.inShell(`unshare --map-root-user --mount sh -ec "$(cat script)" "` + t.TempDir() + `" "$PWD/design.md"`)
}
