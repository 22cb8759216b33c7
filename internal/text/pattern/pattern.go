// Package pattern compiles a regular expression when it is first used, so that the hook starts fast.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
