package proc

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestAScratchFolderGoesThoughPartOfItCannotBeWritten(t *testing.T) {
	if os.Getenv("AS_A_USER") == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "AS_A_USER=1", "TMPDIR=/tmp")
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "gone: true") {
			t.Errorf("%s", out)
		}
		return
	}
	const nobody = 65534
	_ = syscall.Setuid(nobody) // only root can, and only root needs to
	dir, remove, err := TempDir("opdev-test-")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("/bin/sh", "-ec", `cd "$0"; mkdir scripts; touch scripts/a; chmod 550 scripts`, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	remove()
	_, err = os.Stat(dir)
	fmt.Println("gone:", os.IsNotExist(err))
}
