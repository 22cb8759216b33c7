package actioncli

import (
	"context"
	"slices"

	"github.com/ascend-opdev/opdev/internal/lint/inspect"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/run/reportfiles"
	"github.com/ascend-opdev/opdev/result"
)

// writeReports puts the workflow's report files into the folder of each operator whose cases ran.
// A report that is not written becomes a notice of the result, and leaves its verdict alone.
func writeReports(ctx context.Context, app *cli.App, s *session, res *result.Result) error {
	if ctx.Err() != nil {
		app.Say("No report was written, since the run was interrupted.")
		return nil //nolint:nilerr // the result says so, and must still be written
	}
	for i, op := range res.Operators {
		for _, planned := range s.plan.Operators {
			if planned.Path != op.Path || len(op.Precision.Cases) == 0 {
				continue
			}
			done, err := reportfiles.Write(ctx, s.repo.Dir, planned.Head, res, &res.Operators[i])
			if err != nil {
				return err
			}
			for _, path := range done.Written {
				app.Say("wrote %s", path)
			}
			for _, notice := range done.Withheld {
				app.Say("%s: %s", notice.Path, notice.Message)
				s.notify(res, notice)
			}
			// What the checks said of the earlier reports is no longer so.
			isOutdated := func(severity checks.Severity, path string) bool {
				return severity != checks.Error && slices.Contains(done.Written, path)
			}
			res.Findings = slices.DeleteFunc(res.Findings, func(f checks.Finding) bool { return isOutdated(f.Severity, f.Path) })
			s.said.Findings = slices.DeleteFunc(s.said.Findings, func(f inspect.Finding) bool { return isOutdated(f.Severity, f.Path) })
		}
	}
	return nil
}
