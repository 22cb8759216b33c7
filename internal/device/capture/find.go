package capture

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// A capture holds the same launches in several files. These are the kinds, best first.
const (
	kernelDetails = iota
	opSummary
	renamedLaunches
	opBasicInfo
	opStatistic
	renamedStatistic
	noSource
)

// sources are the beginnings of the names that the profilers give.
var sources = map[string]int{"kernel_details": kernelDetails, "op_summary": opSummary, "opbasicinfo": opBasicInfo, "op_statistic": opStatistic}

func sourceByName(name string) int {
	for prefix, source := range sources {
		if strings.HasPrefix(strings.ToLower(path.Base(name)), prefix) {
			return source
		}
	}
	return noSource
}

// sourceByHeader recognises a file that has been renamed. It asks for more than a table needs, since the profilers'
// other files have names and durations too.
func sourceByHeader(file string) int {
	source := noSource
	_ = withTable(file, func(t *table) error { // any other file is passed over
		switch {
		case t.kind == launchRows && t.column("taskdurationus", "acceleratorcore") >= 0:
			source = renamedLaunches
		case t.kind == statistics:
			source = renamedStatistic
		}
		return nil
	})
	return source
}

// finder picks the best files of each capture under a folder.
type finder struct {
	top      string
	captures map[string]*choice
	// renamed are the files with a row for each launch that were known by their header; notCSV is one known only by its name.
	renamed []string
	notCSV  string
}

type choice struct {
	rank int
	// files has the latest export of each part.
	files map[string]string
}

func (f *finder) consider(name string) {
	file, source := filepath.Join(f.top, name), sourceByName(name)
	if !strings.EqualFold(path.Ext(name), ".csv") {
		if source != noSource {
			f.notCSV = file
		}
		return
	}
	if source == noSource {
		source = sourceByHeader(file)
	}
	switch source {
	case noSource:
		return
	case renamedLaunches:
		f.renamed = append(f.renamed, file)
	}
	rank := 2 * source
	if path.Base(path.Dir(name)) == "summary" { // the older layout
		rank++
	}
	root := captureOf(filepath.Base(f.top), name)
	if f.captures[root] == nil || rank < f.captures[root].rank {
		f.captures[root] = &choice{rank, map[string]string{}}
	}
	if rank == f.captures[root].rank {
		f.captures[root].files[withoutExportTime(name)] = file // names come in order
	}
}

// find returns the files to read for a path, so that no launch is counted twice, and the renamed ones that it leaves out.
func find(top string) (files, leftOut []string, err error) {
	info, err := os.Stat(top)
	if err != nil {
		return nil, nil, err
	}
	if !info.IsDir() {
		return []string{top}, nil, nil
	}
	f := finder{top: top, captures: map[string]*choice{}}
	err = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink) {
			f.consider(name)
		}
		return err
	})
	if err != nil {
		return nil, nil, message.Errorf("%s: %w", top, err)
	}
	for _, c := range f.captures {
		files = slices.AppendSeq(files, maps.Values(c.files))
	}
	switch {
	case len(files) > 0:
		slices.Sort(files)
		return files, slices.DeleteFunc(f.renamed, func(file string) bool { return slices.Contains(files, file) }), nil
	case f.notCSV != "":
		return nil, nil, message.Errorf("%s does not end in .csv; save it as CSV, or give that file's path instead of its folder's", f.notCSV)
	}
	return nil, nil, message.Errorf("%s holds no op_summary, kernel_details, op_statistic or OpBasicInfo CSV file; if it holds a PROF_ folder, run `msprof --export=on --output=FOLDER` on that", top)
}

// captureOf returns the folder of the profiler run that a file belongs to.
func captureOf(top, name string) string {
	folders := view.Ancestors(name)
	for _, dir := range slices.Backward(folders) {
		base := path.Base(dir)
		if dir == "." {
			base = top
		}
		if strings.HasPrefix(base, "PROF_") || strings.HasSuffix(base, "_ascend_pt") {
			return dir
		}
	}
	return folders[0]
}

// withoutExportTime drops the 14-digit time that each new export of a capture puts in its file names.
func withoutExportTime(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if rest := strings.TrimRight(stem, "0123456789"); len(stem)-len(rest) == 14 && !strings.Contains(strings.ToLower(path.Base(name)), "opbasicinfo") {
		return rest
	}
	return stem
}
