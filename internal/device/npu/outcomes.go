package npu

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// outcome is how far a test came. Of what is noted of one test, the last in this list counts.
type got int

const (
	deselected got = iota
	// selected marks a test that was to run, and never ended.
	selected
	skipped
	expectedToFail
	passed
	onDeadDevice
	notCalled
	overruled
	failed
)

// outcomeWords are the outcomes as opdev_tests.py notes them.
var outcomeWords = []string{"collected", "selected", "skipped", "xfail", "passed", "dead-device", "not-called", "overruled", "failed"}

// outcomes counts the runs of pytest or unittest that a command began and finished, and how their tests ended.
type outcomes struct {
	sessions, finished int
	counts             [failed + 1]int
	// names has the first test with each outcome, where that is known.
	names [failed + 1]string
	// problem is what one of the worker's guards raised.
	problem *worker.Problem
}

// explain returns the stage of a command that went wrong. A guard says why, unless the log blames the runner.
func (o outcomes) explain(ending diagnose.Ending, what message.Message) outcome.Stage {
	stage := ending.Stage(what)
	if d := stage.Diagnosis; o.problem != nil && stage.Status == result.Fail {
		d.Message, d.Cause, d.Remedy = o.problem.Message, message.None, o.problem.Remedy
		return diagnose.Stage(what, d)
	}
	return stage
}

func (o outcomes) has(kind got) bool     { return o.counts[kind] > 0 }
func (o outcomes) first(kind got) string { return o.names[kind] }

// unproven describes the tests that neither passed nor failed.
func (o outcomes) unproven() message.Message {
	var parts []message.Message
	for kind, words := range []message.Message{deselected: message.New("deselected"), skipped: message.New("skipped"), expectedToFail: message.New("expected to fail")} {
		count, name := o.counts[kind], o.names[kind]
		switch {
		case words.IsZero() || count == 0:
		case name == "":
			parts = append(parts, message.New("%d %s", count, words))
		case count == 1:
			parts = append(parts, message.New("1 %s (%s)", words, name))
		default:
			parts = append(parts, message.New("%d %s (such as %s)", count, words, name))
		}
	}
	return message.Join(", ", parts...)
}

// pytestOutcomes reads the record of opdev_tests.py. Each line has a word, and most then have a test's name.
func pytestOutcomes(record string) (count outcomes) {
	var tests []string
	reached := map[string]got{}
	for line := range strings.Lines(record) {
		word, test, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch kind := got(slices.Index(outcomeWords, word)); {
		case word == "session":
			count.sessions++
		case word == "finished":
			count.finished++
		case word == "problem":
			_ = json.Unmarshal([]byte(test), &count.problem) // the plugin wrote it
		case kind >= 0:
			if _, seen := reached[test]; !seen {
				tests = append(tests, test)
			}
			reached[test] = max(reached[test], kind)
		}
	}
	for _, test := range slices.Backward(tests) {
		count.counts[reached[test]]++
		count.names[reached[test]] = test
	}
	return count
}

// unittestOutcomes reads the summaries that unittest prints, in colour too.
func unittestOutcomes(output string) (count outcomes) {
	summary := regexp.MustCompile(`(?m)^Ran (\d+) tests? in .*\n\s*(?:\x1b\[[\d;]*m)?(OK|FAILED|NO TESTS RAN)(?:.*skipped=(\d+))?(?:.*expected failures=(\d+))?`)
	for _, m := range summary.FindAllStringSubmatch(output, -1) {
		ran, _ := strconv.Atoi(m[1])
		skips, _ := strconv.Atoi(m[3])
		expected, _ := strconv.Atoi(m[4])
		count.sessions++
		count.finished++
		count.counts[skipped] += skips
		count.counts[expectedToFail] += expected
		if m[2] == "FAILED" {
			count.counts[failed]++
		} else {
			count.counts[passed] += max(0, ran-skips-expected)
		}
	}
	return count
}
