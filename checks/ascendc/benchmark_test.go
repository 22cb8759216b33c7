package ascendc_test

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ascend-opdev/opdev/checks/ascendc"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// BenchmarkCheckAllAgainstParsing runs every rule on the library in OPDEV_CORPUS, else on copies of the examples.
// Beside it, on as many cores, it parses the C++ and Triton files that are checked, and then the kernels alone.
func BenchmarkCheckAllAgainstParsing(b *testing.B) {
	files := os.DirFS(os.Getenv("OPDEV_CORPUS"))
	if os.Getenv("OPDEV_CORPUS") == "" {
		files = copiesOfExamples(b, 200)
	}
	var sources, kernels []string
	p := ruletest.Project(b, files)
	for _, name := range p.Files.Paths() {
		if p.Ignored(name) || !project.IsCpp(name) && (!project.IsPython(name) || !p.IsTritonAscend(name)) {
			continue
		}
		if sources = append(sources, name); project.IsPython(name) || kernel.IsDeviceCode(p, name) {
			kernels = append(kernels, name)
		}
	}
	var checking, parsing, parsingKernels cost
	fresh := func() *project.Project { return project.New(p.Files, p.Config) }
	for b.Loop() {
		checking.add(b, func() { engine.All(fresh(), engine.Options{}) })
		parsing.add(b, func() { parseAll(fresh(), sources) })
		parsingKernels.add(b, func() { parseAll(fresh(), kernels) })
	}
	b.ReportMetric(checking.wall.Seconds()/float64(b.N), "check-s")
	b.ReportMetric(checking.wall.Seconds()/parsing.wall.Seconds(), "check/parse")
	b.ReportMetric(checking.wall.Seconds()/parsingKernels.wall.Seconds(), "check/parse-kernels")
	b.ReportMetric(checking.cpu.Seconds()/float64(b.N), "check-cpu-s")
	b.ReportMetric(checking.cpu.Seconds()/parsing.cpu.Seconds(), "cpu-check/parse")
	b.ReportMetric(checking.cpu.Seconds()/parsingKernels.cpu.Seconds(), "cpu-check/parse-kernels")
}

// cost is time on the clock, and time on the processors, which a busy machine disturbs less.
type cost struct{ wall, cpu time.Duration }

func (c *cost) add(b *testing.B, work func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	start, before := time.Now(), used()
	work()
	c.wall, c.cpu = c.wall+time.Since(start), c.cpu+used()-before
}

func parseAll(p *project.Project, files []string) {
	parallel.Each(files, func(name string) {
		p.Syntax(name)
		p.Forget([]string{name})
	})
}

// BenchmarkOneOperator is this family's share of a staged check.
func BenchmarkOneOperator(b *testing.B) {
	p := ruletest.Project(b, copiesOfExamples(b, 1))
	var checking cost
	checking.add(b, func() {
		for b.Loop() {
			engine.All(project.New(p.Files, p.Config), engine.Options{Rules: ascendc.Rules()})
		}
	})
	b.ReportMetric(checking.cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// copiesOfExamples returns a library whose operators have the sources of an example, each under a name of its own.
func copiesOfExamples(b *testing.B, count int) fs.FS {
	const name = "swish"
	examples := ruletest.Project(b, os.DirFS(testrig.Source("examples")))
	files := fstest.MapFS{}
	found, err := examples.Find(name)
	if err != nil {
		b.Fatal(err)
	}
	for _, source := range found[0].Sources() {
		text, _ := examples.Text(source)
		for i := range count {
			rename := strings.NewReplacer(name, fmt.Sprintf("%s%d", name, i))
			files[rename.Replace(source)] = &fstest.MapFile{Data: []byte(rename.Replace(text))}
		}
	}
	return files
}
