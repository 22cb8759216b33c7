package reporters

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`

	names map[string]int
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	// GitLab shows the body, not the message.
	Body string `xml:",chardata"`
}

// JUnit writes a result as JUnit XML: a suite for each operator and device, with a test for each stage and each case,
// and one test for the verdict, so that a run that failed never looks green.
func JUnit(w io.Writer, res *result.Result) error {
	gate := &junitSuite{Name: "opdev"}
	gate.add("verdict", "", verdictStatus(res.Verdict), append([]string{Headline(res)}, reasons(res)...))
	for _, group := range res.Untested {
		gate.add("build "+group.Root, group.Root, group.Build.Status, explanation(group.Build.Reason, group.Build.Diagnosis))
	}
	suites := []*junitSuite{gate}
	seen := map[string]int{}
	for i := range res.Operators {
		op := &res.Operators[i]
		suites = append(suites, operatorSuite(unique(seen, clip(op.Name, longestName)+" on "+where(op)), op))
	}
	var total junitCounts
	for _, s := range suites {
		total = junitCounts{total.Tests + s.Tests, total.Failures + s.Failures, total.Errors + s.Errors, total.Skipped + s.Skipped}
	}
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}{junitCounts: total, Suites: suites}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	return err
}

func operatorSuite(name string, op *result.Operator) *junitSuite {
	suite := &junitSuite{Name: name}
	for _, stage := range op.Stages() {
		suite.add(stage.Name, op.Path, stage.Status, explanation(stage.Reason, stage.Diagnosis))
	}
	for _, c := range slices.Concat(op.Precision.Cases, op.Precision.Probes) {
		text := explanation(c.Reason, c.Diagnosis)
		if c.Reproduce != "" {
			text = append(text, c.Reproduce)
		}
		if c.AlreadyFailing {
			c.Status = result.Skipped
			text = append([]string{"fails at the base too"}, text...)
		}
		if c.Uncounted != "" {
			c.Status, text = result.Skipped, []string{english.uncounted(c)}
		}
		suite.add("case "+c.ID, op.Path, c.Status, text)
	}
	return suite
}

func explanation(reason string, d *result.Diagnosis) []string {
	text := []string{reason}
	if d != nil {
		for _, detail := range english.details(d) {
			text = append(text, detail.subject+": "+detail.text)
		}
		text = append(text, d.Excerpt)
	}
	return text
}

func (s *junitSuite) add(name, file string, status result.Status, text []string) {
	if s.names == nil {
		s.names = map[string]int{}
	}
	test := junitCase{Class: s.Name, Name: unique(s.names, name), File: file}
	outcome := &junitOutcome{Message: clip(text[0], longestName), Body: clip(strings.TrimSpace(strings.Join(text, "\n")), 2*longestExcerpt)}
	s.Tests++
	switch status {
	case result.Pass:
	case result.Fail:
		test.Failure = outcome
		s.Failures++
	case result.Error:
		test.Error = outcome
		s.Errors++
	default:
		outcome.Message = strings.TrimSuffix(english.status(status)+": "+outcome.Message, ": ")
		test.Skipped = outcome
		s.Skipped++
	}
	s.Cases = append(s.Cases, test)
}

// unique numbers a name that was used before, since GitLab drops a second test of the same name.
func unique(seen map[string]int, name string) string {
	seen[name]++
	if seen[name] > 1 {
		return unique(seen, fmt.Sprintf("%s (%d)", name, seen[name]))
	}
	return name
}
