// Package opaque lets checks.Rule carry its code without importing what the code needs. A program that only
// reads results or rule descriptions so links no parser, and builds without cgo.
package opaque

// Code is a value that only this module can make or open.
type Code struct{ value any }

// Wrap hides a value.
func Wrap(value any) Code { return Code{value} }

// Unwrap returns what Wrap hid, or nil.
func Unwrap(code Code) any { return code.value }
