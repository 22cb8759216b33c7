package precision

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Grader holds an operator's reference process. It makes the inputs of cases, and judges the outputs that they gave.
type Grader struct {
	worker.Listing
	reference *worker.Reference
	setup     worker.Setup
	operator  *project.Operator
	policy    config.Precision
	// designed holds the names that the design gives the operator's outputs.
	designed []string
	explainer
	ownHost, isDry bool
}

// OpenGrader starts the reference of a built operator. If that fails, the grader is nil and the stage says why.
func OpenGrader(ctx context.Context, built device.Built, options device.Options) (*Grader, outcome.Stage) {
	g, err := newGrader(ctx, built, options, built.Operator.Name+"-reference")
	if err != nil {
		return nil, diagnose.Runner(message.New("the reference could not start"), err)
	}
	if stage := g.open(ctx); stage.Status != result.Pass {
		g.Close()
		return nil, stage
	}
	return g, outcome.Stage{Status: result.Pass}
}

// newGrader uses the build's host if that serves the operator's runtime, and else starts one.
func newGrader(ctx context.Context, built device.Built, options device.Options, logName string) (*Grader, error) {
	policy, host := built.Operator.Settings().Precision, built.Host
	file, log, err := diagnose.CreateLog(options.OutDir, logName)
	if err != nil {
		return nil, err
	}
	defer file.Close() // each worker opens it for itself
	g := &Grader{
		operator:  built.Operator,
		policy:    policy,
		designed:  designedOutputs(built.Operator),
		explainer: explainer{tree: built.Dir, document: built.Cases().Path(), log: log},
		isDry:     built.Dry,
		ownHost:   host == nil || !host.Serves(built.Runtime),
	}
	if g.ownHost {
		if host, err = worker.StartHost(ctx, options.WorkDir, built.Runtime); err != nil {
			return nil, err
		}
	}
	g.setup = worker.Setup{
		Host: host, Spec: built.Spec(), Runtime: built.Runtime, Log: file.Name(), Limit: policy.CaseTimeout,
	}
	return g, nil
}

func (g *Grader) open(ctx context.Context) outcome.Stage {
	g.reference = worker.NewReference(g.setup)
	var err error
	if g.Listing, err = g.reference.Open(ctx); err != nil {
		return g.referenceTrouble(message.New("the test-case document could not be loaded"), err)
	}
	return outcome.Stage{Status: result.Pass}
}

// Close ends the reference process.
func (g *Grader) Close() {
	if g.reference != nil {
		g.reference.Close()
	}
	if g.ownHost {
		g.setup.Host.Close()
	}
}

// Add takes on a case that the document's lists do not have, and returns it with its ID. params is a JSON object, or nil.
func (g *Grader) Add(ctx context.Context, c worker.Case, params json.RawMessage) (worker.Case, error) {
	return g.reference.Add(ctx, c, params)
}

// ErrInapplicable is the error for an entry that does not exist in a dtype, such as NaN for an integer.
var ErrInapplicable = message.Errorf("the case does not exist in this dtype")

// SaveInputs writes a case's inputs to a file, for another process to call the operator with.
func (g *Grader) SaveInputs(ctx context.Context, c worker.Case, seed int64, path string) error {
	inputs, err := g.reference.Inputs(ctx, c.ID, seed)
	if problem := worker.ProblemOf(err, worker.Inapplicable); problem != nil {
		return message.Errorf("%w: %s", ErrInapplicable, problem.Message)
	} else if err != nil {
		return err
	}
	if g.setup.Runtime.Definition != nil {
		golden, err := g.reference.Golden(ctx, worker.Usual)
		if err != nil {
			return err
		}
		inputs = inputs.Expecting(golden)
	}
	return inputs.Save(path)
}

