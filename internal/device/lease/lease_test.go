package lease

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/proc"
)

// job returns a pool of the devices 0 and 1.
func job(t *testing.T, dir, patience string) *Pool {
	t.Helper()
	p, err := NewPool([]cann.Device{{ID: 0, Bus: "a"}, {ID: 1, Bus: "b"}}, []string{"OPDEV_LEASE_DIR=" + dir, "OPDEV_LEASE_WAIT=" + patience}, t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// hold returns the IDs that the job gets, or the error.
func hold(t *testing.T, p *Pool, count int) string {
	devices, err := p.Hold(t.Context(), count)
	if err != nil {
		return err.Error()
	}
	var ids strings.Builder
	for _, device := range devices {
		fmt.Fprint(&ids, device.ID)
	}
	return ids.String()
}

func TestAJobKeepsItsFirstDeviceAndHoldsNoneWhileItWaits(t *testing.T) {
	dir := t.TempDir()
	first, second, third := job(t, dir, "0s"), job(t, dir, "0s"), job(t, dir, "0s")
	const busy = "other jobs did not give back a device in 0s; run fewer jobs at once, or raise OPDEV_LEASE_WAIT"
	for i, step := range []struct {
		job   *Pool
		count int
		want  string
	}{
		{first, 1, "0"}, {second, 1, "1"}, {second, 2, busy}, {third, 1, "1"}, {first, 0, ""},
		{second, 1, busy}, {third, 2, "10"}, {first, 1, busy}, {third, 1, "1"}, {first, 1, "0"},
		{first, 3, "3 devices are needed, and this runner has 2"},
	} {
		if got := hold(t, step.job, step.count); got != step.want {
			t.Fatalf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestOneJobBuildsInATree(t *testing.T) {
	dir, tree := t.TempDir(), t.TempDir()
	first, second := job(t, dir, "0s"), job(t, dir, "0s")
	if hold(t, second, 2) != "01" || first.HoldTree(t.Context(), tree) != nil || first.HoldTree(t.Context(), tree) != nil {
		t.Fatal("nothing was free")
	}
	if err := second.HoldTree(t.Context(), tree); err == nil || !strings.Contains(err.Error(), "the checkout "+tree) {
		t.Errorf("the second job got %v", err)
	}
	if got := hold(t, first, 1); got != "0" {
		t.Errorf("a job that waited for the tree kept its devices: %s", got)
	}
	if first.Close() != nil || second.HoldTree(t.Context(), tree) != nil {
		t.Error("the tree was not given back")
	}
}

func TestNoDeviceHasTwoUsers(t *testing.T) {
	dir := t.TempDir()
	var users [2]atomic.Int32
	var jobs sync.WaitGroup
	for number := range 6 {
		p, count := job(t, dir, "1m"), 1+number%2
		jobs.Go(func() {
			defer p.Close()
			devices, err := p.Hold(t.Context(), count)
			if len(devices) != count {
				t.Errorf("job %d got %v, %v", number, devices, err)
			}
			for _, device := range devices {
				if users[device.ID].Add(1) != 1 {
					t.Errorf("%d has two users", device.ID)
				}
				defer users[device.ID].Add(-1)
			}
			time.Sleep(10 * time.Millisecond)
		})
	}
	jobs.Wait()
}

func TestOnlyAFolderOfOurOwnIsOpenedToAll(t *testing.T) {
	private := t.TempDir()
	if err := os.Chmod(private, 0o700); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]os.FileMode{private: 0o700, filepath.Join(private, "new"): 0o777} {
		job(t, dir, "0s")
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s has %v, %v; want %v", dir, info.Mode(), err, want)
		}
	}
}

func TestAKilledJobsLeaseLastsAsLongAsItsChildren(t *testing.T) {
	if dir := os.Getenv("LEASE_HOLDER"); dir != "" {
		p := job(t, dir, "0s")
		script := `trap "" TERM; read -r _; sleep 600 & echo $!; wait`
		gate, opener, _ := os.Pipe()
		child, _ := proc.Start(t.Context(), proc.Command{Args: []string{"sh", "-c", script}, Env: os.Environ(), Limit: time.Minute, Stdin: gate, Stdout: os.Stdout})
		hold(t, p, 2) // later than the child's start
		opener.Close()
		t.Fatal("not killed:", child.Wait())
	}
	dir := t.TempDir()
	holder := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), "LEASE_HOLDER="+dir)
	stdout, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	var grandchild int
	if _, err := fmt.Fscan(bufio.NewReader(stdout), &grandchild); err != nil || hold(t, job(t, dir, "0s"), 1) == "0" {
		t.Fatal("the holder held nothing:", err)
	}
	_, _ = holder.Process.Kill(), holder.Wait()
	if got := hold(t, job(t, dir, "1m"), 2); got != "01" || syscall.Kill(grandchild, 0) == nil {
		t.Errorf("got %s, while the grandchild was alive: %t", got, syscall.Kill(grandchild, 0) == nil)
	}
}
