// Package ruletest runs rules on small repositories in tests.
package ruletest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// Archive returns the files of a txtar archive.
func Archive(t testing.TB, archive string) fs.FS {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Project returns the project in a file system, under its own .opdev.yml.
func Project(t testing.TB, files fs.FS) *project.Project {
	t.Helper()
	tree, err := view.Walk(files)
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(tree, engine.RuleIDs())
	if err != nil {
		t.Fatal(err)
	}
	p := project.New(tree, cfg)
	p.Disk = files
	return p
}

// Findings returns what the rules find, notes included. A file that cannot be checked fails the test.
func Findings(t testing.TB, rules []*checks.Rule, files fs.FS) []checks.Finding {
	t.Helper()
	report := engine.All(Project(t, files), engine.Options{Rules: rules})
	for _, problem := range report.Problems {
		t.Error(problem)
	}
	return inspect.Worded(report.Findings, report.Language)
}

var mark = regexp.MustCompile(`\bwant((?:[ ,]+[a-z]+/[a-z0-9-]*[a-z0-9])+)`)

// Fixtures runs the rules on each .txtar file in a folder, and wants exactly the findings that
// are marked on their lines with "want family/id".
func Fixtures(t *testing.T, rules []*checks.Rule, dir string) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no fixtures in %s: %v", dir, err)
	}
	for _, name := range names {
		t.Run(project.Stem(filepath.Base(name)), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var want, got, details []string
			for _, file := range txtar.Parse(data).Files {
				for i, line := range strings.Split(string(file.Data), "\n") {
					for _, match := range mark.FindAllStringSubmatch(line, -1) {
						for _, rule := range strings.Fields(strings.ReplaceAll(match[1], ",", " ")) {
							want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, rule))
						}
					}
				}
			}
			for _, f := range Findings(t, rules, Archive(t, string(data))) {
				got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule))
				details = append(details, fmt.Sprintf("%s:%d %s: %s", f.Path, f.Line, f.Rule, f.Message))
			}
			slices.Sort(want)
			slices.Sort(got)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s\n%s", diff, strings.Join(details, "\n"))
			}
		})
	}
}