// CheckSaved judges the outputs that another process saved after it called the operator with SaveInputs' file.
func (g *Grader) CheckSaved(ctx context.Context, c worker.Case, seed int64, path string) outcome.Case {
	return g.grade(ctx, c, seed, func(worker.Inputs, []worker.Tensor) ([]worker.Tensor, *graded) {
		actual, err := worker.ReadOutputs(path)
		if err != nil {
			return nil, &graded{Case: outcome.Case{Status: result.Error, Reason: message.New("the operator's outputs cannot be read: %s", err)}}
		}
		return actual, nil
	}).Case
}

// caller gets the operator's outputs for a case, or else the case's outcome.
type caller func(inputs worker.Inputs, golden []worker.Tensor) ([]worker.Tensor, *graded)

// grade runs one case. Nothing of it but the outcome is kept.
func (g *Grader) grade(ctx context.Context, c worker.Case, seed int64, call caller) graded {
	return g.attempt(ctx, c, seed, call).of(c)
}

func (g *Grader) attempt(ctx context.Context, c worker.Case, seed int64, call caller) graded {
	inputs, err := g.reference.Inputs(ctx, c.ID, seed)
	if out, isUnrun := g.unrunFor(c, err); isUnrun {
		return out
	} else if err != nil {
		return gradedAs(g.referenceTrouble(message.New("the inputs could not be made"), err), 0)
	}
	golden, err := g.reference.Golden(ctx, worker.Usual)
	if out, isUnrun := g.unrunFor(c, err); isUnrun {
		return out
	} else if err != nil {
		stage := g.referenceTrouble(message.New("the reference failed"), err)
		if problem, ok := errors.AsType[*worker.Problem](err); ok && g.Template != "" && mayBeAboutInputs(problem) {
			stage.Diagnosis.Remedy = message.New("Correct the reference. If it is the inputs that are wrong: add these lines to the test-case document in a python fence, and replace any ... in them.")
			stage.Diagnosis.Cause, stage.Diagnosis.Excerpt = message.New(derivedInputs), g.Template
		}
		return gradedAs(stage, 0)
	}
	actual, ended := call(inputs.Expecting(golden), golden)
	if ended != nil {
		ended.doubt = inputs.Doubt
		return *ended
	}
	if g.isDry {
		return graded{Case: outcome.Case{Status: result.Pass}, doubt: inputs.Doubt}
	}
	ordinary := sync.OnceValue(func() []float64 {
		samples, shrink, _ := g.reference.Ordinary(ctx, c.ID, seed) // without them the stricter limits stand
		return xslices.Map(samples, func(sample worker.Tensor) float64 {
			return shrink * typicalSize(formatOf(sample.DType), sample.Data)
		})
	})
	t := trial{
		Case: c, inputs: inputs.Tensors, golden: golden, actual: actual,
		returns: g.Returns, designed: g.designed, quantised: g.Quantised, ordinary: ordinary,
	}
	out := judge(t, g.policy)
	if c.File != "" {
		out = g.reconsider(ctx, t, seed, out)
	}
	out.doubt = inputs.Doubt
	return out
}

// unrunFor returns the outcome of a case whose reference says that it is not for this operator, or of a row whose reference fails.
func (g *Grader) unrunFor(c worker.Case, err error) (out graded, isUnrun bool) {
	if problem := worker.ProblemOf(err, worker.Inapplicable); problem != nil {
		return notRun(foreign, problem.Message), true
	}
	if problem, raised := errors.AsType[*worker.Problem](err); raised && c.File != "" {
		return notRun(unusable, problem.Message), true
	}
	if death, died := errors.AsType[*worker.Death](err); died && c.File != "" {
		out = notRun(unusable, message.New("the reference's process %s", death.How))
		out.kind = crashedReference
		return out, true
	}
	return graded{}, false
}

func gradedAs(stage outcome.Stage, k kind) graded {
	return graded{Case: outcome.Case{Status: stage.Status, Reason: stage.Reason, Diagnosis: stage.Diagnosis}, kind: k}
}
