// Package promises tests that what the first release offered is still there, and that what it wrote still opens.
//
// testdata was recorded from that release, and is never edited. This records it again, from a checkout in which make build has run:
//
//	go test ./internal/testing/promises -run TestRecord -release DIR
package promises
