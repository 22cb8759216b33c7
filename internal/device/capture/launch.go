// Package capture reads what msprof, msprof op and torch_npu.profiler record.
package capture

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// kind is a sort of file. Within one capture, an earlier kind says all that a later one does.
type kind int

const (
	noKind kind = iota
	// launchRows is op_summary or kernel_details.
	launchRows
	// basicInfo is the OpBasicInfo of msprof op.
	basicInfo
	// statistics is op_statistic.
	statistics
	// coreRows is a metric file of msprof op.
	coreRows
)

func (t *table) recognise() kind {
	has := func(headings ...string) bool {
		return !slices.ContainsFunc(headings, func(heading string) bool { return t.column(heading) < 0 })
	}
	switch {
	// OpBasicInfo has no task ID, and its Op Type is the kind of core.
	case has("opname", "taskdurationus") && !has("taskid") && (has("pid") || has("currentfreq")):
		return basicInfo
	case has("taskdurationus") && t.column("opname", "optype") >= 0, has("name", "durationus"):
		return launchRows
	case has("optype", "count", "totaltimeus"):
		return statistics
	case has("blockid", "subblockid"):
		return coreRows
	}
	return noKind
}

// pipeNames names the pipes of a core.
var pipeNames = [...]string{"vec", "mac", "scalar", "mte1", "mte2", "mte3", "fixpipe"}

// pipes is the busy share of each pipe, from 0 to 1. Where cube and vector cores both have a pipe, it is the busier one's.
type pipes [len(pipeNames)]float64

// PipeMean averages pipes over time.
type PipeMean struct {
	busy pipes
	us   float64
}

// Add counts a launch, if it has counters.
func (m *PipeMean) Add(l Launch) {
	if l.pipes != (pipes{}) {
		for i, share := range l.pipes {
			m.busy[i] += share * l.US
		}
		m.us += l.US
	}
}

// Shares returns the pipes that were busy at all, by name.
func (m *PipeMean) Shares() map[string]float64 {
	var shares map[string]float64
	for i, busy := range m.busy {
		if busy > 0 {
			if shares == nil {
				shares = map[string]float64{}
			}
			shares[pipeNames[i]] = round(busy / m.us)
		}
	}
	return shares
}

// Launch is one run of one kernel. A text that the capture does not give is empty.
type Launch struct {
	Name, Type  string
	InputShapes string
	// startNS is that of the row before where the file does not give it exactly, so that the launch keeps its place.
	startNS int64
	// US is the duration; Timed is false where the profiler gave none.
	US    float64
	Timed bool
	// blocks is the number of cores that it was launched on, or zero.
	blocks int
	pipes  pipes
}

// Kernel returns the name under which launches are grouped.
func (l Launch) Kernel() string { return cmp.Or(l.Type, l.Name) }

// pipeColumn is a column that holds a pipe's busy share.
type pipeColumn struct{ column, pipe int }

func (t *table) pipeColumns() []pipeColumn {
	var columns []pipeColumn
	for column, heading := range t.headings {
		name, isRatio := strings.CutSuffix(heading, "ratio")
		name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "aic"), "aiv"), "exe")
		if name == "cube" {
			name = "mac"
		}
		if pipe := slices.Index(pipeNames[:], name); isRatio && pipe >= 0 {
			columns = append(columns, pipeColumn{column, pipe})
		}
	}
	return columns
}

// launches visits the kernels of a table with a row for each. Rows without a name are the runtime's own tasks.
func (t *table) launches(visit func(Launch)) {
	var (
		name, opType = t.column("opname", "name"), t.column("optype", "type")
		start        = t.column("taskstarttimeus", "starttimeus", "taskstarttime")
		duration     = t.column("taskdurationus", "durationus")
		blocks       = t.column("blocknum", "blockdim")
		shapes       = t.column("inputshapes")
		ratios       = t.pipeColumns()
		startNS      int64
	)
	if t.kind == basicInfo {
		opType = -1
	}
	for t.next() {
		if duration >= len(t.row) {
			t.fail("the row ends before %q", t.names[duration])
		}
		startNS = cmp.Or(nanoseconds(t.text(start)), startNS)
		l := Launch{Name: t.text(name), Type: t.text(opType), InputShapes: strings.Trim(t.text(shapes), `"`), startNS: startNS}
		l.US, l.Timed = t.number(duration)
		count, _ := t.number(blocks)
		l.blocks = int(count)
		for _, p := range ratios {
			share, _ := t.number(p.column)
			l.pipes[p.pipe] = max(l.pipes[p.pipe], share)
		}
		if t.err == nil && l.Kernel() != "" {
			visit(l)
		}
	}
}

// withTable opens a file, and adds its name to any error.
func withTable(path string, read func(*table) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	t, err := openTable(file)
	if err == nil {
		err = cmp.Or(read(t), t.err)
	}
	if err != nil {
		return message.Errorf("%s: %w", path, err)
	}
	return nil
}

// Launches returns every launch of the captures in a folder, in the order in which they started, and the files that it read.
// The files must be as a profiler leaves them.
func Launches(dir string) ([]Launch, []string, error) {
	files, _, err := find(dir)
	if err != nil {
		return nil, nil, err
	}
	var launches []Launch
	for _, file := range files {
		if err := withTable(file, func(t *table) error {
			if t.kind != launchRows {
				return message.Errorf("it has no row for each launch")
			}
			t.launches(func(l Launch) { launches = append(launches, l) })
			if t.err == nil && t.source.last != '\n' {
				return errCutOff
			}
			return nil
		}); err != nil {
			return nil, nil, err
		}
	}
	slices.SortStableFunc(launches, func(a, b Launch) int { return cmp.Compare(a.startNS, b.startNS) })
	return launches, files, nil
}
