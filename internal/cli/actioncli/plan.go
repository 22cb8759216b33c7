package actioncli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/result"
)

func planCommand(app *cli.App) *cobra.Command {
	var base, format string
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "List the operators that a change touches, and the CI matrix",
		Long: "plan lists the operators that a change touches or affects, and the jobs over which the policy spreads them.\n" +
			"--format github prints a matrix and sets the step outputs matrix, npu, cpu and base; --format gitlab prints a child pipeline.\n" +
			"It exits 0 whatever the checks find: run and report judge that.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := openChange(cmd.Context(), app, baseHints{flag: base})
			if err != nil {
				return err
			}
			defer s.close()
			if s.job.Stale != nil {
				return s.job.Stale
			}
			switch format {
			case "text":
				return writePlan(app.Stdout, s.plan, app.Language)
			case "json":
				return writePlanJSON(app.Stdout, s.plan)
			}
			if err := writePlan(app.Stderr, s.plan, app.Language); err != nil {
				return err
			}
			if format == "github" {
				return writeMatrix(app, s.gitHubWork(cmd.Context(), app))
			}
			pipeline, err := ci.WorkOf(s.plan).Pipeline(app.Getenv)
			if err != nil {
				return cli.Usagef("%w", err)
			}
			_, err = app.Stdout.Write(pipeline)
			return err
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "compare with the merge base of `REV` and HEAD (default: the CI job's base; without one, every operator)")
	cli.Choice(cmd, &format, "format", "the form of the plan", "text", "json", "github", "gitlab")
	return cmd
}

// gitHubWork returns the jobs of the matrix: none where an earlier verdict stands.
func (s *session) gitHubWork(ctx context.Context, app *cli.App) ci.Work {
	if !s.job.IsRerun() { // whoever asks for a re-run wants the jobs to run
		if verdict, run := s.job.StandingVerdict(ctx); verdict != "" {
			app.Say("Only the title or the description was edited, so no job runs, and the verdict of %s stands.", quotedIfOdd(run))
			return ci.Work{}
		}
	}
	return s.job.PinnedWork(s.plan)
}

func writeMatrix(app *cli.App, work ci.Work) error {
	matrix, err := work.Matrix()
	if err != nil {
		return cli.Usagef("%w", err)
	}
	fmt.Fprintln(app.Stdout, matrix)
	return ci.Step{Getenv: app.Getenv}.SetOutputs(map[string]string{
		"matrix": matrix, "npu": strconv.FormatBool(len(work.NPU) > 0), "cpu": strconv.FormatBool(work.CPU), "base": work.Base,
	})
}

func writePlan(w io.Writer, p *plan.Plan, l message.Language) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	say := func(format string, args ...any) { fmt.Fprintln(out, message.New(format, args...).In(l)) }
	if p.Base == "" {
		say("There is no base, so every operator is taken.")
	} else {
		say("Against the base %.10s:", p.Base)
	}
	if len(p.Operators) == 0 {
		say("  no operator")
	}
	for _, op := range p.Operators {
		say("  %s\t%s\t%s", quotedIfOdd(op.Name), quotedIfOdd(op.Path), whyTaken(op))
	}
	for _, group := range p.Untested {
		for _, path := range group.Paths {
			say("  -\t%s\tbelongs to no operator, so it is not tested", quotedIfOdd(path))
		}
	}
	if len(p.Shards) > 0 {
		say("Shards that the gate is owed:")
	}
	for _, shard := range p.Shards {
		line := message.New("  %s\t%d of %d operators", shard.ID, len(shard.Operators), len(p.Operators))
		if len(shard.Labels) > 0 {
			line = message.New("%s\ton %s", line, quotedIfOdd(strings.Join(shard.Labels, ", ")))
		}
		say("%s", line)
	}
	if p.Draft {
		say("This is a draft: it takes no NPU, and does not pass the gate.")
	} else if len(ci.WorkOf(p).NPU) == 0 {
		say("It takes no NPU.")
	}
	return out.Flush()
}

func whyTaken(op plan.Operator) message.Message {
	about := message.Fixed(string(op.Change))
	if op.Via != "" {
		about = message.New("%s by %s", about, quotedIfOdd(op.Via))
	}
	if op.Legacy {
		about = message.New("%s, legacy", about)
	}
	if op.Checks.Status != result.Pass {
		about = message.New("%s, stopped by the checks", about)
	}
	return about
}

// quotedIfOdd keeps a name from acting on a terminal, or from being taken for a runner's command.
func quotedIfOdd(name string) string {
	quoted := strconv.Quote(name)
	if quoted[1:len(quoted)-1] == name && !strings.Contains(name, "::") && !strings.Contains(name, "##[") {
		return name
	}
	return strings.ReplaceAll(quoted, "##[", `#\x23[`)
}

func writePlanJSON(w io.Writer, p *plan.Plan) error {
	type operator struct {
		Name     string        `json:"name"`
		Path     string        `json:"path"`
		Workflow string        `json:"workflow"`
		Change   result.Change `json:"change"`
		Via      string        `json:"via,omitempty"`
		Legacy   bool          `json:"legacy"`
		Checks   result.Status `json:"checks"`
	}
	document := struct {
		Version   int          `json:"version"`
		Head      string       `json:"head"`
		Base      string       `json:"base"`
		Draft     bool         `json:"draft"`
		NPU       bool         `json:"npu"`
		Operators []operator   `json:"operators"`
		Untested  []string     `json:"untested"`
		Shards    []plan.Shard `json:"shards"`
	}{1, p.Head, p.Base, p.Draft, len(ci.WorkOf(p).NPU) > 0, []operator{}, []string{}, append([]plan.Shard{}, p.Shards...)}
	for _, op := range p.Operators {
		document.Operators = append(document.Operators, operator{op.Name, op.Path, op.Workflow, op.Change, op.Via, op.Legacy, op.Checks.Status})
	}
	for _, group := range p.Untested {
		document.Untested = append(document.Untested, group.Paths...)
	}
	return textfile.WriteJSON(w, document)
}
