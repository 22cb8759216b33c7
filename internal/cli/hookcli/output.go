package hookcli

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
)

// output prints a report of check, and turns it into the exit code.
type output struct {
	format  string
	verbose bool
}

func (o output) print(app *cli.App, report *engine.Report) error {
	app.Configure(string(report.Language))
	count := map[checks.Severity]int{}
	for _, finding := range report.Findings {
		count[finding.Severity]++
	}
	findings := slices.DeleteFunc(inspect.Worded(report.Findings, app.LanguageFor(o.format)), func(f checks.Finding) bool { return f.Severity == checks.Note && !o.verbose })
	if err := o.render(app, findings); err != nil {
		return err
	}
	if o.verbose {
		for _, remark := range report.Unchecked {
			app.Say("not checked: %s [%s]", remark.Placed(), remark.Rule)
		}
	}
	for _, remark := range report.Unreadable {
		app.Say("opdev-hook: not checked: %s", remark.Placed())
	}
	for _, remark := range report.Problems {
		app.Say("opdev-hook: could not check %s", remark.Placed())
	}
	if o.format == "text" && len(findings) > 0 {
		app.Say("%s, %s. Run 'opdev-hook explain RULE' for a rule's reasons, and how to silence a finding that is wrong.",
			message.Count(count[checks.Error], "error"), message.Count(count[checks.Warning], "warning"))
	}
	switch {
	case count[checks.Error] > 0:
		return cli.Exit(cli.ExitFail)
	case len(report.Problems) > 0:
		return cli.Exit(cli.ExitCouldNotCheck)
	}
	return nil
}

func (o output) render(app *cli.App, findings []checks.Finding) error {
	switch o.format {
	case "json":
		return reporters.FindingsJSON(app.Stdout, findings)
	case "sarif":
		return reporters.SARIF(app.Stdout, findings, engine.Rules(), cli.Version())
	case "github":
		return reporters.Annotations(app.Stdout, findings)
	case "codequality":
		return reporters.CodeQuality(app.Stdout, findings)
	}
	return reporters.FindingsTextIn(app.Stdout, findings, app.Colour(app.Stdout), string(app.Language))
}
