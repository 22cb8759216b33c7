package worker

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/proc"
)

//go:embed python/launch.py python/opdev_worker/*.py python/opdev_worker/*/*.py
var python embed.FS

// Unpack writes the Python package opdev_worker into a new folder under workDir, and returns that folder.
func Unpack(workDir string) (string, error) {
	dir, err := os.MkdirTemp(workDir, "worker-")
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	sources, err := fs.Sub(python, "python")
	if err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, sources)
}

// Command unpacks the Python package, and returns the command that runs main(args) of its module entry.
// The caller sets the time limit and the streams.
func Command(workDir string, runtime Runtime, entry string, args ...string) (proc.Command, error) {
	dir, err := Unpack(workDir)
	return proc.Command{
		Args: slices.Concat([]string{runtime.Python, "-u", filepath.Join(dir, "launch.py"), entry}, args),
		Dir:  runtime.Dir,
		// A fixed hash seed gives a document that iterates over a set the same cases in every process.
		Env: slices.Concat(runtime.Env, []string{"PYTHONHASHSEED=0", "PYTHONUTF8=1"}),
	}, err
}
