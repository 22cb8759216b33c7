// Package testrig gives tests the real components that they run against.
// A missing component skips the test, unless OPDEV_REQUIRE_COMPONENTS is set, as it is in CI.
package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips or fails a test that lacks a component.
func Missing(t testing.TB, what string) {
	t.Helper()
	if required() {
		t.Fatalf("%s is required but missing", what)
	}
	t.Skipf("%s is missing", what)
}

func required() bool { return os.Getenv("OPDEV_REQUIRE_COMPONENTS") != "" }

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Python returns an interpreter that has PyTorch.
func Python(t testing.TB) string {
	t.Helper()
	python := os.Getenv("OPDEV_PYTHON")
	if python == "" {
		Missing(t, "OPDEV_PYTHON, a Python with PyTorch (make test sets it),")
	}
	return python
}

// Sample returns the path of a recorded sample. The samples are not part of this project,
// so a test without them is always skipped.
func Sample(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("OPDEV_SAMPLES")
	if dir == "" {
		t.Skip("OPDEV_SAMPLES is not set")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Source returns a path in this project's checkout.
func Source(elem ...string) string { return filepath.Join(append([]string{checkout}, elem...)...) }

// checkout is found before any test leaves its package's folder.
var checkout = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()
