package testrig

import (
	"os"
	"os/exec"
	"testing"
)

// WithoutNetwork returns a command that runs in a network namespace of its own, for a program that would reach out when it starts.
func WithoutNetwork(t testing.TB, command ...string) *exec.Cmd {
	unshare, options := Tool(t, "unshare"), []string{"--net"}
	if os.Geteuid() != 0 {
		options = append(options, "--map-root-user")
	}
	if exec.Command(unshare, append(options, "true")...).Run() != nil {
		Missing(t, "the right to make a network namespace")
	}
	return exec.CommandContext(t.Context(), unshare, append(options, command...)...)
}
