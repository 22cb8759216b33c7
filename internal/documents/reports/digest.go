// Package reports reads precision and performance reports, and the lists of performance cases.
package reports

// DigestKey is the top-level key that carries the operator's digest in a JSON report.
const DigestKey = "digest"

const digestMark = "opdev digest:"

// DigestLine returns the line, without its line break, that carries the operator's digest in a Markdown report.
func DigestLine(digest string) string { return "<!-- " + digestMark + " " + digest + " -->" }
