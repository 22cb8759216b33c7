package doctests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/cli/actioncli"
	"github.com/ascend-opdev/opdev/internal/cli/hookcli"
)

var (
	// invocation is a program and its words, as far as a comment, another command, or the end of a quotation.
	invocation = regexp.MustCompile(`(?:^|[\s/('"])(opdev-hook|opdev-action)((?: {1,2}(?:"[^"]*"|[^\s#&|;<>)'"][^\s;)'"]*))*)`)
	// placeholder is a value that the reader replaces.
	placeholder = regexp.MustCompile(`^[A-Z]+\b|[$<…]|\.\.\.`)
	word        = regexp.MustCompile(`"[^"]*"|\S+`)
)

func programs() map[string]*cobra.Command {
	all := map[string]*cobra.Command{}
	for _, root := range []*cobra.Command{hookcli.Command(&cli.App{}), actioncli.Command(&cli.App{})} {
		root.Version = "any"
		root.InitDefaultVersionFlag()
		root.InitDefaultHelpCmd()
		root.InitDefaultCompletionCmd()
		all[root.Name()] = root
	}
	return all
}

func subcommand(cmd *cobra.Command, name string) *cobra.Command {
	for _, sub := range cmd.Commands() {
		if sub.Name() == name {
			return sub
		}
	}
	return nil
}

// fault says which subcommand, flag or value of a command line the program does not have. "a|b" stands for either.
func fault(cmd *cobra.Command, line string) error {
	words := word.FindAllString(strings.NewReplacer("[", "", "]", "").Replace(line), -1)
	for ; len(words) > 0 && cmd.HasSubCommands() && words[0][0] != '-' && !placeholder.MatchString(words[0]); words = words[1:] {
		parent := cmd
		for name := range strings.SplitSeq(words[0], "|") {
			if cmd = subcommand(parent, name); cmd == nil {
				return fmt.Errorf("%s has no command %q", parent.CommandPath(), name)
			}
		}
	}
	cmd.InitDefaultHelpFlag()
	for i, given := range words {
		name, value, hasValue := strings.Cut(strings.TrimSuffix(strings.TrimLeft(given, "-"), "..."), "=")
		if given[0] != '-' || name == "" {
			continue
		}
		flag := cmd.Flags().Lookup(name)
		if len(given) == 2 {
			flag = cmd.Flags().ShorthandLookup(name)
		}
		if flag == nil {
			return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), given)
		}
		if !hasValue && flag.NoOptDefVal == "" && i+1 < len(words) {
			value = words[i+1]
		}
		for choice := range strings.SplitSeq(value, "|") {
			if choice == "" || placeholder.MatchString(value) {
				break
			}
			if err := flag.Value.Set(choice); err != nil {
				return fmt.Errorf("%s %s: %w", given, choice, err)
			}
		}
	}
	return nil
}

func TestEveryCommandLineIsOneOfThePrograms(t *testing.T) {
	count := 0
	for name, p := range manual(t) {
		for _, line := range append(p.lines, p.spans...) {
			for _, match := range invocation.FindAllStringSubmatch(line, -1) {
				if strings.HasPrefix(match[2], " opdev-") { // a list of the two files
					continue
				}
				count++
				if err := fault(programs()[match[1]], match[2]); err != nil {
					t.Errorf("%s: %s: %v", name, line, err)
				}
			}
		}
		// Prose leaves the program out, as in "check --all".
		for _, span := range p.spans {
			first, rest, _ := strings.Cut(span, " ")
			if first != "gen" && !strings.Contains(" "+rest, " --") {
				continue
			}
			for _, root := range programs() {
				if err := fault(root, span); subcommand(root, first) != nil && err != nil {
					t.Errorf("%s: %s: %v", name, span, err)
				}
			}
		}
	}
	if count < 50 {
		t.Errorf("only %d command lines were found", count)
	}
}

func TestAWrongCommandLineIsNoticed(t *testing.T) {
	for line, isWrong := range map[string]bool{
		"x && opdev-hook gen cases|code OP [--force] # --note": false,
		`opdev-hook gen design f -d "a --b" > prompt.md`:       false,
		"opdev-action run --device npu|cpu --publish=false":    false,
		"opdev-hook gen case OP":                               true,
		"opdev-hook status --all":                              true,
		"bin/opdev-action run --device gpu":                    true,
	} {
		match := invocation.FindStringSubmatch(line)
		if err := fault(programs()[match[1]], match[2]); (err != nil) != isWrong {
			t.Errorf("%s: %v", line, err)
		}
	}
}
