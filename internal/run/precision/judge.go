package precision

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// fewNumbers is the size under which an output's own values do not show how large such values are.
const fewNumbers = 256

// trial is one case as it was run.
type trial struct {
	worker.Case
	inputs, golden, actual []worker.Tensor
	// returns are the schema's names for the results, and designed the design's.
	returns, designed []string
	// quantised names the outputs that are rounded to integers.
	quantised []string
	// ordinary gives the size that each golden output has for other inputs, or nil if that cannot be told.
	ordinary func() []float64
}

// kind tells failures apart, so that one is not taken for another that the base already had.
type kind int

const (
	wrongValues kind = iota + 1
	wrongForm
	raised
	died
	// rejected is an exception over inputs that opdev made up.
	rejected
	// crashedReference is a row whose reference hung or died.
	crashedReference
	// postponed is a case that has not run yet.
	postponed
)

// graded is a case's result, and what the stage needs to know beyond that.
type graded struct {
	outcome.Case
	kind kind
	// telling marks a case of which a wrong output should not get past: it is no boundary case, and not tiny.
	telling bool
	// blank marks a case whose golden outputs hold no number.
	blank bool
	// stray counts, for each output, the numbers that the metrics leave out and that differ.
	stray []int
	// isRefusal marks an exception with which the operator itself has turned its inputs down.
	isRefusal bool
	// isInexact marks a row whose reference gives the same when it is given wider inputs.
	isInexact bool
	// tensors counts the arguments of a case that raised an exception.
	tensors int
	// loosened names the outputs that policy holds to less than the standard.
	loosened []message.Message
	// remarks are warnings about the outputs, and keys all the names by which policy can refer to them.
	remarks   []message.Message
	keys      []string
	variation string
	ran       record
	// stoppedBy is the fault or the exception that ended the call.
	stoppedBy *worker.Problem
	// file is that of a row of case data, and doubt says why a wrong result for it need not be the operator's fault.
	file  string
	doubt message.Message
	unrun unrun
}

// unrun is why a case says nothing about the operator.
type unrun int

const (
	// foreign is a case for another dtype, format, chip or machine.
	foreign unrun = iota + 1
	// refused is a row that the operator's own checks do not take.
	refused
	// unusable is a row whose inputs or reference cannot be had.
	unusable
	// unjudged is a row that ran, and whose reference cannot tell right from wrong.
	unjudged
	// doubted is a row of a file whose cases may not be meant for the kernel as it stands.
	doubted
)

func notRun(why unrun, reason message.Message) graded {
	return graded{Case: outcome.Case{Status: result.Skipped, Reason: reason}, unrun: why}
}

// of labels an outcome with its case.
func (out graded) of(c worker.Case) graded {
	out.ID, out.Category, out.Description, out.Shape, out.DType, out.Boundary = c.ID, c.Category, descriptionOf(c), c.Shape, c.DType, c.Boundary
	out.variation, out.file = c.Variation, c.File
	if c.File != "" {
		_, out.Derived = worker.RowOf(c.ID)
	}
	return out
}

