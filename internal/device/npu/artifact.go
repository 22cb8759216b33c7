package npu

import (
	"archive/zip"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/repo/disk"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// defaultArtifacts is where builds usually leave their work. The first glob with a new file wins.
var defaultArtifacts = []string{"output/**/*.whl", "{,*/,*/*/}dist/*.whl", "output/**/*.so", "build/{,lib/}*.so"}

// defaultInstallers is where they leave a custom package.
const defaultInstallers = "{build_out,build,output}/*.run"

// artifact is what a build made, in the form in which Python loads it.
type artifact struct {
	pythonPath, libraries, imports []string
	// compiled are its shared libraries, and packages its custom packages.
	compiled, packages []string
	// inPlace has the times of the files that are loaded from the tree, where another build can replace them.
	inPlace map[string]time.Time
}

func (a *artifact) intact() bool {
	for file, made := range a.inPlace {
		if !disk.Modified(file).Equal(made) {
			return false
		}
	}
	return true
}

// watch tells the files that a build makes from those that were there before.
type watch struct {
	packageWatch
	dir   string
	spec  config.Build
	globs []string
	// installerGlob matches the custom packages that are yet to be installed, or is empty.
	installerGlob string
	// before has the true time of each earlier file, and marked the time that it has while the build runs.
	before, marked map[string]time.Time
}

// watchArtifacts dates earlier artifacts back, which also makes an incremental build produce them again.
func watchArtifacts(dir string, spec config.Build, packages packageWatch) *watch {
	w := &watch{packageWatch: packages, dir: dir, spec: spec, before: map[string]time.Time{}, marked: map[string]time.Time{}}
	w.globs = slices.DeleteFunc([]string{spec.Wheel, spec.Library}, func(glob string) bool { return glob == "" })
	if spec.Command == "" {
		return w
	}
	if w.installerGlob = spec.Package; len(w.globs) == 0 && spec.PythonPath == "" {
		w.globs, w.installerGlob = defaultArtifacts, cmp.Or(spec.Package, defaultInstallers)
	}
	longAgo := time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC) // a wheel cannot hold a date before 1980
	for _, file := range w.matches(slices.Concat(w.extensionGlobs(), w.globs, []string{w.installerGlob})...) {
		w.before[file] = disk.Modified(file)
	}
	for file := range w.before {
		_ = os.Chtimes(file, time.Time{}, longAgo) // another user's file keeps its time, which marks it as well
		w.marked[file] = disk.Modified(file)
	}
	return w
}

// extensionGlobs match the compiled code of packages that are built in place.
func (w *watch) extensionGlobs() (globs []string) {
	for _, module := range w.spec.Imports {
		if top, _, _ := strings.Cut(module, "."); w.spec.PythonPath != "" {
			globs = append(globs, path.Join(w.spec.PythonPath, top, "**/*.so"), path.Join(w.spec.PythonPath, top+"{,.*}.so"))
		}
	}
	return globs
}

func (w *watch) matches(globs ...string) (files []string) {
	for _, glob := range globs {
		base, pattern := doublestar.SplitPattern(glob)
		found, _ := doublestar.Glob(os.DirFS(filepath.Join(w.dir, base)), pattern, doublestar.WithFilesOnly())
		for _, name := range found {
			files = append(files, filepath.Join(w.dir, base, name))
		}
	}
	return files
}

func (w *watch) isOld(file string) bool {
	marked, ok := w.marked[file]
	return w.spec.Command == "" || ok && disk.Modified(file).Equal(marked)
}

func (w *watch) restore() {
	for file, was := range w.before {
		if w.isOld(file) {
			_ = os.Chtimes(file, time.Time{}, was) // as when it was dated back
		}
	}
}

// installers returns the .run files that the build made. A build that is not configured to make one may have installed it already.
func (w *watch) installers() []string {
	if installed, _, _ := w.installed(nil, ""); w.spec.Package == "" && len(installed) > 0 {
		return nil
	}
	return slices.DeleteFunc(w.matches(w.installerGlob), w.isOld)
}

