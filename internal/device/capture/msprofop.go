package capture

import (
	"os"
	"path/filepath"
	"strings"
)

// readBasicInfo reads one measurement of msprof op, whose metrics are in other files of the same folder.
func (s *summariser) readBasicInfo(t *table, file string) error {
	m, err := readCoreMetrics(file)
	if err != nil {
		return err
	}
	current, rated := t.column("currentfreq"), t.column("ratedfreq")
	t.launches(func(l Launch) {
		l.pipes = m.pipes
		// A file that lacks some blocks would give too low a bandwidth.
		if k := s.addLaunch(t, l); m.bytes > 0 && m.blocks >= l.blocks {
			k.bytes += m.bytes
			k.bytesUS += l.US
		}
		now, known := t.number(current)
		if full, _ := t.number(rated); known && now < full {
			s.slowed++
			if s.slowed <= maxSlowNotes {
				s.note("%s ran at %g of %g MHz, so its time is too long; raise --warm-up", l.Kernel(), now, full)
			}
		}
	})
	return nil
}

// coreMetrics has the pipes averaged over the cores, and the bytes that so many blocks moved to and from main memory.
type coreMetrics struct {
	pipes  pipes
	bytes  float64
	blocks int
}

func readCoreMetrics(basic string) (m coreMetrics, err error) {
	if file := sibling(basic, "PipeUtilization"); file != "" {
		err = withTable(file, m.readPipes)
	}
	if file := sibling(basic, "Memory"); file != "" && err == nil {
		err = withTable(file, m.readMemory)
	}
	return m, err
}

func (m *coreMetrics) readPipes(t *table) error {
	columns := t.pipeColumns()
	sums, cores := make([]float64, len(columns)), make([]float64, len(columns))
	for t.next() {
		for i, p := range columns {
			if share, ok := t.number(p.column); ok {
				sums[i] += share
				cores[i]++
			}
		}
	}
	for i, p := range columns {
		m.pipes[p.pipe] = max(m.pipes[p.pipe], sums[i]/max(1, cores[i]))
	}
	return t.err
}

func (m *coreMetrics) readMemory(t *table) error {
	reads, writes, blocks := t.column("readmainmemorydataskb"), t.column("writemainmemorydataskb"), t.column("blockid")
	for t.next() {
		readKB, _ := t.number(reads)
		writtenKB, _ := t.number(writes)
		block, _ := t.number(blocks)
		m.bytes += (readKB + writtenKB) * 1024
		m.blocks = max(m.blocks, int(block)+1)
	}
	return t.err
}

// sibling returns the file Name.csv or Name_<time>.csv beside another, or "".
func sibling(file, name string) string {
	entries, _ := os.ReadDir(filepath.Dir(file)) // a folder that cannot be listed has no siblings to offer
	for _, entry := range entries {
		stem, isCSV := strings.CutSuffix(strings.ToLower(entry.Name()), ".csv")
		stem, _, _ = strings.Cut(stem, "_")
		if isCSV && strings.EqualFold(stem, name) {
			return filepath.Join(filepath.Dir(file), entry.Name())
		}
	}
	return ""
}
