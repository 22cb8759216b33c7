package capture

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// maxKernels bounds the memory of a summary. A whole training step has a few hundred.
	maxKernels = 50_000
	// maxSlowNotes is how many measurements at a lowered clock are named.
	maxSlowNotes = 20
)

// Summary is the time of each kernel in some captures, the largest total first.
type Summary struct {
	Files   []string `json:"files"`
	Kernels []Kernel `json:"kernels"`
	// Notes say what the figures leave out, or why they may mislead.
	Notes []message.Message `json:"notes,omitempty"`
}

// Kernel sums up all launches of one name.
type Kernel struct {
	Name    string  `json:"name"`
	Count   int     `json:"count"`
	TotalUS float64 `json:"total_us"`
	// MedianUS is nil where the capture has totals only.
	MedianUS *float64           `json:"median_us"`
	MeanUS   float64            `json:"mean_us"`
	MinUS    float64            `json:"min_us"`
	MaxUS    float64            `json:"max_us"`
	Pipes    map[string]float64 `json:"pipes,omitempty"`
	// BandwidthGBs is the traffic to and from main memory, which only msprof op counts.
	BandwidthGBs float64 `json:"bandwidth_gbs,omitempty"`
}

// tally is a kernel while files are being read.
type tally struct {
	Kernel
	timed     int
	durations []float64
	pipes     PipeMean
	// bytes were moved in bytesUS.
	bytes, bytesUS float64
}

func (k *tally) addTimes(count int, total, shortest, longest float64) {
	k.timed += count
	k.TotalUS += total
	k.MinUS, k.MaxUS = min(k.MinUS, shortest), max(k.MaxUS, longest)
}

type summariser struct {
	tallies map[string]*tally
	notes   []message.Message
	// slowed counts the measurements at a lowered clock.
	slowed int
}

// Summarise reads a capture file, or all captures under a folder. It keeps one number for each launch.
func Summarise(path string) (*Summary, error) {
	files, leftOut, err := find(path)
	if err != nil {
		return nil, err
	}
	s := summariser{tallies: map[string]*tally{}}
	for _, file := range leftOut {
		s.note("%s is left out, since it may be a copy of the profiler's own file; give its path to read it", filepath.Base(file))
	}
	for _, file := range files {
		if err := withTable(file, func(t *table) error { return s.read(t, file) }); err != nil {
			return nil, err
		}
	}
	return s.finish(files), nil
}

func (s *summariser) read(t *table, file string) error {
	switch t.kind {
	case launchRows:
		t.launches(func(l Launch) { s.addLaunch(t, l) })
	case statistics:
		s.readStatistics(t)
	case basicInfo:
		return s.readBasicInfo(t, file)
	case coreRows:
		basic := sibling(file, "OpBasicInfo")
		if basic == "" {
			return message.Errorf("this file of msprof op does not name its kernel; put its OpBasicInfo.csv beside it")
		}
		return withTable(basic, func(t *table) error { return s.readBasicInfo(t, basic) })
	}
	return nil
}

func (s *summariser) tallyOf(t *table, name string) *tally {
	k := s.tallies[name]
	if k == nil {
		if len(s.tallies) == maxKernels {
			t.fail("more than the limit of %d different kernels; split the capture", maxKernels)
		}
		name = strings.Clone(name) // it is part of its whole row
		k = &tally{Kernel: Kernel{Name: strings.ToValidUTF8(name, "\uFFFD"), MinUS: math.Inf(1)}}
		s.tallies[name] = k
	}
	return k
}

func (s *summariser) addLaunch(t *table, l Launch) *tally {
	k := s.tallyOf(t, l.Kernel())
	k.Count++
	if l.Timed {
		k.addTimes(1, l.US, l.US, l.US)
		k.durations = append(k.durations, l.US)
		k.pipes.Add(l)
	}
	return k
}

func (s *summariser) readStatistics(t *table) {
	name, count, total := t.column("optype"), t.column("count"), t.column("totaltimeus")
	shortest, longest := t.column("mintimeus"), t.column("maxtimeus")
	for t.next() {
		if t.text(name) == "" {
			s.note("rows without an %s are left out", t.names[name])
			continue
		}
		n, hasCount := t.number(count)
		us, hasTotal := t.number(total)
		if !hasCount || !hasTotal || n < 1 || n > math.MaxInt32 || n != math.Trunc(n) {
			t.fail("%s needs a whole %q and a %q", t.text(name), t.names[count], t.names[total])
			return
		}
		low, _ := t.number(shortest)
		high, _ := t.number(longest)
		k := s.tallyOf(t, t.text(name))
		k.Count += int(n)
		k.addTimes(int(n), us, low, high)
	}
	s.note("op_statistic has totals only; give op_summary or kernel_details for medians")
}

func (s *summariser) note(format string, args ...any) {
	s.notes = message.Add(s.notes, message.New(format, args...))
}

func (s *summariser) finish(files []string) *Summary {
	kernels, untimed := []Kernel{}, 0
	for _, k := range s.tallies {
		untimed += k.Count - k.timed
		if n := len(k.durations); n > 0 && n == k.timed {
			k.MedianUS = new(math.Round(Median(k.durations)*1e4) / 1e4)
		}
		if k.timed > 0 {
			k.MeanUS = round(k.TotalUS / float64(k.timed))
		}
		if k.bytesUS > 0 {
			k.BandwidthGBs = round(k.bytes / k.bytesUS / 1e3)
		}
		k.TotalUS, k.MinUS, k.MaxUS, k.Pipes = round(k.TotalUS), round(min(k.MinUS, k.MaxUS)), round(k.MaxUS), k.pipes.Shares()
		kernels = append(kernels, k.Kernel)
	}
	slices.SortFunc(kernels, func(a, b Kernel) int { return cmp.Or(cmp.Compare(b.TotalUS, a.TotalUS), cmp.Compare(a.Name, b.Name)) })
	if untimed > 0 {
		s.note("%d of the launches have no duration; they are counted, but add no time", untimed)
	}
	if s.slowed > maxSlowNotes {
		s.note("%d more measurements ran at a lowered clock", s.slowed-maxSlowNotes)
	}
	if len(kernels) == 0 {
		s.note("no kernel was recorded; check that the program launched one while it was profiled")
	}
	return &Summary{Files: files, Kernels: kernels, Notes: s.notes}
}

// Median sorts the times, of which there must be some, and returns their median.
func Median(us []float64) float64 {
	slices.Sort(us)
	return (us[(len(us)-1)/2] + us[len(us)/2]) / 2
}

// round keeps the three decimals that the profilers give.
func round(x float64) float64 { return math.Round(x*1e3) / 1e3 }
