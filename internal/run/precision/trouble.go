package precision

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

const (
	derivedInputs = "the document has no MAKE_INPUTS, so every tensor argument was given the case's shape and dtype"
	addInputs     = "Add these lines to the test-case document in a python fence, and replace any ... in them."
	excerptLines  = 12
)

// explainer turns a worker's errors into stages.
type explainer struct {
	// tree is absolute, document is relative to it, and log to the output folder.
	tree, document, log string
}

// referenceTrouble explains an error of the reference process. That says nothing about the operator, so it is no failure.
func (e explainer) referenceTrouble(what message.Message, err error) outcome.Stage {
	stage := e.trouble(what, err)
	problem, raised := errors.AsType[*worker.Problem](err)
	if raised && problem.Status != "" {
		// The message is all there is to it; the log would only repeat it.
		stage.Reason, stage.Diagnosis.Log = stage.Diagnosis.Message, ""
		return stage
	}
	if death, died := errors.AsType[*worker.Death](err); died && death.Stopped {
		return stage
	}
	stage.Status = result.Error
	d := stage.Diagnosis
	if raised && strings.Contains(problem.Error(), "torch_npu") { // the runner owes the reference no such package
		d.Fault = result.FaultChange
	}
	if d.Fault != result.FaultRunner && !errors.Is(err, context.Canceled) {
		d.Path, d.Cause, d.Remedy = cmp.Or(d.Path, e.document), message.None, message.New("Correct the test-case document. Its inputs and reference run on the CPU, without the operator.")
		if raised && strings.HasPrefix(problem.Error(), "NameError") {
			d.Remedy = message.New("Define that name. Of a fence, opdev runs only imports, functions and assignments to UPPER_CASE names.")
		} else if !raised {
			d.Remedy = message.New("Correct the reference, or if it only needs longer, raise precision.case_timeout in .opdev.yml.")
		}
	}
	return stage
}

// trouble explains an error of a worker. It is the change's failure unless there is a sign that it is not.
func (e explainer) trouble(what message.Message, err error) outcome.Stage {
	var stage outcome.Stage
	if problem, ok := errors.AsType[*worker.Problem](err); ok {
		stage = e.problem(what, problem)
	} else if death, ok := errors.AsType[*worker.Death](err); ok {
		stage = e.death(what, death)
	} else if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return outcome.Stage{Status: result.Error, Reason: message.New("interrupted"), Diagnosis: &outcome.Diagnosis{Message: message.New("interrupted"), Fault: result.FaultUnknown}}
	} else {
		stage = diagnose.Runner(what, err)
		if host, ok := errors.AsType[*worker.HostError](err); ok {
			stage.Diagnosis.Excerpt = lastLines(host.Output)
			stage.Diagnosis.Remedy = message.New("Name a Python that has PyTorch with --python, and check it with `opdev-action doctor`.")
		}
		return stage
	}
	stage.Diagnosis.Log = e.log
	return stage
}

func (e explainer) problem(what message.Message, p *worker.Problem) outcome.Stage {
	d := &outcome.Diagnosis{Message: p.Message, Remedy: p.Remedy, Fault: result.FaultChange, Excerpt: p.Code}
	if p.Status == "" {
		d = diagnose.Exception(p.Traceback+p.Error(), p.Output, e.tree)
		if first, _, _ := strings.Cut(p.Error(), "\n"); d.Fault == result.FaultUnknown && d.Cause.IsZero() {
			d.Message, d.Fault = message.Verbatim(first), result.FaultChange
		}
		if p.Traceback != "" && !strings.Contains(d.Excerpt, "\n") {
			d.Excerpt = lastLines(strings.ReplaceAll(p.Traceback, e.tree+"/", "") + p.Error())
		}
	}
	if p.Path != "" && (p.Status != "" || d.Line == 0 || filepath.IsAbs(d.Path)) {
		d.Path, d.Line = strings.TrimPrefix(p.Path, e.tree+"/"), p.Line
	}
	stage := diagnose.Stage(what, d)
	switch p.Status {
	case result.Error:
		stage.Status = result.Error
	case result.Unsupported:
		stage.Status, stage.Reason, d.Fault = result.Unsupported, d.Message, result.FaultUnknown
	}
	return stage
}

func (e explainer) death(what message.Message, death *worker.Death) outcome.Stage {
	if death.Stopped {
		d := &outcome.Diagnosis{
			Message: message.New("the process %s", death.How), Fault: result.FaultUnknown,
			Remedy: message.New("Run it again. If the system ended it for lack of memory, use smaller shapes or a larger machine."),
		}
		return outcome.Stage{Status: result.Error, Reason: message.New("%s: %s", what, d.Message), Diagnosis: d}
	}
	d := diagnose.Log(death.Output, e.tree)
	if d.Fault != result.FaultRunner {
		d.Message, d.Fault = message.New("the process %s", death.How), result.FaultChange
		d.Excerpt = strings.ReplaceAll(d.Excerpt, e.tree+"/", "")
		switch {
		case death.Hung:
			d.Cause, d.Remedy = message.None, message.New("Look for a loop that never ends or a wait that is never answered. If it only needs longer, raise precision.case_timeout in .opdev.yml.")
		case d.Cause.IsZero():
			d.Remedy = message.New("Run this case alone, and check the host code's pointers, sizes and tiling.")
		}
	}
	return diagnose.Stage(what, d)
}

// mayBeAboutInputs reports whether an exception is of a kind that unsuitable arguments raise.
func mayBeAboutInputs(p *worker.Problem) bool {
	name, _, _ := strings.Cut(p.Error(), ":")
	return p.Status == "" && slices.Contains([]string{"RuntimeError", "ValueError", "TypeError", "IndexError", "AssertionError"}, name)
}

func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-excerptLines):], "\n")
}
