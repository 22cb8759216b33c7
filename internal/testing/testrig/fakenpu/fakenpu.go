// Package fakenpu stands in for an Ascend runner in tests: CANN, npu-smi, CMake, a custom package's installer,
// msprof and torch_npu.
// The example library builds and runs on it unchanged. Its operators are computed with PyTorch on the CPU, and
// their times are made up: from the recorded captures when OPDEV_SAMPLES is set, else from a fixed series.
package fakenpu

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

//go:embed all:files
var files embed.FS

// What the runner has.
const (
	SoC  = "Ascend910B3"
	CANN = "8.5.0"
)

// Runner is a machine with two devices. Jobs that are given one Runner's Env share them.
type Runner struct {
	t testing.TB
	// Env is the whole environment of a job on it.
	Env []string
	// Dir holds it all, and Toolkit is CANN's folder.
	Dir, Toolkit string
}

// New sets up a runner. It skips the test if there is no Python with PyTorch.
func New(t testing.TB) *Runner {
	t.Helper()
	python := testrig.Python(t)
	r := &Runner{t: t, Dir: testrig.TempDir(t)}
	r.Toolkit = filepath.Join(r.Dir, "toolkit")
	r.must(fs.WalkDir(files, "files", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := files.ReadFile(name)
		if name = strings.TrimPrefix(name, "files/"); filepath.Base(filepath.Dir(name)) == "bin" {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		}
		r.Write(name, strings.Replace(string(data), "#!/usr/bin/env python3", "#!"+python, 1))
		return err
	}))
	r.Write("toolkit/aarch64-linux/ascend_toolkit_install.info", "package_name=Ascend-cann-toolkit\nversion="+CANN+"\n")
	r.Install("torch_npu", "2.14.0")
	r.Env = []string{
		"PATH=" + filepath.Join(r.Dir, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME=" + r.Dir,
		"ASCEND_HOME_PATH=" + r.Toolkit, "OPDEV_PYTHON=" + python, "OPDEV_LEASE_DIR=" + filepath.Join(r.Dir, "leases"),
		"FAKENPU=" + r.Dir, "OPDEV_SAMPLES=" + os.Getenv("OPDEV_SAMPLES"), "OMP_NUM_THREADS=1",
		"PIP_NO_INDEX=1", "PIP_DISABLE_PIP_VERSION_CHECK=1",
	}
	return r
}

// Write puts an executable file on the runner, such as another bin/npu-smi.
func (r *Runner) Write(name, content string) {
	r.t.Helper()
	path := filepath.Join(r.Dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	// A child that another test forks while the file is open would make it busy for exec.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	r.must(os.WriteFile(path, []byte(content), 0o755))
}

// Remove takes a file away, such as toolkit/bin/msprof.
func (r *Runner) Remove(name string) {
	r.t.Helper()
	r.must(os.RemoveAll(filepath.Join(r.Dir, name)))
}

// Install makes a Python package count as installed. With triton-ascend, kernels run in Triton's interpreter.
func (r *Runner) Install(name, version string) {
	r.t.Helper()
	r.Write("toolkit/python/"+strings.ReplaceAll(name, "-", "_")+"-"+version+".dist-info/METADATA", "Name: "+name+"\nVersion: "+version+"\n")
}

// Fault is something that can go wrong with the runner.
type Fault string

// The faults.
const (
	// DeviceBusy makes a process fail when it first uses the device.
	DeviceBusy Fault = "busy"
	// DiskFull makes a build fail.
	DiskFull Fault = "disk-full"
	// LostRow leaves the first launch out of a capture.
	LostRow Fault = "lost-row"
	// HalfOfTheRows ends a capture after half of its launches, NoRows after its header, and CutRow within its last value.
	HalfOfTheRows Fault = "half-rows"
	NoRows        Fault = "no-rows"
	CutRow        Fault = "cut-row"
	// UnknownMarkers gives the kernel of an atan another name.
	UnknownMarkers Fault = "unknown-markers"
	// UntranslatedIDs makes a profiler watch the host's first device, whichever the process takes for its first.
	UntranslatedIDs Fault = "untranslated-ids"
	// NoExport makes a profiler write no CSV file, and say nothing of it.
	NoExport Fault = "no-export"
	// NoOpExport does the same to msprof op alone.
	NoOpExport Fault = "no-op-export"
	// ProfilerHangs makes msprof never end.
	ProfilerHangs Fault = "hang"
	// ZeroTimes gives every duration of a capture as 0.
	ZeroTimes Fault = "zero-times"
)

// Inject makes a fault happen the next so many times that it can.
func (r *Runner) Inject(fault Fault, times int) {
	r.t.Helper()
	r.Write("faults/"+string(fault), strings.Repeat("x", times))
}

// Calls returns, in order, the lines of the stand-ins' journal that start with a word: "cmake", "catlass", "package", "msprof", "msprof-op", or "device".
func (r *Runner) Calls(word string) []string {
	journal, _ := os.ReadFile(filepath.Join(r.Dir, "journal")) // it is absent until something has run
	var calls []string
	for line := range strings.Lines(string(journal)) {
		if rest, ok := strings.CutPrefix(line, word+" "); ok {
			calls = append(calls, strings.TrimSpace(rest))
		}
	}
	return calls
}

// Behave makes an example operator's kernel misbehave from the next build on, by a comment in its source.
// The behaviours are listed in files/toolkit/python/torch_npu/examples.py.
func Behave(repo *testrig.Repo, operator, behaviour string) {
	kernel := "csrc/ops/" + operator + "/op_kernel/" + operator + ".cpp"
	repo.Write(kernel, repo.Read(kernel)+"// fakenpu: "+behaviour+"\n")
}

func (r *Runner) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
