package work

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/checks/tuning"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/suppress"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// hint is what an adviser has found in a launch.
type hint struct {
	line         worker.WorkLine
	said, remedy message.Message
	// mended is the launch as it would be after the remedy.
	mended launch
	// isAboutGrid puts it at the host's line, if that is known.
	isAboutGrid bool
}

// adviser looks for one rule's pattern. It speaks if the remedy saves so much of the call's load.
type adviser struct {
	rule      string
	leastGain float64
	look      func(launch) *hint
}

// A gain that the vendor has measured, or a remedy that costs little, needs less.
var advisers = []adviser{
	{"scalar-loop", 0.2, scalarLoop},
	{"idle-cores", 0.15, idleCores},
	{"uneven-cores", 0.15, unevenCores},
	{"many-blocks", 0.15, manyBlocks},
	{"small-copies", 0.07, smallCopies},
	{"short-vectors", 0.25, shortVectors},
	{"repeated-reads", 0.05, repeatedReads},
	{"round-trip", 0.15, roundTrip},
	{"unaligned-copies", 0.15, unalignedCopies},
	{"small-products", 0.15, smallProducts},
	{"bank-conflicts", 0.25, bankConflicts},
	{"no-overlap", 0.04, noOverlap},
	{"cached-stream", 0.1, cachedStream},
	{"same-addresses", 0.08, sameAddresses},
}

// advice is a hint that is worth giving.
type advice struct {
	hint
	rule, caseID string
	gain, saved  float64
}

func (c call) advice() (all []advice) {
	load := c.load()
	if load-ofLaunch*float64(len(c)-1) < leastLoad || slices.ContainsFunc(c, launch.polls) {
		return nil
	}
	for _, a := range advisers {
		var found []advice
		for _, l := range c {
			if h := a.look(l); h != nil {
				found = append(found, advice{hint: *h, rule: tuning.Family + a.rule, saved: l.load() - h.mended.load()})
			}
		}
		// A host may launch one kernel many times.
		for _, alike := range xslices.GroupBy(found, func(one advice) worker.Place { return one.line.Place }) {
			first := alike[0]
			for _, other := range alike[1:] {
				first.saved += other.saved
			}
			if first.gain = first.saved / (load + ofLaunch); first.gain >= a.leastGain {
				all = append(all, first)
			}
		}
	}
	return all
}

// advise returns each rule's advice once, for the case in which it promises most.
func advise(op *project.Operator, cases []Case) (findings []inspect.Finding) {
	var all []advice
	for _, one := range cases {
		for _, a := range callOf(one.Launches, op.Settings().Chip()).advice() {
			a.caseID = one.ID
			all = append(all, a)
		}
	}
	slices.SortStableFunc(all, func(a, b advice) int { return cmp.Compare(b.saved, a.saved) })
	places := placesOf(op)
	for _, alike := range xslices.GroupBy(all, func(a advice) string { return a.rule }) {
		a := alike[0]
		at, isExact := places.own(a.line.Place)
		if host, isKnown := places.ofLaunch(); a.isAboutGrid && isKnown {
			at = host
		} else if !isExact && a.line.Place.Line > 0 {
			a.said = message.New("%s (at %s:%d)", a.said, path.Base(a.line.Place.Path), a.line.Place.Line)
		}
		text := op.Project.Content(at.Path)
		severity := cmp.Or(op.Settings().Severity(a.rule), string(checks.Warning))
		if severity == "off" || slices.ContainsFunc(suppress.Parse(text), func(d suppress.Directive) bool { return d.Silences(a.rule, at.Line) }) {
			continue
		}
		findings = append(findings, inspect.Finding{
			Rule: a.rule, Severity: checks.Severity(severity), Path: at.Path, Line: at.Line, Column: 1, Operator: op.Name,
			Message: message.New("in %s, %s", a.caseID, a.said), Help: a.remedy, Source: xslices.At(strings.Split(text, "\n"), at.Line-1),
		})
	}
	return findings
}

// heaviestOf returns the line with the most load. There must be one.
func heaviestOf(lines []worker.WorkLine) worker.WorkLine {
	return slices.MaxFunc(lines, func(a, b worker.WorkLine) int { return cmp.Compare(lineLoad(a), lineLoad(b)) })
}

// with returns the launch with some of its lines changed.
func (l launch) with(chosen func(worker.WorkLine) bool, change func(*worker.WorkLine)) launch {
	l.Lines = slices.Clone(l.Lines)
	for i := range l.Lines {
		if chosen(l.Lines[i]) {
			change(&l.Lines[i])
		}
	}
	return l
}

// remedy chooses the words for the launch's kind of kernel.
func (l launch) remedy(ascendC, triton message.Message) message.Message {
	if l.Triton != nil {
		return triton
	}
	return ascendC
}

// rounds is how often a line runs in one block.
func (l launch) rounds(line worker.WorkLine) int64 {
	return line.Tally.Calls / max(1, l.Blocks, int64(l.crew().working))
}
