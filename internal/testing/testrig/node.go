package testrig

import (
	"os"
	"path/filepath"
	"testing"
)

// NodeModule returns the path of a file of an npm package, under the node_modules folder that OPDEV_NODE_MODULES names.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("OPDEV_NODE_MODULES")
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); dir == "" || err != nil {
		Missing(t, name+" under OPDEV_NODE_MODULES")
	}
	return path
}