// judge compares the outputs of a case.
func judge(t trial, policy config.Precision) graded {
	out := graded{Case: outcome.Case{Status: result.Fail}, kind: wrongForm}
	outputs, mismatch := matchOutputs(t.golden, t.actual, t.returns)
	for _, o := range outputs {
		mismatch = message.First(mismatch, o.unlike())
	}
	if !mismatch.IsZero() {
		out.Reason = mismatch
		return out
	}

	nameOutputs(outputs, t.designed)
	if flaw := markQuantised(outputs, t.quantised); !flaw.IsZero() {
		out.Status, out.Reason = result.Error, flaw
		return out
	}

	var reasons, weak []message.Message
	numbers, nans := 0, 0
	for _, o := range outputs {
		out.keys = append(out.keys, o.keys...)
		if o.golden.DType == "None" || o.golden.Unjudged {
			continue
		}
		f := formatOf(o.golden.DType)
		if narrow := formatOf(o.golden.WidenedFrom); narrow.floating() {
			f.threshold, f.smallestNormal = narrow.threshold, narrow.smallestNormal
		}
		p := pair{f, o.golden.Data, o.actual.Data}
		tolerance := toleranceFor(policy, o.keys, o.golden.DType)
		l, sums := t.measure(p, o, policy.Mode, tolerance)
		metrics := sums.metrics()
		metrics.Name, metrics.DType, metrics.Elements, metrics.Passed = o.name, o.golden.DType, int64(p.count()), sums.passes(f, l)
		metrics.MERELimit, metrics.MARELimit, metrics.AbsLimit, metrics.Quantised = l.mere, l.mare, l.slack, o.quantised
		var leans message.Message
		if metrics.Passed && l.slack > 0 && sums.maxAbs == 1 {
			leans = leaning(o, p)
		}
		if !leans.IsZero() {
			metrics.Passed, reasons = false, append(reasons, leans)
		} else if !metrics.Passed {
			wrong := survey(p, l, sums, o.numbers(f))
			metrics.Wrong, metrics.Map = int64(wrong.wrong), wrong.cells.picture()
			reasons = append(reasons, explain(o, metrics, &wrong))
		} else if wrong := weakness(o, f, l, t.inputs); !wrong.IsZero() {
			weak = append(weak, wrong)
		}
		if l.slack > 0 || l.mere > f.threshold || l.mare > mareFactor*f.threshold {
			out.loosened = append(out.loosened, message.New("%s in %s (%s)", o.name, o.golden.DType, l))
		}
		if remark := quantisedRemark(o, tolerance, sums); !remark.IsZero() {
			out.remarks = append(out.remarks, remark)
		}
		out.Outputs = append(out.Outputs, metrics)
		out.stray = append(out.stray, sums.stray)
		numbers += p.count()
		nans += sums.nan
	}
	out.telling, out.blank = !t.Boundary && numbers >= tellingSize, numbers == nans

	switch changed := changedInput(t.inputs, t.actual); {
	case !changed.IsZero():
		out.Reason = message.Join("; ", slices.Insert(reasons, 0, changed)...)
	case len(out.Outputs) == 0:
		out.Status, out.Reason = result.Error, message.New("there is nothing to compare: return a result, or name the arguments that the operator writes in MUTATES")
	case out.blank && out.telling:
		out.Status, out.Reason = result.Error, message.New("the reference gives only NaN, so the case checks nothing; set INPUT_LOW and INPUT_HIGH, or write MAKE_INPUTS")
	case numbers == 0 && !t.Boundary && design.Count(t.Shape) >= tellingSize:
		out.Status, out.Reason = result.Error, message.New("the reference gives only empty tensors, so the case checks nothing; correct CPU_REF or the inputs")
	case len(reasons) > 0:
		out.kind, out.Reason = wrongValues, message.Join("; ", reasons...)
	default:
		out.Status, out.kind = result.Pass, 0
		if len(weak) == len(out.Outputs) {
			out.Weak = weak[0]
		}
	}
	return out
}

// measure compares the two sides of an output, and returns the limits that it is held to.
func (t trial) measure(p pair, o output, mode string, tolerance config.Tolerance) (limits, tally) {
	l := limitsFor(mode, tolerance, p.format, p.golden)
	if o.quantised {
		l = quantisedLimits(p.count())
	}
	sums := compare(p, l)
	// A few numbers, or the same one many times, do not show how large the output's values are.
	lacksScale := p.floating() && mode != strictMode && (t.Boundary || p.count() < fewNumbers)
	if lacksScale && sums.stray == 0 && !sums.passes(p.format, l) {
		if sizes := t.ordinary(); o.index < len(sizes) {
			l = l.forgiving(p.format, sizes[o.index])
			sums = compare(p, l)
		}
	}
	return l, sums
}

func explain(o output, metrics result.Output, wrong *damage) message.Message {
	var limit, untouched message.Message
	switch {
	case metrics.MERELimit == 0:
		limit = offByOne(o, metrics)
	case metrics.MaxRelErr >= metrics.MARELimit:
		limit = message.New("MARE %.3g is over %.3g", metrics.MaxRelErr, metrics.MARELimit)
	case metrics.MeanRelErr >= metrics.MERELimit:
		limit = message.New("MERE %.3g is over %.3g", metrics.MeanRelErr, metrics.MERELimit)
	}
	if o.golden.Untouched {
		untouched = message.New("the reference neither writes this argument nor returns its new value")
	}
	return message.Join("; ", message.New("%s: %s", o.name, wrong.describe()), limit, untouched)
}
