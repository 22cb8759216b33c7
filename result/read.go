package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
)

// The limits of a result that is read. It may come from a job that ran a stranger's code.
const (
	maxBytes = 128 << 20
	// maxEntries bounds all lists together, since "{}," takes far more memory than its three bytes.
	maxEntries = 1_000_000
	maxDepth   = 32
)

// Read decodes and validates a result.json. It refuses another format version, and a file of more than
// 128 MiB or a million list entries. It cannot tell whether the result is true.
func Read(r io.Reader) (*Result, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB; spread the operators over more jobs", maxBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := checkExtent(data); err != nil {
		return nil, err
	}
	// The version comes first: another format may give the same keys other types.
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, notAResult(err)
	}
	if header.Version != Version {
		return nil, fmt.Errorf("has format version %d, not %d; use the same opdev in every job", header.Version, Version)
	}
	var res Result
	if err := json.Unmarshal(data, &res); err != nil {
		return nil, notAResult(err)
	}
	if err := res.validate(); err != nil {
		return nil, notAResult(err)
	}
	return &res, nil
}

func notAResult(cause error) error {
	return fmt.Errorf("not a whole result of opdev-action (%w); run its job again", cause)
}

// checkExtent counts the entries of all lists, and the nesting, without building anything.
func checkExtent(data []byte) error {
	var open []byte
	entries := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			if open = append(open, c); len(open) > maxDepth {
				return notAResult(fmt.Errorf("nested more than %d deep", maxDepth))
			}
		case ']', '}':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if len(open) > 0 && open[len(open)-1] == '[' {
				entries++
			}
		}
		if entries > maxEntries {
			return fmt.Errorf("has more than the limit of %d list entries; spread the operators over more jobs", maxEntries)
		}
	}
	return nil
}

func (r *Result) validate() error {
	if err := oneOf("verdict", r.Verdict, VerdictPass, VerdictFail, VerdictError); err != nil {
		return err
	}
	for device := range strings.SplitSeq(r.Device, "+") {
		if err := oneOf("device", device, "cpu", "npu"); err != nil {
			return err
		}
	}
	for _, commit := range []string{r.Head, r.Base} {
		if len(commit) > 64 || strings.Trim(commit, "0123456789abcdef") != "" {
			return fmt.Errorf("%.70q is no commit ID", commit)
		}
	}
	for _, finding := range r.Findings {
		if err := oneOf("severity", finding.Severity, checks.Error, checks.Warning, checks.Note); err != nil {
			return err
		}
	}
	for _, group := range r.Untested {
		if err := group.Build.Status.validate(); err != nil {
			return err
		}
	}
	for i := range r.Operators {
		if err := r.Operators[i].validate(); err != nil {
			return fmt.Errorf("operator %.70q: %w", r.Operators[i].Name, err)
		}
	}
	return nil
}

func (o *Operator) validate() error {
	if o.Name == "" {
		return errors.New("it has no name")
	}
	for _, stage := range o.Stages() {
		if err := stage.Status.validate(); err != nil {
			return fmt.Errorf("%s: %w", stage.Name, err)
		}
	}
	for _, c := range o.Precision.Cases {
		if err := c.Status.validate(); err != nil {
			return fmt.Errorf("case %.70q: %w", c.ID, err)
		}
	}
	if o.Precision.Passed < 0 || o.Precision.Passed > o.Precision.Total {
		return fmt.Errorf("%d of %d cases passed", o.Precision.Passed, o.Precision.Total)
	}
	if o.Device == "cpu" && len(o.Performance.Cases) > 0 {
		return errors.New("it has times, which the CPU device never measures")
	}
	return nil
}

// A stage that was never reached has no status, which the gate does not take for a pass.
func (s Status) validate() error {
	return oneOf("status", s, "", Pass, Fail, Error, Unsupported, Unverified, Waived, Skipped)
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if !slices.Contains(known, value) {
		return fmt.Errorf("unknown %s %.40q", what, value)
	}
	return nil
}
