package npu

import (
	"regexp"
	"strconv"
	"strings"
)

// outcomes counts the runs of pytest or unittest that a command began and finished, and how their tests ended.
type outcomes struct {
	sessions, finished      int
	passed, failed, skipped int
}

// pytestOutcomes reads the record of opdev_tests.py, which has a word on each line.
func pytestOutcomes(record string) outcomes {
	count := func(word string) int { return strings.Count(record, word+"\n") }
	return outcomes{sessions: count("session"), finished: count("finished"), passed: count("passed"), failed: count("failed"), skipped: count("skipped")}
}

// unittestOutcomes reads the summaries that unittest prints, in colour too.
func unittestOutcomes(output string) (count outcomes) {
	summary := regexp.MustCompile(`(?m)^Ran (\d+) tests? in .*\n\s*(?:\x1b\[[\d;]*m)?(OK|FAILED|NO TESTS RAN)(?:.*skipped=(\d+))?`)
	for _, m := range summary.FindAllStringSubmatch(output, -1) {
		ran, _ := strconv.Atoi(m[1])
		skipped, _ := strconv.Atoi(m[3])
		count.sessions++
		count.finished++
		count.skipped += skipped
		if m[2] == "FAILED" {
			count.failed++
		} else {
			count.passed += max(0, ran-skipped)
		}
	}
	return count
}
