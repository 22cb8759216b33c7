package actioncli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// The files of an output folder that others look for.
const (
	resultFile = "result.json"
	reportFile = "report.md"
)

// outputs are the forms of a result. result.json comes last: where it is, the others are too.
var outputs = []struct {
	name   string
	render func(io.Writer, *result.Result) error
}{
	{reportFile, func(w io.Writer, res *result.Result) error {
		return reporters.Markdown(w, res, reporters.MarkdownOptions{})
	}},
	{"junit.xml", reporters.JUnit},
	{"codequality.json", func(w io.Writer, res *result.Result) error { return reporters.CodeQuality(w, res.Findings) }},
	{resultFile, reporters.JSON},
}

// claimOutput makes the output folder this run's alone, and removes an earlier verdict so that it cannot be taken for this one's.
func claimOutput(dir string) (release func(), err error) {
	_, statErr := os.Stat(dir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	}
	if errors.Is(statErr, fs.ErrNotExist) { // a folder of opdev's own stays out of commits
		if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o644); err != nil {
			return nil, fmt.Errorf("--out: %w", err)
		}
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, or give this one its own --out", dir)
	}
	for _, output := range outputs {
		if err := os.Remove(filepath.Join(dir, output.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, lock.Close())
		}
	}
	return func() { _ = lock.Close() }, nil
}

// writeOutputs writes a result in each of its forms. No file is ever seen half written.
func writeOutputs(dir string, res *result.Result) error {
	if err := os.MkdirAll(dir, 0o755); err != nil { // a build may have cleaned it away
		return fmt.Errorf("%w; give --out a folder that can be written", err)
	}
	for _, output := range outputs {
		var content bytes.Buffer
		err := output.render(&content, res)
		if err == nil {
			err = renameio.WriteFile(filepath.Join(dir, output.name), content.Bytes(), 0o644, renameio.WithTempDir(dir))
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", output.name, err)
		}
	}
	return nil
}
