package capture

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/view"
)

// sources are the beginnings of file names, best first. A capture holds the same launches in several of them.
var sources = []string{"kernel_details", "op_summary", "opbasicinfo", "op_statistic"}

// find returns the files to read for a path, so that no launch is counted twice.
func find(top string) ([]string, error) {
	info, err := os.Stat(top)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{top}, nil
	}
	type choice struct {
		rank int
		// files has the latest export of each part.
		files map[string]string
	}
	captures := map[string]*choice{}
	err = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		base := strings.ToLower(path.Base(name))
		source := slices.IndexFunc(sources, func(prefix string) bool { return strings.HasPrefix(base, prefix) })
		if err != nil || entry.IsDir() || source < 0 || !strings.HasSuffix(base, ".csv") {
			return err
		}
		rank := 2 * source
		if path.Base(path.Dir(name)) == "summary" { // the older layout
			rank++
		}
		root := captureOf(filepath.Base(top), name)
		if captures[root] == nil || rank < captures[root].rank {
			captures[root] = &choice{rank, map[string]string{}}
		}
		if rank == captures[root].rank {
			captures[root].files[withoutExportTime(name)] = filepath.Join(top, name) // names come in order
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", top, err)
	}
	var files []string
	for _, c := range captures {
		files = slices.AppendSeq(files, maps.Values(c.files))
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no op_summary, kernel_details, op_statistic or OpBasicInfo CSV file; if it holds a PROF_ folder, run `msprof --export=on --output=FOLDER` on that", top)
	}
	slices.Sort(files)
	return files, nil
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
