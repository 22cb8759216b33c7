// Package disk answers questions about paths of this machine.
package disk

import (
	"os"
	"path/filepath"
	"time"
)

// Exists reports whether anything has the path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Modified returns when a file was last written, or the zero time if it is absent.
func Modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Inside reports whether a path is the folder or lies under it, by their names alone.
func Inside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
