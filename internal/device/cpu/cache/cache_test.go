package cache

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func put(t *testing.T, c Cache, size int, key ...string) string {
	t.Helper()
	entry, err := c.Get(t.Context(), "test", key, func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "file"), make([]byte, size), 0o644)
	})
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestKeysAreNotJoined(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	if put(t, c, 1, "ab", "c") == put(t, c, 1, "a", "bc") {
		t.Error("two keys share an entry")
	}
}

func TestAnEntryIsFilledOnceAndSeenWhole(t *testing.T) {
	c := Cache{Dir: filepath.Join(t.TempDir(), "new")}
	var fills atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			entry, err := c.Get(t.Context(), "test", nil, func(dir string) error {
				fills.Add(1)
				time.Sleep(20 * time.Millisecond)
				return os.WriteFile(filepath.Join(dir, "file"), nil, 0o644)
			})
			if _, statErr := os.Stat(filepath.Join(entry, "file")); err != nil || statErr != nil {
				t.Error(err, statErr)
			}
		})
	}
	if group.Wait(); fills.Load() != 1 {
		t.Errorf("it was filled %d times", fills.Load())
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	c, failed := Cache{Dir: t.TempDir()}, errors.New("failed")
	_, err := c.Get(t.Context(), "test", nil, func(dir string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "half"), nil, 0o644), failed)
	})
	if left, _ := filepath.Glob(filepath.Join(c.Dir, "*-*")); !errors.Is(err, failed) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestTrimRemovesWhatWasUsedLongestAgo(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	entries := map[string]string{}
	for i, name := range []string{"newer", "older", "used again"} {
		entries[name] = put(t, c, 1000, name)
		then := time.Now().Add(-time.Duration(i+2) * inUse)
		if err := os.Chtimes(entries[name], then, then); err != nil {
			t.Fatal(err)
		}
	}
	put(t, c, 1000, "used again")
	for _, step := range []struct {
		limit int64
		kept  map[string]bool
	}{{2500, map[string]bool{"newer": true, "used again": true}}, {0, map[string]bool{"used again": true}}} {
		if err := c.Trim(step.limit); err != nil {
			t.Fatal(err)
		}
		for name, entry := range entries {
			if _, err := os.Stat(entry); (err == nil) != step.kept[name] {
				t.Errorf("with a limit of %d, %q: %v", step.limit, name, err)
			}
		}
	}
}

func TestTrimSparesWhatIsTakenWhileItRuns(t *testing.T) {
	c, long := Cache{Dir: t.TempDir()}, time.Now().Add(-2*inUse)
	for i := range 300 {
		then := long.Add(-time.Duration(i) * time.Second)
		if err := os.Chtimes(put(t, c, 1, strconv.Itoa(i)), then, then); err != nil {
			t.Fatal(err)
		}
	}
	trimmed := make(chan error)
	go func() { trimmed <- c.Trim(0) }()
	var taken []string
	for i := range 300 {
		taken = append(taken, put(t, c, 1, strconv.Itoa(299-i)))
	}
	if err := <-trimmed; err != nil {
		t.Fatal(err)
	}
	if lost := slices.DeleteFunc(taken, Intact); len(lost) > 0 {
		t.Errorf("%d entries that a run had taken are gone", len(lost))
	}
}

func TestSweepRemovesOnlyWhatNobodyIsFilling(t *testing.T) {
	c := Cache{Dir: t.TempDir()}
	orphan := filepath.Join(c.Dir, scrapPrefix+"of a killed run")
	if err := os.MkdirAll(filepath.Join(orphan, "half"), 0o755); err != nil {
		t.Fatal(err)
	}
	entry, err := c.Get(t.Context(), "test", nil, func(dir string) error {
		return errors.Join(c.Sweep(), os.WriteFile(filepath.Join(dir, "file"), nil, 0o644))
	})
	if err := errors.Join(err, c.Sweep()); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(c.Dir, "*-*")); !slices.Equal(left, []string{entry}) {
		t.Errorf("the cache holds %q", left)
	}
}

func TestADamagedEntryIsFilledAgain(t *testing.T) {
	write := func(text string, path ...string) error {
		return os.WriteFile(filepath.Join(path...), []byte(text), 0o644)
	}
	for name, damage := range map[string]func(entry string) error{
		"a file is lost":      func(entry string) error { return os.Remove(filepath.Join(entry, "include/api.h")) },
		"a file is cut short": func(entry string) error { return os.Truncate(filepath.Join(entry, "include/api.h"), 2) },
		"a byte is altered":   func(entry string) error { return write("wrole", entry, "include/api.h") },
		"a file is added":     func(entry string) error { return write("", entry, "include/vector") },
		"a file is renamed": func(entry string) error {
			return os.Rename(filepath.Join(entry, "include/api.h"), filepath.Join(entry, "include/apj.h"))
		},
		"it is emptied":     func(entry string) error { return errors.Join(os.RemoveAll(entry), os.Mkdir(entry, 0o755)) },
		"it becomes a file": func(entry string) error { return errors.Join(os.RemoveAll(entry), write("", entry)) },
		"another takes its place": func(entry string) error {
			return errors.Join(os.RemoveAll(entry), os.Rename(put(t, Cache{Dir: filepath.Dir(entry)}, 1, "other"), entry))
		},
	} {
		c, fills := Cache{Dir: t.TempDir()}, 0
		get := func() string {
			entry, err := c.Get(t.Context(), "test", nil, func(dir string) error {
				fills++
				return errors.Join(os.Mkdir(filepath.Join(dir, "include"), 0o755), write("whole", dir, "include/api.h"))
			})
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return entry
		}
		if err := damage(get()); err != nil {
			t.Fatal(err)
		}
		get()
		text, _ := os.ReadFile(filepath.Join(get(), "include/api.h"))
		if left, _ := filepath.Glob(filepath.Join(c.Dir, "*-*")); string(text) != "whole" || fills != 2 || len(left) != 1 {
			t.Errorf("%s: after %d fills it holds %q, and the cache %q", name, fills, text, left)
		}
	}
}
