package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// LogsDir is the folder of the logs, within the output folder.
const LogsDir = "logs"

// readLimit is how much is read of each end of a log.
const readLimit = 4 << 20

// Step is a child process whose output is kept as a log.
type Step struct {
	proc.Command
	// Name starts the log's file name.
	Name string
	// OutDir is the run's output folder, and Tree the top of the sources.
	OutDir, Tree string
	// Builds marks a build, which is given the SoC's name.
	Builds bool
}

// Ending is how a step ended.
type Ending struct {
	// Err is nil if the process exited with 0.
	Err error
	// Output is the log; of a very long one, both ends.
	Output string
	// Log is its path from the output folder.
	Log  string
	tree string
	// special are the signatures of its kind of step.
	special []signature
}

// Run runs the step. Each attempt has a log of its own.
func (s Step) Run(ctx context.Context) Ending {
	file, log, err := CreateLog(s.OutDir, s.Name)
	if err != nil {
		return Ending{Err: err}
	}
	defer file.Close()
	s.Stdout, s.Stderr = file, file
	ending := Ending{Err: proc.Run(ctx, s.Command), Log: log, tree: s.Tree}
	if s.Builds {
		ending.special = socRefusals()
	}
	ending.Output, err = readEnds(file)
	if err == nil {
		// A process cannot say in its log that the log's disk is full, but then this line does not fit either.
		_, err = fmt.Fprintf(file, "\nopdev: the process ended with %v\n", cmp.Or(ending.Err, message.Errorf("exit status 0")))
	}
	if err != nil && ctx.Err() == nil {
		ending.Err = err
	}
	return ending
}

// CreateLog creates a log that no other attempt or operator has, and returns it with its path from the output folder.
func CreateLog(outDir, name string) (file *os.File, log string, err error) {
	if err := os.MkdirAll(filepath.Join(outDir, LogsDir), 0o755); err != nil {
		return nil, "", err
	}
	stem := path.Join(LogsDir, strings.ReplaceAll(name, "/", "-"))
	log = stem + ".log"
	for attempt := 2; ; attempt++ {
		file, err := os.OpenFile(filepath.Join(outDir, log), os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return file, log, err
		}
		log = fmt.Sprintf("%s-%d.log", stem, attempt)
	}
}

func readEnds(file *os.File) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	tail := max(readLimit, info.Size()-readLimit)
	data, err := io.ReadAll(io.MultiReader(io.NewSectionReader(file, 0, readLimit), io.NewSectionReader(file, tail, readLimit)))
	return string(data), err
}

// Diagnosis explains a step that went wrong, whatever its exit code.
func (e Ending) Diagnosis() *outcome.Diagnosis {
	d := read(e.Output, e.tree).diagnose(e.special)
	d.Log = e.Log
	_, exited := errors.AsType[*proc.ExitError](e.Err)
	switch {
	case errors.Is(e.Err, proc.ErrTimeout):
		if d.Fault != runner {
			lines := splitLines(e.Output)
			*d = outcome.Diagnosis{
				Message: message.Of(e.Err), Fault: unknown, Log: e.Log, Excerpt: excerpt(lines[max(0, len(lines)-excerptLines):]),
				Cause: message.New("the process hangs or is very slow, and was ended"), Remedy: message.New("see where the log stops; if it only needs longer, raise its `timeout` in .opdev.yml"),
			}
		}
	case errors.Is(e.Err, context.Canceled):
		*d = outcome.Diagnosis{Message: message.New("interrupted"), Fault: unknown, Log: e.Log}
	case e.Err != nil && !exited:
		d = ofRunner(e.Err)
		d.Log = e.Log
	case exited && d.Cause.IsZero():
		d.Cause = message.New("the process ended with %s", e.Err)
	}
	return d
}

// Stage returns the stage of a step that went wrong. What did not run to its end is an error, not a failure.
func (e Ending) Stage(what message.Message) outcome.Stage {
	stage := Stage(what, e.Diagnosis())
	if errors.Is(e.Err, proc.ErrTimeout) || errors.Is(e.Err, context.Canceled) {
		stage.Status = result.Error
	}
	return stage
}

// Stage returns the stage that a diagnosis stands for: an error where the runner is at fault, else a failure.
func Stage(what message.Message, d *outcome.Diagnosis) outcome.Stage {
	stage := outcome.Stage{Status: result.Fail, Reason: message.New("%s: %s", what, d.Message), Diagnosis: d}
	if d.Fault == runner {
		stage.Status = result.Error
	}
	return stage
}

// Runner returns the stage of trouble with the machine itself.
func Runner(what message.Message, err error) outcome.Stage {
	return Stage(what, ofRunner(err))
}

func ofRunner(err error) *outcome.Diagnosis {
	d := &outcome.Diagnosis{Message: message.Of(err), Fault: runner, Remedy: RunDoctor}
	if known := Log(err.Error(), ""); known.Fault == runner {
		d.Cause, d.Remedy = known.Cause, known.Remedy
	}
	return d
}
