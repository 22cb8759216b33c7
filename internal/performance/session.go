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

	"github.com/ascend-opdev/opdev/internal/cann"
	"github.com/ascend-opdev/opdev/internal/capture"
	"github.com/ascend-opdev/opdev/internal/diagnose"
	"github.com/ascend-opdev/opdev/internal/environ"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/worker"
	"github.com/ascend-opdev/opdev/result"
)

// side is one of the things that are timed on a case.
type side int

const (
	operator side = iota
	baseline
	// previous is the operator at the base revision.
	previous
	sideCount
)

// block is the calls of one side on one case.
type block struct {
	*timedCase
	side side
}

func (b block) String() string {
	return [sideCount]string{"", "the baseline of ", "the base revision on "}[b.side] + b.ID
}

// noBaseline is what a case lacks whose document says that there is no native operator.
const noBaseline = "NPU_BASELINE is None"

// measure times the sides on every case: in one session if its launches can be told apart, else in one session each.
func (r *run) measure(ctx context.Context, subject revision, sides []side) error {
	var blocks []block
	for _, c := range r.cases {
		for _, s := range sides {
			blocks = append(blocks, block{c, s})
		}
	}
	if !r.separate {
		err := r.measureTogether(ctx, subject, blocks)
		doubt, unsure := errors.AsType[uncertain](err)
		if !unsure {
			return err
		}
		r.separate = true
		r.warn("each case had a session of its own, since in a shared one %s", doubt)
	}
	for _, b := range blocks {
		err := r.measureTogether(ctx, subject, []block{b})
		if doubt, unsure := errors.AsType[uncertain](err); unsure && b.side == operator {
			return halt(result.Error, "look at the capture in the output folder's captures/; `opdev-action doctor` tries the profiler on a native operator",
				"the launches of %s cannot be assigned to its calls: %s", b, doubt)
		} else if unsure {
			b.lacks[b.side] = doubt.Error()
		} else if err != nil {
			return err
		}
	}
	return nil
}

// measureTogether runs the blocks in one session. One that is optional and kills the process is left out of another try.
func (r *run) measureTogether(ctx context.Context, subject revision, blocks []block) error {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return b.lacks[b.side] != "" })
	if len(blocks) == 0 {
		return nil
	}
	s, err := r.runSession(ctx, subject, blocks)
	if err != nil {
		return err
	}
	if !s.record.Complete || len(s.record.Blocks) != len(blocks) || s.Err != nil && !s.launchedNothing() {
		failure := r.unfinished(s, subject, blocks)
		if n := len(s.record.Blocks); !s.record.Complete && n > 0 && n <= len(blocks) && blocks[n-1].side != operator && failure.Status == result.Fail {
			blocks[n-1].lacks[blocks[n-1].side] = failure.Diagnosis.Message
			return r.measureTogether(ctx, subject, blocks)
		}
		return failure
	}
	for i, b := range blocks {
		if b.lacks[b.side] = s.record.Blocks[i].Skipped; s.record.Blocks[i].Absent {
			for _, c := range r.cases {
				c.lacks[baseline] = noBaseline
			}
		}
	}
	if r.separate && blocks[0].lacks[blocks[0].side] != "" {
		return nil
	}
	calls, err := r.readCalls(s)
	if err != nil {
		return err
	}
	for i, b := range blocks {
		if b.lacks[b.side] == "" {
			b.sessions[b.side], b.outputs = append(b.sessions[b.side], calls[i]), append(b.outputs, s.record.Blocks[i].Outputs...)
		}
	}
	return nil
}

// session is one run of the profiler.
type session struct {
	diagnose.Ending
	dir string
	// began is false if the profiled process never ran.
	began  bool
	record worker.TimingRecord
}

// launchedNothing reports whether msprof failed only because it had nothing to record.
func (s session) launchedNothing() bool {
	return !errors.Is(s.Err, proc.ErrTimeout) && strings.Contains(s.Output, "Failed to find profiling data")
}

