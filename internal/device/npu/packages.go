package npu

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// packagePath lists the vendor folders in which CANN and extensions look for an operator before they take CANN's own.
// It is also where a .run file installs itself, unless it is given --install-path.
const packagePath = "ASCEND_CUSTOM_OPP_PATH"

const installLimit = 10 * time.Minute

// packageWatch finds the custom packages that a build installs. A package is named by its folder, vendors/NAME.
type packageWatch struct {
	// scratch is this build's own folder.
	tree, scratch string
	began         time.Time
	// elsewhere are the folders that an installer may be given, and that every tree and job then shares.
	elsewhere []string
}

// installed returns the packages of this build, and those among them that it had to copy from a shared folder.
// Those under sites, from which Python imports, come first, since a library puts its own in front when it is imported.
func (w packageWatch) installed(sites []string, log string) (packages, shared []string, err error) {
	found := xslices.FlatMap(append(slices.Clone(sites), w.scratch), func(dir string) []string { return packagesUnder(dir, "**/vendors/*/") })
	for _, m := range regexp.MustCompile(`\[ (?:source (/.+)/bin/set_env\.bash|export LD_LIBRARY_PATH=(/.+)/op_api/lib/)`).FindAllStringSubmatch(log, -1) {
		found = append(found, packagesUnder(m[1]+m[2], "")...)
	}
	for _, dir := range w.elsewhere {
		found = append(found, packagesUnder(dir, "{,vendors/*/}")...)
	}
	for i, dir := range found {
		if slices.Contains(found[:i], dir) || !changedSince(dir, w.began) || w.isRepacked(dir) {
			continue
		}
		if !within(dir, w.tree) && !within(dir, w.scratch) {
			shared = append(shared, dir)
			copied := filepath.Join(w.scratch, fmt.Sprint("copy-", i), "vendors", filepath.Base(dir))
			if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
				return nil, nil, err
			}
			dir = copied
		}
		packages = append(packages, dir)
	}
	return packages, shared, nil
}

// isRepacked reports whether a package in the scratch folder came, through a wheel, from one that an earlier build left in the tree.
func (w packageWatch) isRepacked(pkg string) bool {
	if !within(pkg, w.scratch) {
		return false
	}
	twins := slices.DeleteFunc(packagesUnder(w.tree, "**/vendors/*/"), func(other string) bool { return other == pkg || !isCopyOf(pkg, other) })
	return len(twins) > 0 && !slices.ContainsFunc(twins, func(twin string) bool { return changedSince(twin, w.began) })
}

func isCopyOf(dir, original string) bool {
	return !slices.ContainsFunc(filesUnder(dir, "**", doublestar.WithFilesOnly()), func(file string) bool {
		copied, _ := os.ReadFile(file)
		content, err := os.ReadFile(filepath.Join(original, strings.TrimPrefix(file, dir)))
		return err != nil || !bytes.Equal(copied, content)
	})
}

// apiLibraries returns the shared libraries that hold the packages' aclnn functions.
func apiLibraries(packages []string) (libraries []string) {
	return xslices.FlatMap(packages, func(pkg string) []string { return filesUnder(pkg, "op_api/lib/*.so") })
}

func packagesUnder(dir, glob string) []string {
	if !filepath.IsAbs(dir) {
		return nil
	}
	return xslices.Map(filesUnder(dir, glob+"op_impl"), filepath.Dir)
}

// filesUnder returns the absolute paths of what matches a glob. It does not follow links, which can lead into CANN.
func filesUnder(dir, glob string, options ...doublestar.GlobOption) []string {
	names, _ := doublestar.Glob(os.DirFS(dir), glob, append(options, doublestar.WithNoFollow())...) // what cannot be listed is not found
	return xslices.Map(names, func(name string) string { return filepath.Join(dir, name) })
}

func within(file, dir string) bool {
	file, _ = filepath.EvalSymlinks(file)
	dir, _ = filepath.EvalSymlinks(dir)
	inside, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(inside)
}

// changedSince reports whether a file in a folder was written at or after a time.
func changedSince(dir string, since time.Time) bool {
	return slices.ContainsFunc(filesUnder(dir, "**", doublestar.WithFilesOnly()), func(file string) bool { return !disk.Modified(file).Before(since) })
}

// holds reports whether a package has one of the operator types for a family of chips, or for the AI CPU.
// Where it lists compiled kernels, the type must be among those: else CANN would look for one of its own.
func holds(pkg string, types []string, family chip.Family) bool {
	lists := listsOf(pkg, "op_impl/**/config/{,*/}*.json", family)
	if compiled := listsOf(pkg, "op_impl/**/config/*/binary_info_config.json", family); len(compiled) > 0 {
		lists = slices.Concat(compiled, listsOf(pkg, "op_impl/cpu/config/*.json", family))
	}
	return slices.ContainsFunc(lists, func(operators map[string]json.RawMessage) bool {
		return slices.ContainsFunc(types, func(name string) bool { return operators[name] != nil })
	})
}

// listsOf returns what some of a package's files say of each operator type, for a family of chips.
func listsOf(pkg, glob string, family chip.Family) []map[string]json.RawMessage {
	var lists []map[string]json.RawMessage
	for _, file := range filesUnder(pkg, glob) {
		if unit := filepath.Base(filepath.Dir(file)); unit != "config" && family != "" && chip.FamilyOfUnit(unit) != family {
			continue
		}
		var operators map[string]json.RawMessage
		if text, _ := os.ReadFile(file); json.Unmarshal(text, &operators) == nil {
			lists = append(lists, operators)
		}
	}
	return lists
}

// install runs the installers of custom packages, into a build's own folder.
func (n *npu) install(ctx context.Context, installers []string, scratch string, env []string) outcome.Stage {
	// An installer leaves folders that their owner may not write, and so not remove.
	defer func() {
		for _, dir := range filesUnder(scratch, "**/") {
			_ = os.Chmod(dir, 0o755) // if that fails, so does only the removal of a scratch folder
		}
	}()
	for i, installer := range installers {
		n.options.Progress("installing %s", filepath.Base(installer))
		args := []string{"bash", installer, "--quiet", "--install-path=" + filepath.Join(scratch, fmt.Sprint("package-", i))}
		command := proc.Command{Args: args, Dir: scratch, Env: env, Limit: installLimit}
		if ending := (diagnose.Step{Command: command, Name: "install", OutDir: n.options.OutDir}).Run(ctx); ending.Err != nil {
			return ending.Stage(message.New("the custom package %s could not be installed", filepath.Base(installer)))
		}
	}
	return outcome.Stage{Status: result.Pass}
}

// withPackages puts the packages in front, as their set_env.bash would. An extension reads the path once, when it is loaded.
func withPackages(env, packages []string) []string {
	for _, pkg := range slices.Backward(packages) {
		env = environ.Prepend(environ.Prepend(env, packagePath, pkg), "LD_LIBRARY_PATH", filepath.Join(pkg, "op_api", "lib"))
	}
	return env
}
