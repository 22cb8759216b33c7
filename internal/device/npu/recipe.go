package npu

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const (
	defaultBuildCommand = `bash build.sh "$SOC_VERSION"`
	// libraryCommand is for the build.sh of CANN's operator libraries, and projectCommand for that of a project which msopgen made.
	libraryCommand = `bash build.sh --pkg --soc="$OPDEV_SOC_FAMILY" ${OPDEV_OPERATORS:+--ops="$OPDEV_OPERATORS"}`
	projectCommand = `bash build.sh`
)

// buildKey tells apart the builds that have to run separately.
type buildKey struct {
	tree, dir string
	// paths are those of the configured build, if there is one.
	paths   string
	command string
	catlass bool
}

// recipe returns the first configured build that matches one of the names, else the kernel root's own. The last name is a path.
func recipe(tree string, root *project.Root, names ...string) (config.Build, buildKey) {
	spec, _ := root.Project.ConfiguredBuild(names...)
	dir := path.Clean(cmp.Or(spec.Dir, root.Dir))
	if spec.PythonPath == "" && spec.Command == "" {
		spec.Command = defaultCommand(root.Project, dir, names[len(names)-1])
	}
	return spec, buildKey{tree: tree, dir: dir, paths: strings.Join(spec.Paths, "\n"), command: spec.Command}
}

func defaultCommand(p *project.Project, dir, built string) string {
	switch style := p.BuildStyle(dir); {
	case style == project.LibraryBuild && strings.HasPrefix(built, path.Join(dir, "experimental")+"/"):
		return libraryCommand + " --experimental"
	case style == project.LibraryBuild:
		return libraryCommand
	case style == project.ProjectBuild:
		return projectCommand
	}
	return defaultBuildCommand
}

// operatorsOf returns the names of the operators that one run of a build is to make: the target, and those of its peers that have the same build.
func (n *npu) operatorsOf(target device.Target, key buildKey) []string {
	peers := slices.DeleteFunc(append([]*project.Operator{target.Operator}, target.With...), func(op *project.Operator) bool {
		_, own := recipe(target.Dir, op.Root(), op.Name, op.Path())
		return own != key || op.IsTriton() || op.Kind() == project.KindOpDef && op.OpDefs().Excludes(n.chip.Family)
	})
	return xslices.SortedSet(xslices.Map(peers, func(op *project.Operator) string { return cmp.Or(op.Home, op).Name }))
}