// collect returns what the build made. A wheel is unpacked into the scratch folder; nothing is installed.
func (w *watch) collect(log string, installed bool) (artifact, outcome.Stage) {
	made := artifact{inPlace: map[string]time.Time{}}
	configured := w.spec.Wheel != "" || w.spec.Library != ""
	if w.spec.Package != "" && !installed {
		return made, w.nothingMade(w.spec.Package)
	}
	var files []string
	for _, glob := range w.globs {
		if installed && !configured && !strings.HasSuffix(glob, ".whl") {
			continue // such libraries are the parts of the package
		}
		fresh := slices.DeleteFunc(w.matches(glob), w.isOld)
		files = append(files, fresh...)
		if configured && len(fresh) == 0 {
			return made, w.nothingMade(glob)
		}
		if !configured && len(fresh) > 0 {
			break
		}
	}
	if len(files) == 0 && len(w.globs) > 0 && !installed {
		return made, w.nothingMade(slices.Concat(w.globs, []string{w.installerGlob})...)
	}
	for _, file := range files {
		if !strings.HasSuffix(file, ".whl") {
			made.libraries = append(made.libraries, file)
			made.addInPlace(file)
		} else if err := made.unpack(file, w.scratch); err != nil {
			return made, diagnose.Stage(message.New("the wheel %s cannot be unpacked", filepath.Base(file)), diagnose.Log(err.Error(), ""))
		}
	}
	if w.spec.PythonPath != "" {
		if stage := w.collectInPlace(&made); stage.Status != result.Pass {
			return made, stage
		}
	}
	if len(w.spec.Imports) > 0 {
		made.imports = w.spec.Imports
	}
	stage := w.collectPackages(&made, log)
	for _, folder := range w.spec.ImportPaths {
		if !made.addImportPath(folder) {
			return made, misconfigured(message.New("what the build made has no folder %s", folder), message.New("correct `import_paths` under `builds` in .opdev.yml"))
		}
	}
	return made, stage
}

func (w *watch) collectPackages(made *artifact, log string) outcome.Stage {
	stage := outcome.Stage{Status: result.Pass}
	if w.spec.Command == "" { // what changed meanwhile is another job's
		return stage
	}
	packages, shared, err := w.installed(made.pythonPath, log)
	if err != nil {
		return diagnose.Runner(message.New("the custom package cannot be copied"), err)
	}
	made.packages = packages
	for _, file := range apiLibraries(packages) {
		made.inPlace[file] = disk.Modified(file)
	}
	for _, pkg := range shared {
		stage.Warnings = append(stage.Warnings, message.New("the build installs its custom package as %s, where another job can replace it; run the installer without --install-path, and leave %s to opdev",
			pkg, packagePath))
	}
	return stage
}

func (a *artifact) addInPlace(library string) {
	a.compiled = append(a.compiled, library)
	a.inPlace[library] = disk.Modified(library)
}

// addImportPath adds a folder within those that Python imports from, and reports whether there is one.
func (a *artifact) addImportPath(folder string) bool {
	for _, site := range a.pythonPath {
		if dir := filepath.Join(site, folder); !disk.Modified(dir).IsZero() {
			a.pythonPath = append(a.pythonPath, dir)
			return true
		}
	}
	return false
}

func (w *watch) collectInPlace(made *artifact) outcome.Stage {
	dir := filepath.Join(w.dir, w.spec.PythonPath)
	if disk.Modified(dir).IsZero() {
		return misconfigured(message.New("the build's python_path %s does not exist", w.spec.PythonPath), message.New("correct it under `builds` in .opdev.yml"))
	}
	made.pythonPath = append(made.pythonPath, dir)
	extensions := w.matches(w.extensionGlobs()...)
	fresh := slices.DeleteFunc(slices.Clone(extensions), w.isOld)
	if len(extensions) > 0 && len(fresh) == 0 {
		return w.nothingMade(w.extensionGlobs()...)
	}
	for _, file := range fresh {
		made.addInPlace(file)
	}
	if len(made.compiled) == 0 && w.spec.Command != "" {
		// The package may load its library from anywhere in the tree, such as build/.
		for _, file := range filesUnder(w.tree, "**/*.so") {
			if !disk.Modified(file).Before(w.began) {
				made.addInPlace(file)
			}
		}
	}
	return outcome.Stage{Status: result.Pass}
}

func (w *watch) nothingMade(globs ...string) outcome.Stage {
	if old := w.matches(globs...); len(old) > 0 {
		name, _ := filepath.Rel(w.dir, old[0])
		return misconfigured(message.New("%s was there before the build and was not made again, so it is not loaded", name), message.New("have the build's command make it"))
	}
	return misconfigured(message.New("the build made nothing that matches %s", message.Or(globs)), message.New("give its `wheel`, `library`, `package` or `python_path` under `builds` in .opdev.yml"))
}

// unpack adds a wheel, and its top-level packages as the modules to import.
func (a *artifact) unpack(wheel, workDir string) error {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return err
	}
	defer archive.Close()
	dir, err := os.MkdirTemp(workDir, "wheel-")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, archive); err != nil {
		return message.Errorf("into %s: %w", dir, err)
	}
	a.compiled = append(a.compiled, filesUnder(dir, "**/*.so")...)
	data, _ := doublestar.Glob(os.DirFS(dir), "*.data/{purelib,platlib}")
	for _, site := range append([]string{"."}, data...) {
		site = filepath.Join(dir, site)
		a.pythonPath = append(a.pythonPath, site)
		modules, _ := doublestar.Glob(os.DirFS(site), "{*/__init__.py,*.py,*.cpython-*.so,*.abi3.so}")
		slices.Sort(modules)
		for _, module := range modules {
			if name := module[:strings.IndexAny(module, "/.")]; !slices.Contains([]string{"test", "tests", "examples", "benchmarks", "setup"}, name) {
				a.imports = append(a.imports, name)
			}
		}
	}
	return nil
}
