package performance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/ascend-opdev/opdev/internal/device/cann"
	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// session is one run of the profiler.
type session struct {
	diagnose.Ending
	dir string
	// began is false if the profiled process never ran.
	began  bool
	record worker.TimingRecord
}

// succeeded reports whether the process got through all its blocks, and the profiler did not say that it failed.
func (s session) succeeded(blocks int) bool {
	return s.record.Complete && len(s.record.Blocks) == blocks && (s.Err == nil || s.launchedNothing())
}

// lastBegun returns the block that the process was at when it ended.
func (s session) lastBegun(blocks []block) (block, bool) {
	if n := len(s.record.Blocks); n > 0 && n <= len(blocks) {
		return blocks[n-1], true
	}
	return block{}, false
}

// launchedNothing reports whether msprof failed only because it had nothing to record.
func (s session) launchedNothing() bool {
	_, exited := errors.AsType[*proc.ExitError](s.Err)
	return (s.Err == nil || exited) && strings.Contains(s.Output, "Failed to find profiling data")
}

// runSession runs the blocks under the profiler or, given options for that, calls each once under msprof op.
func (r *run) runSession(ctx context.Context, subject revision, blocks []block, forMsprofOp ...string) (session, error) {
	r.Sessions++
	r.Options.Progress("%s: %s, session %d", r.op.Name, r.Profiler, r.Sessions)
	stem := filepath.Join(r.dir, fmt.Sprintf("session-%d", r.Sessions))
	plan := worker.TimingPlan{
		Spec: subject.spec, Banner: banner, Calls: r.calls(),
		CallSeconds: r.settings.Precision.CaseTimeout.Seconds(), Record: stem + "-record.json",
	}
	for _, b := range blocks {
		plan.Blocks = append(plan.Blocks, worker.TimingBlock{Baseline: b.side == baseline, Optional: b.side != operator, Inputs: b.inputs, DType: b.DType, Keep: b.side == operator})
	}
	if !r.unmarked {
		plan.MarkerSize = markerSize
	}
	// The device is number 0 to the process, as in the other stages. The profiler translates that to the host's number.
	runtime := subject.runtime
	runtime.Env = environ.Without(cann.Confine(runtime.Env, []cann.Device{r.Device}), "ASCEND_LAUNCH_BLOCKING", "PROFILING_MODE")
	command, err := worker.Command(r.dir, runtime, "timing", stem+"-plan.json")
	if err != nil {
		return session{}, err
	}
	// torch_npu.profiler needs it too, for the export.
	msprof, err := proc.LookPath("msprof", runtime.Env)
	if err != nil {
		return session{}, message.Errorf("msprof is not on PATH after CANN's set_env.sh; install the full toolkit")
	}
	switch {
	case len(forMsprofOp) > 0:
		plan.Calls, plan.MarkerSize = 1, 0
		command.Args = slices.Concat([]string{msprof, "op", "--output=" + stem, "--aic-metrics=Default"}, forMsprofOp, command.Args)
	case r.Profiler == Msprof:
		command.Args = append([]string{msprof, "--output=" + stem, "--task-time=l1", "--ai-core=on", "--aic-metrics=PipeUtilization"}, command.Args...)
	default:
		plan.TraceDir = stem
	}
	// The exporter refuses folders that others can write.
	command.Args = append([]string{"sh", "-c", `umask 022 && exec "$@"`, "sh"}, command.Args...)
	command.Limit = r.settings.Performance.Timeout
	text, err := json.Marshal(plan)
	err = cmp.Or(err, os.WriteFile(stem+"-plan.json", text, 0o600), os.Mkdir(stem, 0o750))
	if err != nil {
		return session{}, err
	}
	s := session{dir: stem, Ending: diagnose.Step{Command: command, Name: "profile-" + r.op.Name, OutDir: r.Options.OutDir, Tree: runtime.Dir}.Run(ctx)}
	if text, err := os.ReadFile(plan.Record); err == nil {
		s.began = json.Unmarshal(text, &s.record) == nil
	}
	return s, context.Cause(ctx)
}

