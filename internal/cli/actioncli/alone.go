package actioncli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/run/gate"
	"github.com/ascend-opdev/opdev/internal/run/pipeline"
	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// aloneFlags are those of the commands that work on one operator, and decide no verdict.
type aloneFlags struct {
	python, out string
	open        devices
}

func (f *aloneFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.python, "python", "", "the interpreter that has PyTorch (default: $OPDEV_PYTHON, else the environment's)")
	cmd.Flags().StringVar(&f.out, "out", "opdev-out", "the folder for the logs")
}

// alone calls do with a job on the CPU for one operator that has cases.
func (f *aloneFlags) alone(ctx context.Context, app *cli.App, name string, do func(*session, pipeline.Job) error) error {
	s, err := openChange(ctx, app, baseHints{}, name)
	if err != nil {
		return err
	}
	defer s.close()
	named, _ := s.change.Head.Find(name) // openChange has found it
	switch op := named[0]; {
	case len(named) > 1:
		return cli.Usagef("%d operators are named %s; give the path of one, such as %s", len(named), name, op.Path())
	case !op.HasRunnableCases():
		return message.Errorf("%s has no cases to start from; opdev-hook gen cases %s writes some", op.Name, op.Name)
	}
	release, err := lockOutput(app.Abs(f.out), markOutput) // an earlier run's result stays
	if err != nil {
		return err
	}
	defer release()
	work, remove, err := proc.TempDir("opdev-")
	if err != nil {
		return err
	}
	defer remove()
	return do(s, pipeline.Job{
		Terms: gate.Terms{Plan: s.plan}, Change: s.change, Dir: s.repo.Dir, Device: result.CPU, Open: f.open[result.CPU], ExportBase: s.exportBase,
		Options: device.Options{Python: f.python, Env: app.Env, OutDir: app.Abs(f.out), WorkDir: work, Progress: app.Say},
	})
}

// onlyOperator returns the one that the command names.
func (s *session) onlyOperator() *plan.Operator { return &s.plan.Operators[0] }

// exportWorkTree writes the head commit, with what has not been committed, into an empty folder.
func (s *session) exportWorkTree(dir string) error {
	delta, err := s.repo.Uncommitted(s.plan.Head)
	if err == nil {
		err = s.repo.Export(s.plan.Head, dir)
	}
	for _, name := range delta.Paths {
		if err == nil {
			err = mirror(filepath.Join(s.repo.Dir, name), filepath.Join(dir, name))
		}
	}
	return err
}

// mirror makes one file, or link, as another is. It removes it if that is absent.
func mirror(from, to string) error {
	if err := errors.Join(os.RemoveAll(to), os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
		return err
	}
	if link, err := os.Readlink(from); err == nil {
		return os.Symlink(link, to)
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}

func showDiagnosis(show func(id string, args ...any), d *outcome.Diagnosis) {
	if d != nil && d.Line > 0 {
		show("  Where: %s:%d", d.Path, d.Line)
	}
	if d != nil && !d.Remedy.IsZero() {
		show("  What to do: %s", d.Remedy)
	}
}
