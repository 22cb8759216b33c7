package emulation

import "strings"

// Unsupported reads the output of a failed compilation of a kernel. It returns the name of a vendor
// API or header that the kernel uses and the emulator lacks, or false when the errors are the author's.
func Unsupported(compilerOutput string) (api string, ok bool) {
	for line := range strings.Lines(compilerOutput) {
		if _, name, found := strings.Cut(line, "not emulated: "); found {
			return strings.TrimSpace(name), true
		}
	}
	return "", false
}
