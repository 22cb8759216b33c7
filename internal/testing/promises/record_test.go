package promises

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

const (
	libraryFile = "testdata/library.txtar"
	resultFile  = "testdata/result.json"
	statusFile  = "testdata/status.json"
	kernel      = "csrc/ops/swish/op_kernel/swish.cpp"
)

var checkout = flag.String("release", "", "a checkout of the first release, from which TestRecord writes testdata")

// release is a checkout whose programs are in bin/.
type release struct {
	t      *testing.T
	source string
}

func current(t *testing.T) release { return release{t, filepath.Dir(testrig.Programs(t))} }

func (r release) run(repo *testrig.Repo, words ...string) testrig.Outcome {
	return repo.RunFile(nil, filepath.Join(r.source, "bin", words[0]), words[1:]...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

// storedLibrary returns a library with the configuration, the reports and the hooks that the first release wrote.
func storedLibrary(t *testing.T) *testrig.Repo {
	repo := testrig.NewRepo(t)
	for _, file := range txtar.Parse([]byte(read(t, libraryFile))).Files {
		repo.Write(file.Name, string(file.Data))
	}
	repo.Commit("library")
	hooks, _ := filepath.Glob(filepath.Join(repo.Dir, ".git/hooks/*"))
	for _, hook := range hooks {
		must(t, os.Chmod(hook, 0o755))
	}
	return repo
}

func breakKernel(repo *testrig.Repo) {
	repo.Replace(kernel, "inQueueX.FreeTensor(xLocal);", "inQueueX.FreeTensor(xLocal); std::sqrt(1.0f);")
	repo.Git("add", kernel)
}

// everySetting goes after what init writes.
const everySetting = `
exclude: [vendored]
rules: {catlass/*: off}
builds: [{paths: [other], command: bash build.sh, wheel: dist/*.whl, timeout: 2h}]
tests: [{operators: [other], command: python check.py, script: true}]
waivers: [{operator: other, check: performance, reason: a shared runner, until: 2099-01-31}]
overrides: [{operators: [swish], skip: [performance], precision: {tolerances: {int8: {max_abs: 1}}}}]
`

func TestRecord(t *testing.T) {
	if *checkout == "" {
		t.Skip("give -release")
	}
	first, repo, out := release{t, *checkout}, testrig.NewRepo(t), t.TempDir()
	must(t, os.CopyFS(repo.Dir, os.DirFS(filepath.Join(*checkout, "examples"))))
	repo.Commit("examples")
	succeed := func(words ...string) {
		if outcome := first.run(repo, words...); outcome.Code != 0 {
			t.Fatal(outcome)
		}
	}
	succeed("opdev-hook", "init")
	repo.Write(".opdev.yml", repo.Read(".opdev.yml")+everySetting)
	repo.Commit("configuration")
	succeed("opdev-action", "run", "--device", "cpu", "--op", "swish", "--write-reports", "--out", out)
	repo.Commit("reports")
	succeed("opdev-hook", "install")

	var library txtar.Archive
	names := repo.Git("ls-files", ":!triton_ops", ":!cmake", ":!python", ":!.github")
	for _, name := range append(strings.Fields(names), ".git/hooks/pre-commit", ".git/hooks/pre-merge-commit", ".git/hooks/pre-push") {
		library.Files = append(library.Files, txtar.File{Name: name, Data: []byte(repo.Read(name))})
	}
	write := func(name, text string) { must(t, os.WriteFile(name, []byte(text), 0o644)) }
	write(libraryFile, string(txtar.Format(&library)))
	write(resultFile, read(t, filepath.Join(out, "result.json")))
	write(statusFile, first.run(storedLibrary(t), "opdev-hook", "status", "--format", "json").Stdout)
	write(surfaceFile, strings.Join(first.surface(), "\n")+"\n")
}
