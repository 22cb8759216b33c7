// Package environ reads and edits environments in the form of os.Environ. No function changes its argument.
package environ

import (
	"path/filepath"
	"slices"
	"strings"
)

// Get returns the last value of a variable, which is the one that a child process sees.
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Without removes variables.
func Without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// Set gives a variable a value.
func Set(env []string, name, value string) []string {
	return append(Without(env, name), name+"="+value)
}

// Prepend puts folders in front of a search path.
func Prepend(env []string, name string, dirs ...string) []string {
	dirs = slices.Concat(dirs, filepath.SplitList(Get(env, name)))
	return Set(env, name, strings.Join(dirs, string(filepath.ListSeparator)))
}
