// Package coverage works out which statements of an operator its cases have run on the CPU device.
package coverage

import (
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/cpu/blocks"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// Tally adds up what calls of an operator have reached.
type Tally struct {
	op        *project.Operator
	libraries map[string]map[uint64][]blocks.Line
	// lines has each line that has code in a library, or that ran, and whether it ran.
	lines  map[blocks.Line]bool
	habits map[worker.Habit]bool
}

// New returns an empty tally.
func New(op *project.Operator) *Tally {
	return &Tally{op: op, libraries: map[string]map[uint64][]blocks.Line{}, lines: map[blocks.Line]bool{}, habits: map[worker.Habit]bool{}}
}

// Add takes one call, and reports whether it is the first to run some line.
func (t *Tally) Add(reach worker.Reach) (isNew bool, err error) {
	note := func(line blocks.Line) { isNew, t.lines[line] = isNew || !t.lines[line], true }
	for library, places := range reach.Blocks {
		if err := t.read(library); err != nil {
			return false, err
		}
		for _, place := range places {
			for _, line := range t.libraries[library][place] {
				note(line)
			}
		}
	}
	for path, numbers := range reach.Lines {
		for _, number := range numbers {
			note(blocks.Line{Path: path, Number: number})
		}
	}
	for habit, isShown := range reach.Habits {
		t.habits[habit] = t.habits[habit] || isShown
	}
	return isNew, nil
}

func (t *Tally) read(library string) (err error) {
	if t.libraries[library] != nil {
		return nil
	}
	t.libraries[library], err = blocks.Read(library)
	for _, lines := range t.libraries[library] {
		for _, line := range lines {
			if !t.lines[line] {
				t.lines[line] = false
			}
		}
	}
	return err
}

// sources returns the files that count. A host's file that was not compiled is not for this device, such as an aclnn function.
func (t *Tally) sources() []string {
	family, compiled := t.op.Settings().Chip().Family, map[string]bool{}
	for line := range t.lines {
		compiled[line.Path] = true
	}
	return xslices.Filter(xslices.SortedSet(t.op.Sources()), func(name string) bool {
		isOwn := t.op.IsTriton() && project.IsPython(name) || slices.Contains(t.op.KernelFiles(), name) && t.op.Home == nil
		if project.IsForOtherChips(name, family) || !compiled[name] && !isOwn {
			return false
		}
		// A host has the tiling of every chip in one library.
		return !isNamedForAnotherChip(name) || slices.ContainsFunc(t.statements(name), func(s statement) bool { return s.ran })
	})
}

func isNamedForAnotherChip(name string) bool {
	return project.IsNamedFor950(name) || strings.Contains(strings.ToLower(name), "310p")
}

// Coverage returns the lines on which the statements start.
func (t *Tally) Coverage() *result.Coverage {
	c := &result.Coverage{Missed: []result.Line{}}
	for _, path := range t.sources() {
		ran := map[int]bool{}
		for _, s := range t.statements(path) {
			ran[s.first] = ran[s.first] || s.ran
		}
		file := result.FileLines{Path: path}
		for _, line := range slices.Sorted(maps.Keys(ran)) {
			if ran[line] {
				file.Lines = append(file.Lines, line)
			} else {
				c.Missed = append(c.Missed, result.Line{Path: path, Line: line})
			}
		}
		if file.Lines != nil {
			c.Ran, c.Covered = append(c.Ran, file), c.Covered+len(file.Lines)
		}
	}
	c.Lines = c.Covered + len(c.Missed)
	return c
}

// Unused says which ways of dividing the work, and which tiling keys, no call has used.
func (t *Tally) Unused() (remarks []message.Message) {
	for _, habit := range []struct {
		worker.Habit
		remark message.Message
	}{
		{worker.SecondCore, message.New("no case uses a second core; add a larger one")},
		{worker.SecondTile, message.New("in no case does a core take a second tile; add a larger one")},
		{worker.Tail, message.New("no case has a tail; add one whose size is not a multiple of the tile's")},
	} {
		if isShown, couldBe := t.habits[habit.Habit]; couldBe && !isShown {
			remarks = append(remarks, habit.remark)
		}
	}
	if keys := t.unusedKeys(); len(keys) > 0 {
		remarks = append(remarks, message.New("no case has the tiling key %s", message.Join(", ", shortened(xslices.Map(keys, message.Verbatim))...)))
	}
	return remarks
}

// shortened keeps a list to what a sentence can hold.
func shortened(items []message.Message) []message.Message {
	return message.Shorten(items, 8, func(left int) message.Message { return message.New("and %d more", left) })
}
