// Package cache keeps build products by the content that they were made from. Several runs may share it.
package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// inUse is how long after its last use another run may still depend on an entry.
const inUse = time.Hour

// Cache is a folder of entries, each a folder that never changes once it is there.
type Cache struct{ Dir string }

// Get returns the folder of the entry with this kind and key. If there is none, fill writes it into an empty folder.
func (c Cache) Get(ctx context.Context, kind string, key []string, fill func(dir string) error) (string, error) {
	hash := sha256.New()
	for _, part := range key {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	entry := filepath.Join(c.Dir, kind+"-"+hex.EncodeToString(hash.Sum(nil)[:16]))
	if touch(entry) {
		return entry, nil
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return "", err
	}
	// The lock only saves work: it is the rename that makes an entry whole or absent.
	lock := flock.New(entry + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	defer os.Remove(lock.Path())
	if touch(entry) {
		return entry, nil
	}
	draft, err := os.MkdirTemp(c.Dir, "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, entry); err != nil && !touch(entry) {
		return "", err
	}
	return entry, nil
}

// touch marks an entry as used, and reports whether it exists.
func touch(entry string) bool {
	now := time.Now()
	return os.Chtimes(entry, now, now) == nil
}

// Trim removes the entries that were used longest ago until the rest fit in limit bytes. It spares those in use.
func (c Cache) Trim(limit int64) error {
	listed, err := os.ReadDir(c.Dir)
	if err != nil {
		return err
	}
	var entries []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil { // else another run has just removed it
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range entries {
		entry := filepath.Join(c.Dir, info.Name())
		if limit -= size(entry); limit >= 0 || time.Since(info.ModTime()) < inUse {
			continue
		}
		// Renamed first, so that no run finds half an entry.
		if os.Rename(entry, entry+".old") == nil {
			if err := os.RemoveAll(entry + ".old"); err != nil {
				return err
			}
		}
	}
	return nil
}

func size(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error { // what has vanished takes no room
		if info != nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}
