package capture

import (
	"os"
	"path/filepath"
	"strings"
)

// readBasicInfo reads one measurement of msprof op, whose metrics are in other files of the same folder.
func (s *summariser) readBasicInfo(t *table, file string) error {
	pipes, bytes, err := coreMetrics(file)
	if err != nil {
		return err
	}
	current, rated := t.column("currentfreq"), t.column("ratedfreq")
	t.launches(func(l Launch) {
		l.Pipes = pipes
		if k := s.addLaunch(t, l); bytes > 0 {
			k.bytes, k.bytesUS = k.bytes+bytes, k.bytesUS+l.US
		}
		now, known := t.number(current)
		if full, _ := t.number(rated); known && now < full {
			s.note("%s ran at %g of %g MHz, so its time is too long; raise --warm-up", l.Kernel(), now, full)
		}
	})
	return nil
}

// coreMetrics returns the pipes averaged over the cores, and the bytes that all cores moved to and from main memory.
func coreMetrics(basic string) (pipes Pipes, bytes float64, err error) {
	if file := sibling(basic, "PipeUtilization"); file != "" {
		err = withTable(file, func(t *table) error {
			columns := t.pipeColumns()
			sums, cores := make([]float64, len(columns)), make([]float64, len(columns))
			for t.next() {
				for i, p := range columns {
					if share, ok := t.number(p.column); ok {
						sums[i], cores[i] = sums[i]+share, cores[i]+1
					}
				}
			}
			for i, p := range columns {
				pipes[p.pipe] = max(pipes[p.pipe], sums[i]/max(1, cores[i]))
			}
			return nil
		})
	}
	if file := sibling(basic, "Memory"); file != "" && err == nil {
		err = withTable(file, func(t *table) error {
			for t.next() {
				read, _ := t.number(t.column("readmainmemorydataskb"))
				written, _ := t.number(t.column("writemainmemorydataskb"))
				bytes += (read + written) * 1024
			}
			return nil
		})
	}
	return pipes, bytes, err
}

// sibling returns the file Name.csv or Name_<time>.csv beside another, or "".
func sibling(file, name string) string {
	entries, _ := os.ReadDir(filepath.Dir(file)) // a folder that cannot be listed has no siblings to offer
	for _, entry := range entries {
		stem, isCSV := strings.CutSuffix(strings.ToLower(entry.Name()), ".csv")
		if stem, _, _ = strings.Cut(stem, "_"); isCSV && strings.EqualFold(stem, name) {
			return filepath.Join(filepath.Dir(file), entry.Name())
		}
	}
	return ""
}
