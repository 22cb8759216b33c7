package work

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/project"
	source "github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// places finds the lines of an operator at which advice is given.
type places struct {
	op    *project.Operator
	files []string
}

func placesOf(op *project.Operator) places {
	return places{op, slices.Concat(op.Sources(), op.Dependencies())}
}

// own returns a place in the repository. For one in Catlass that is where the tile is chosen, and for any other the kernel.
func (p places) own(at worker.Place) (place worker.Place, isExact bool) {
	if at.Path = path.Clean(at.Path); at.Line > 0 && p.op.Project.Files.Has(at.Path) && !strings.Contains(at.Path, "catlass/include/") {
		return at, true
	}
	if tile, found := p.find("GemmShape<"); found {
		return tile, false
	}
	if kernels := p.op.Kernels(); len(kernels) > 0 {
		return worker.Place{Path: kernels[0].Path, Line: kernels[0].Line}, false
	}
	return worker.Place{Path: xslices.At(p.files, 0), Line: 1}, false
}

func (p places) find(text string) (worker.Place, bool) {
	for _, file := range p.files {
		if before, _, found := strings.Cut(p.op.Project.Content(file), text); found {
			return worker.Place{Path: file, Line: strings.Count(before, "\n") + 1}, true
		}
	}
	return worker.Place{}, false
}

// ofLaunch returns the line at which the host chooses the number of cores, if there is only one such line.
func (p places) ofLaunch() (worker.Place, bool) {
	var found []worker.Place
	for _, file := range xslices.Filter(p.op.Sources(), project.IsCpp) {
		if project.IsForOtherChips(file, p.op.Settings().Chip().Family) || project.IsNamedFor950(file) {
			continue
		}
		text := p.op.Project.Content(file)
		for i, line := range strings.Split(text, "\n") {
			if strings.Contains(line, "SetBlockDim(") {
				found = append(found, worker.Place{Path: file, Line: i + 1})
			}
		}
		for _, launch := range source.In(text) {
			found = append(found, worker.Place{Path: file, Line: launch.Line})
		}
	}
	return xslices.At(found, 0), len(found) == 1
}
