package actioncli

import (
	"errors"

	"github.com/ascend-opdev/opdev/internal/device/outcome"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

func verboseFlag(cmd *cobra.Command, verbose *bool) {
	cmd.Flags().BoolVarP(verbose, "verbose", "v", false, "print a line for every case, as report.md has")
}

// deliver prints a result for the person at the terminal, and writes it to the output folder. Earlier trouble in writing joins its error.
func (s *session) deliver(app *cli.App, res *result.Result, out string, verbose bool, earlier error) error {
	show := reporters.Brief
	if verbose {
		show = reporters.Text
	}
	if err := errors.Join(earlier, show(app.Stdout, s.inLanguage(res, app.Language), app.Colour(app.Stdout)), writeOutputs(out, delivery{res, s.source})); err != nil {
		return message.Errorf("the verdict is %s, but it could not be written: %w", message.Fixed(string(res.Verdict)), err)
	}
	return nil
}

// notify adds a notice to a result that is in words already, unless it says nothing.
func (s *session) notify(res *result.Result, notice outcome.Notice) {
	if !notice.Message.IsZero() {
		s.said.Notices = append(s.said.Notices, notice)
		res.Notices = append(res.Notices, message.Convert[result.Notice](notice, message.Language(res.Language)))
	}
}

func (s *session) inLanguage(res *result.Result, l message.Language) *result.Result {
	if string(l) == res.Language {
		return res
	}
	said := *s.said
	said.Language, said.Environment, said.Partial = string(l), res.Environment, res.Partial
	return said.Worded()
}

// source returns a file that git sees, and never one beside it such as .git/config.
func (s *session) source(path string) string {
	if !s.change.Head.Files.Has(path) {
		return ""
	}
	return s.change.Head.Content(path)
}