func (r *run) runSession(ctx context.Context, subject revision, blocks []block) (session, error) {
	r.Sessions++
	r.Options.Progress("%s: %s, session %d", r.op.Name, r.Profiler, r.Sessions)
	stem := filepath.Join(r.dir, fmt.Sprintf("session-%d", r.Sessions))
	plan := worker.TimingPlan{
		Spec: subject.spec, DeviceID: r.Device.ID, Calls: r.Warmup + r.Active,
		CallSeconds: r.settings.Precision.CaseTimeout.Seconds(), Record: stem + "-record.json",
	}
	for _, b := range blocks {
		plan.Blocks = append(plan.Blocks, worker.TimingBlock{Baseline: b.side == baseline, Optional: b.side != operator, Inputs: b.inputs, DType: b.DType, Keep: b.side == operator})
	}
	if !r.separate {
		plan.MarkerSize = markerSize
	}
	// CANN does not support its device variable together with profiling, so the process picks the device itself.
	runtime := subject.runtime
	runtime.Env = environ.Without(runtime.Env, cann.VisibleDevices, "ASCEND_LAUNCH_BLOCKING", "PROFILING_MODE")
	command, err := worker.Command(r.dir, runtime, "timing", stem+"-plan.json")
	if err != nil {
		return session{}, err
	}
	// torch_npu.profiler needs it too, for the export.
	msprof, err := proc.LookPath("msprof", runtime.Env)
	if err != nil {
		return session{}, errors.New("msprof is not on PATH after CANN's set_env.sh; install the full toolkit")
	}
	if r.Profiler == Msprof {
		command.Args = append([]string{msprof, "--output=" + stem, "--task-time=l1", "--ai-core=on", "--aic-metrics=PipeUtilization"}, command.Args...)
	} else {
		plan.TraceDir = stem
	}
	// The exporter refuses folders that others can write.
	command.Args, command.Limit = append([]string{"sh", "-c", `umask 022 && exec "$@"`, "sh"}, command.Args...), r.settings.Performance.Timeout
	text, err := json.Marshal(plan)
	if err = cmp.Or(err, os.WriteFile(stem+"-plan.json", text, 0o600), os.Mkdir(stem, 0o750)); err != nil {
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
	what := "loading the operator failed"
	if n := len(s.record.Blocks); n > 0 && n <= len(blocks) {
		what = fmt.Sprintf("%s failed under the profiler", blocks[n-1])
	} else if blocks[0].side == previous {
		what = "loading the base revision's operator failed"
	}
	d := s.Diagnosis()
	switch {
	case errors.Is(s.Err, proc.ErrTimeout):
		return stop{s.Stage(r.Profiler + " did not finish")}
	case !s.began || s.record.Complete:
		what, d.Fault = r.Profiler+" failed", result.FaultRunner
	case s.record.Problem != nil:
		log := d.Log
		d = r.explain(s.record.Problem, subject)
		d.Log = log
	case strings.Contains(s.Output, "Timeout (") && d.Fault != result.FaultRunner:
		d.Message, d.Fault = fmt.Sprintf("a call did not finish in %s", r.settings.Precision.CaseTimeout), result.FaultChange
		d.Cause, d.Remedy = "the operator hangs", "look for a loop that never ends, or a queue or flag that is waited for and never set"
	case d.Fault == result.FaultUnknown:
		d.Message = "the process ended before its last call: " + d.Message
	}
	stage := diagnose.Stage(what, d)
	if blocks[0].side == previous && len(s.record.Blocks) == 0 {
		stage.Status = result.Error
	}
	return stop{stage}
}

func (r *run) explain(problem *worker.Problem, subject revision) *result.Diagnosis {
	d := diagnose.Log(problem.Traceback+problem.Message, subject.runtime.Dir)
	if problem.Remedy != "" {
		d.Message, d.Cause, d.Remedy, d.Fault = problem.Message, "", problem.Remedy, result.FaultChange
	}
	return d
}

// readCalls returns the calls of each block of a finished session, and keeps its capture for the user.
func (r *run) readCalls(s session) ([][]call, error) {
	launches, files, err := capture.Launches(s.dir)
	if err != nil && !s.launchedNothing() {
		d := s.Diagnosis()
		d.Excerpt, d.Message, d.Fault = d.Message, strings.ReplaceAll(err.Error(), s.dir, "the capture"), result.FaultRunner
		d.Cause, d.Remedy = "the profiler does not report it when its export fails", diagnose.RunDoctor
		return nil, stop{diagnose.Stage(r.Profiler+" left no readable capture", d)}
	}
	kept := filepath.Join(r.Options.OutDir, "captures", strings.TrimSuffix(filepath.Base(s.Log), ".log"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err = cmp.Or(err, os.MkdirAll(kept, 0o755), os.WriteFile(filepath.Join(kept, filepath.Base(file)), data, 0o644)); err != nil {
			return nil, err
		}
	}
	if r.separate {
		calls, err := byRepetition(launches, r.Warmup+r.Active)
		return [][]call{calls}, err
	}
	return byMarkers(launches, s.record.Blocks, r.Warmup+r.Active, r.own)
}
