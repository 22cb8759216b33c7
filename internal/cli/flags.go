package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Choice adds a flag that takes one of the values, the first by default, and completes them in the shell.
func Choice(cmd *cobra.Command, target *string, name, usage string, values ...string) {
	*target = values[0]
	cmd.Flags().Var(choice{target, values}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

type choice struct {
	target *string
	values []string
}

func (c choice) String() string { return *c.target }
func (c choice) Type() string   { return strings.Join(c.values, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.values, value) {
		return message.Errorf("use %s", strings.Join(c.values, ", "))
	}
	*c.target = value
	return nil
}

// BaseOf returns the merge base of HEAD and the value of --base.
func BaseOf(repo *git.Repo, rev string) (string, error) {
	base, err := repo.BaseOf(rev)
	if errors.Is(err, git.ErrUnknownRevision) {
		return "", Usagef("--base: %w; fetch it first", err)
	}
	return base, err
}