// unfinished explains a session whose process did not get to its end, or whose profiler failed.
func (r *run) unfinished(s session, subject revision, blocks []block) stop {
	what := message.New("loading the operator failed")
	if last, ok := s.lastBegun(blocks); ok {
		what = message.New("%s failed under the profiler", last.name())
	} else if blocks[0].side == previous {
		what = message.New("loading the base revision's operator failed")
	}
	d := s.Diagnosis()
	switch {
	case errors.Is(s.Err, proc.ErrTimeout):
		return stop{s.Stage(message.New("%s did not finish", r.Profiler))}
	case !s.began || s.record.Complete:
		what, d.Fault = message.New("%s failed", r.Profiler), result.FaultRunner
	case s.record.Problem != nil:
		log := d.Log
		d = explain(s, subject)
		d.Log = log
	case strings.Contains(s.Output, "Timeout (") && d.Fault != result.FaultRunner:
		d.Message, d.Fault = message.New("a call did not finish in %s", r.settings.Precision.CaseTimeout), result.FaultChange
		d.Cause, d.Remedy = message.New("the operator hangs"), message.New("look for a loop that never ends, or a queue or flag that is waited for and never set")
	case d.Fault == result.FaultUnknown:
		d.Message = message.New("the process ended before its last call: %s", d.Message)
	}
	stage := diagnose.Stage(what, d)
	if problem := s.record.Problem; problem != nil && problem.Status == result.Error || blocks[0].side == previous && len(s.record.Blocks) == 0 {
		stage.Status = result.Error
	}
	return stop{stage}
}

func explain(s session, subject revision) *outcome.Diagnosis {
	problem := s.record.Problem
	d := diagnose.Exception(problem.Traceback+problem.Error(), s.Output, subject.runtime.Dir)
	if !problem.Remedy.IsZero() {
		d.Message, d.Cause, d.Remedy, d.Fault = problem.Message, message.None, problem.Remedy, result.FaultChange
	}
	return d
}

// readCalls returns the calls of each block of a finished session, and keeps its capture for the user.
func (r *run) readCalls(s session) ([][]call, error) {
	launches, files, err := s.readCapture()
	if err != nil {
		d := &outcome.Diagnosis{
			Message: message.Verbatim(strings.ReplaceAll(err.Error(), s.dir, "the capture")), Fault: result.FaultRunner, Log: s.Log,
			Cause: message.New("the profiler does not report it when its export fails"), Remedy: diagnose.RunDoctor,
		}
		if said := s.Diagnosis(); said.Fault == result.FaultRunner {
			d.Cause, d.Remedy, d.Excerpt = said.Cause, said.Remedy, said.Excerpt
		}
		return nil, stop{diagnose.Stage(message.New("%s left no readable capture", r.Profiler), d)}
	}
	if err := keepCapture(files, filepath.Join(r.Options.OutDir, CapturesDir, strings.TrimSuffix(filepath.Base(s.Log), ".log"))); err != nil {
		return nil, err
	}
	if r.unmarked {
		calls, err := byRepetition(launches, r.calls())
		return [][]call{calls}, err
	}
	return byMarkers(launches, s.record.Blocks, r.calls(), r.own)
}

func (s session) readCapture() (launches []capture.Launch, files []string, err error) {
	if launches, files, err = capture.Launches(s.dir); err != nil && !s.launchedNothing() {
		return nil, nil, err
	}
	marked := slices.ContainsFunc(s.record.Blocks, func(b worker.BlockRecord) bool { return b.Markers > 0 })
	if marked && len(launches) == 0 {
		return nil, nil, message.Errorf("it has no kernel at all, not even those that mark the calls")
	}
	return launches, files, nil
}

func keepCapture(files []string, dir string) error {
	for _, file := range files {
		data, err := os.ReadFile(file)
		err = cmp.Or(err, os.MkdirAll(dir, 0o755))
		if err != nil {
			return err
		}
		if err := renameio.WriteFile(filepath.Join(dir, filepath.Base(file)), data, 0o644, renameio.WithTempDir(dir)); err != nil {
			return err
		}
	}
	return nil
}
