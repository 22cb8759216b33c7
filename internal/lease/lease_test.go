package lease

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func request(dir string, count int) Request {
	return Request{Dir: dir, Pool: []string{"a", "b"}, Count: count, Patience: time.Minute}
}

func acquire(t *testing.T, r Request) []Lease {
	t.Helper()
	leases, err := Acquire(context.Background(), r)
	if err != nil {
		t.Fatal(err)
	}
	return leases
}

func TestAWaitingJobHoldsNothing(t *testing.T) {
	dir := t.TempDir()
	second := request(dir, 1)
	second.Including = "b"
	held := acquire(t, second)[0]
	t.Cleanup(func() { _ = held.Release() })

	both := request(dir, 2)
	both.Patience = 3 * pollInterval
	both.Waiting = func() {
		if free := acquire(t, request(dir, 1))[0]; free.Device != "a" || free.Release() != nil {
			t.Errorf("got %s", free.Device)
		}
	}
	if _, err := Acquire(context.Background(), both); err == nil || !strings.Contains(err.Error(), "OPDEV_LEASE_WAIT") {
		t.Errorf("with b taken, asking for both gave %v", err)
	}
	second.Patience = 0
	if _, err := Acquire(context.Background(), second); err == nil {
		t.Error("a job that needs b was given another")
	}
	if _, err := Acquire(context.Background(), request(dir, 3)); err == nil || !strings.Contains(err.Error(), "has 2") {
		t.Errorf("asking for too many gave %v", err)
	}
}

func TestNoDeviceHasTwoUsers(t *testing.T) {
	dir := t.TempDir()
	users := map[string]*atomic.Int32{"a": {}, "b": {}}
	var jobs sync.WaitGroup
	for job := range 6 {
		jobs.Go(func() {
			leases, err := Acquire(context.Background(), request(dir, 1+job%2))
			if len(leases) != 1+job%2 {
				t.Errorf("job %d got %v, %v", job, leases, err)
			}
			for _, l := range leases {
				if users[l.Device].Add(1) != 1 {
					t.Errorf("%s has two users", l.Device)
				}
			}
			time.Sleep(10 * time.Millisecond)
			for _, l := range leases {
				users[l.Device].Add(-1)
				_ = l.Release()
			}
		})
	}
	jobs.Wait()
}

func TestAKilledHolderGivesItsDevicesBack(t *testing.T) {
	if dir := os.Getenv("LEASE_HOLDER"); dir != "" {
		leases := acquire(t, request(dir, 2))
		fmt.Println("held")
		_, _ = io.ReadAll(os.Stdin)
		t.Fatal("not killed, with", leases)
	}
	dir := t.TempDir()
	holder := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), "LEASE_HOLDER="+dir)
	stdin, _ := holder.StdinPipe()
	defer stdin.Close()
	stdout, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "held\n" {
		t.Fatalf("the holder said %q", line)
	}
	waited, r := false, request(dir, 2)
	r.Waiting = func() { waited = holder.Process.Kill() == nil }
	if acquire(t, r); !waited {
		t.Fatal("the devices were free while the holder lived")
	}
	_ = holder.Wait()
}
