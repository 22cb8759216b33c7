package result

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// longestCommit is the length of a SHA-256 commit ID.
const longestCommit = 64

// digestLength is that of a SHA-256 digest.
const digestLength = 64

// validate refuses the values that the gate or a reader could take for something else.
func (r *Result) validate() error {
	if err := oneOf("verdict", r.Verdict, VerdictPass, VerdictFail, VerdictError); err != nil {
		return err
	}
	for _, device := range r.Devices() {
		if err := oneOf("device", device, CPU, NPU, CANN); err != nil {
			return err
		}
	}
	for _, commit := range []string{r.Head, r.Base} {
		if len(commit) > longestCommit || strings.Trim(commit, "0123456789abcdef") != "" {
			return message.Errorf("%.70q is no commit ID", commit)
		}
	}
	if r.Tree != nil && (len(r.Tree.Digest) != digestLength || strings.Trim(r.Tree.Digest, "0123456789abcdef") != "") {
		return message.Errorf("%.70q is no digest of a tree", r.Tree.Digest)
	}
	for _, finding := range r.Findings {
		if err := oneOf("severity", finding.Severity, checks.Error, checks.Warning, checks.Note); err != nil {
			return err
		}
	}
	for _, group := range r.Untested {
		if err := group.Build.Status.validate(); err != nil {
			return message.Errorf("the build of %.70q: %w", group.Root, err)
		}
	}
	for i := range r.Operators {
		if err := r.Operators[i].validate(); err != nil {
			return message.Errorf("operator %.70q: %w", r.Operators[i].Name, err)
		}
	}
	return nil
}

func (o *Operator) validate() error {
	if o.Name == "" {
		return message.Errorf("it has no name")
	}
	for _, stage := range o.Stages() {
		if err := stage.Status.validate(); err != nil {
			return message.Errorf("%s: %w", stage.Name, err)
		}
	}
	for _, c := range slices.Concat(o.Precision.Cases, o.Precision.Probes) {
		if err := c.Status.validate(); err != nil {
			return message.Errorf("case %.70q: %w", c.ID, err)
		}
	}
	if o.Precision.Passed < 0 || o.Precision.Passed > o.Precision.Total {
		return message.Errorf("%d of %d cases passed", o.Precision.Passed, o.Precision.Total)
	}
	if (o.Device == CPU || o.Device == CANN) && len(o.Performance.Cases) > 0 {
		return message.Errorf("it has times, which the CPU device never measures")
	}
	return nil
}

// A stage that was never reached has no status, which the gate does not take for a pass.
func (s Status) validate() error {
	return oneOf("status", s, "", Pass, Fail, Error, Unsupported, Unverified, Waived, Skipped)
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if !slices.Contains(known, value) {
		return message.Errorf("unknown %s %.40q", what, value)
	}
	return nil
}
