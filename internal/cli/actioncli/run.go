package actioncli

import (
	"context"
	"path/filepath"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/result"
)

type runFlags struct {
	base, device, python, out, shard, repair, chip string
	operators, cases                               []string
	seed                                           int64
	seeded                                         bool
	allowUnsupported, publish, writeReports        bool
	verbose, allCases                              bool
	retryPause                                     time.Duration
	open                                           devices
}

func runCommand(app *cli.App, open devices) *cobra.Command {
	f := runFlags{open: open}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Check, build, test and profile operators, then gate",
		Long: "run does the whole job on the work tree. With a base it takes the operators that the change touches; without one, all.\n" +
			"It exits 0 on a pass, 1 on a failure, 2 on bad usage or configuration, and 3 when it could not check.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(f.cases) > 0 && len(f.operators) != 1 {
				return cli.Usagef("--case needs one --op")
			}
			f.seeded, f.out = cmd.Flags().Changed("seed"), app.Abs(f.out)
			ctx, stop := cli.Interruptible(cmd.Context())
			defer stop()
			return f.run(ctx, app)
		},
	}
	f.declareForBuild(cmd)
	flags := cmd.Flags()
	cli.Choice(cmd, &f.device, "device", "where the operators run; it never falls back", result.NPU, result.CPU)
	flags.StringVar(&f.shard, "shard", "", "run only the shard with this `ID` of opdev-action plan")
	flags.StringArrayVar(&f.cases, "case", nil, "run only the precision case with this `ID`; may be repeated")
	flags.BoolVar(&f.allCases, "all-cases", false, "run every row of the case data, not only what fits precision.time_budget")
	flags.Int64Var(&f.seed, "seed", 0, "the seed of the inputs (default: from the head commit); a gate accepts no other")
	flags.BoolVar(&f.allowUnsupported, "allow-unsupported", false, "let through what the CPU device cannot run")
	flags.BoolVar(&f.publish, "publish", true, "in a CI job, post the comment and the status")
	flags.BoolVar(&f.writeReports, "write-reports", false, "write the workflow's report files into each operator's folder")
	verboseFlag(cmd, &f.verbose)
	cmd.MarkFlagsMutuallyExclusive("shard", "op")
	cmd.MarkFlagsMutuallyExclusive("case", "write-reports")
	return cmd
}

// declareForBuild adds the flags that run shares with build.
func (f *runFlags) declareForBuild(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "compare with the merge base of `REV` and HEAD (default: the CI job's base)")
	flags.StringArrayVar(&f.operators, "op", nil, "take only the operator with this `NAME` or path; may be repeated")
	flags.StringVar(&f.python, "python", "", "the interpreter that has PyTorch (default: $OPDEV_PYTHON, else the environment's)")
	flags.StringVar(&f.out, "out", "opdev-out", "the folder for result.json, report.md and the logs")
	flags.StringVar(&f.repair, "repair", "", "on a failure, give the diagnosis to this shell `COMMAND` and try again, at most 3 times")
	flags.DurationVar(&f.retryPause, "retry-pause", 20*time.Second, "the wait before another attempt when the runner is at fault")
}

func (f *runFlags) run(ctx context.Context, app *cli.App) error {
	release, err := claimOutput(f.out)
	if err != nil {
		return err
	}
	defer release()
	var pinnedBase string
	f.shard, pinnedBase = ci.Unpin(f.shard)
	for repairs := 0; ; repairs++ {
		s, err := openChange(ctx, app, baseHints{f.base, []string{pinnedBase}}, f.operators...)
		if err != nil {
			return err
		}
		defer s.close()
		res, err := f.attempt(ctx, app, s)
		if err != nil {
			return err
		}
		if f.repair == "" || res.Verdict != result.VerdictFail || repairs == maxRepairs || !repair(ctx, app, f.repair, s.repo.Dir, res) {
			if repairs > 0 {
				res.Partial = true
				s.notify(res, outcome.Notice{Message: message.New("--repair has edited the work tree, so this result is not that of the commit")})
			}
			return f.finish(ctx, app, s, res)
		}
	}
}

func (f *runFlags) attempt(ctx context.Context, app *cli.App, s *session) (*result.Result, error) {
	// A shard takes its event's word, since the gate judges its waivers again.
	if f.shard == "" && (s.plan.PerformanceWaived || s.job.IsRerun()) {
		s.job.Refresh(ctx, s.plan, f.device == result.NPU)
	}
	if s.job.Stale != nil {
		return nil, s.job.Stale
	}
	watch, err := s.workTree(f.out).Watch()
	if err != nil {
		return nil, err
	}
	s.watch = watch
	work, remove, err := proc.TempDir("opdev-")
	if err != nil {
		return nil, err
	}
	defer remove()

	job := pipeline.Job{
		Terms:  gate.Terms{Plan: s.plan, Now: app.Now(), AllowUnsupported: f.allowUnsupported},
		Change: s.change, Dir: s.repo.Dir, Watch: watch, Cases: f.cases, AllCases: f.allCases, RetryPause: f.retryPause,
		Device: f.device, Open: f.open[f.device], Gating: s.job.InCI() && f.publish,
		Options:    device.Options{Python: f.python, Chip: f.chip, Env: app.Env, OutDir: f.out, WorkDir: work, Progress: app.Say},
		ExportBase: s.exportBase,
	}
	if f.shard != "" {
		shard, ok := s.plan.Shard(f.shard)
		if !ok || shard.Device != f.device {
			return nil, cli.Usagef("the plan has no %s shard %q; opdev-action plan lists them, and needs the same base", f.device, f.shard)
		}
		job.Shard, job.Options.Chip = &shard, shard.Chip
	}
	if f.seeded {
		s.plan.Seed = f.seed
	}
	s.said = pipeline.Run(ctx, job)
	res := s.said.Worded()
	res.Environment.Opdev, res.Partial = cli.Version(), res.Partial || f.seeded
	res.Tree, res.Attempt = watch.Tree(), s.job.ResultAttempt()
	if f.publish && f.shard == "" {
		s.notify(res, outcome.Notice{Message: s.job.WithholdStatuses(res)})
	}
	return res, nil
}

func (f *runFlags) finish(ctx context.Context, app *cli.App, s *session, res *result.Result) error {
	var err error
	if f.writeReports {
		err = writeReports(ctx, app, s, res)
		res.Tree = s.watch.Tree()
	}
	if err := s.deliver(app, res, f.out, f.verbose, err); err != nil {
		return err
	}
	app.Say("The result is in %s.", f.out)
	s.job.Summarise(res, filepath.Join(f.out, resultFile), filepath.Join(f.out, reportFile))
	// A status speaks for the whole commit, which a run of chosen operators or cases does not.
	if f.publish && !res.Partial && len(f.operators) == 0 && ctx.Err() == nil {
		s.job.Post(ctx, s.plan, res)
	}
	return exitBy(res.Verdict)
}

// exitBy turns a verdict into the program's end.
func exitBy(verdict result.Verdict) error {
	switch verdict {
	case result.VerdictPass:
		return nil
	case result.VerdictFail:
		return cli.Exit(cli.ExitFail)
	}
	return cli.Exit(cli.ExitCouldNotCheck)
}
