// Package translations finds every message in the Go, Python and C++ sources, and tests that each has its Chinese.
package translations
