package actioncli

import (
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/reportfiles"
	"github.com/ascend-opdev/opdev/result"
)

// writeReports puts the workflow's report files into the folder of each operator whose cases ran.
func writeReports(app *cli.App, s *session, res *result.Result) error {
	for i, outcome := range res.Operators {
		for _, planned := range s.plan.Operators {
			if planned.Path != outcome.Path || len(outcome.Precision.Cases) == 0 {
				continue
			}
			written, err := reportfiles.Write(s.repo.Dir, planned.Head, res, &res.Operators[i])
			for _, path := range written {
				app.Say("wrote %s", path)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
