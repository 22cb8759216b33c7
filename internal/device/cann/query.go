package cann

import (
	"bytes"
	"context"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// queryLimit is the time limit of a program that is only asked something.
const queryLimit = time.Minute

// fieldsOf reads lines that each give a name, a separator and a value.
func fieldsOf(text, separator string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(line, separator); ok {
			fields[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return fields
}

// source returns the environment that bash scripts leave behind, and what they printed.
// A script's status is that of its last test, so it says nothing.
func source(ctx context.Context, env []string, scripts ...string) (after []string, said string, err error) {
	const program = `scripts=("$@"); set --; for opdev_script in "${scripts[@]}"; do source "$opdev_script" >&2; done; command -p env -0`
	out, said, err := query(ctx, env, append([]string{"bash", "-c", program, "bash"}, scripts...)...)
	if err != nil {
		return nil, "", err
	}
	if out == "" {
		return nil, "", message.Errorf("a script ends the shell that sources it%s", said)
	}
	return environ.Without(strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), "_", "SHLVL", "PWD", "OLDPWD"), said, nil
}

// query runs a program for its output. The second result is its last words on stderr, ready to append to a message.
func query(ctx context.Context, env []string, args ...string) (out, said string, err error) {
	var stdout, stderr bytes.Buffer
	err = proc.Run(ctx, proc.Command{Args: args, Env: env, Limit: queryLimit, Stdout: &stdout, Stderr: &stderr})
	words := strings.TrimSpace(stderr.String())
	if err != nil && words == "" {
		words = strings.TrimSpace(stdout.String())
	}
	if words != "" {
		said = ": " + words[strings.LastIndexByte(words, '\n')+1:]
	}
	if err != nil {
		err = message.Errorf("%w%s", err, said)
	}
	return stdout.String(), said, err
}
