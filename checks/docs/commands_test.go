package docs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/cli/actioncli"
	"github.com/ascend-opdev/opdev/internal/cli/hookcli"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestDeadReferenceKnowsThePrograms(t *testing.T) {
	for _, program := range []*cobra.Command{hookcli.Command(&cli.App{}), actioncli.Command(&cli.App{})} {
		program.InitDefaultHelpCmd()
		program.InitDefaultCompletionCmd()
		var commands []string
		for _, command := range program.Commands() {
			if !command.Hidden {
				commands = append(commands, command.Name())
			}
		}
		files := ruletest.Archive(t, "-- csrc/ops/clip/design.md --\nRun `"+program.Name()+" nothing`.\n")
		findings := ruletest.Findings(t, docs.Rules(), files)
		i := slices.IndexFunc(findings, func(f checks.Finding) bool { return f.Rule == "docs/dead-reference" })
		if i < 0 {
			t.Fatalf("%s: an unknown command is not reported", program.Name())
		}
		listed := strings.Split(strings.TrimPrefix(findings[i].Help, "the steps are "), ", ")
		if slices.Sort(listed); !slices.Equal(listed, slices.Sorted(slices.Values(commands))) {
			t.Errorf("%s has the commands %v, and unknownStep lists %v", program.Name(), commands, listed)
		}
	}
}
