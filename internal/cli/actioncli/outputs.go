package actioncli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// The files of an output folder that others look for.
const (
	resultFile = "result.json"
	reportFile = "report.md"
)

// output is a file that holds a result in one form.
type output struct {
	name   string
	render func(io.Writer, delivery) error
}

// delivery is a result, with the sources that it speaks of.
type delivery struct {
	*result.Result
	source func(path string) string
}

// result.json comes last: where it is, the others are too.
var outputs = []output{
	{reportFile, func(w io.Writer, d delivery) error {
		return reporters.Markdown(w, d.Result, reporters.MarkdownOptions{})
	}},
	{"report.html", func(w io.Writer, d delivery) error {
		return reporters.HTML(w, d.Result, reporters.HTMLOptions{Source: d.source})
	}},
	{"junit.xml", func(w io.Writer, d delivery) error { return reporters.JUnit(w, d.Result) }},
	{"coverage.xml", func(w io.Writer, d delivery) error { return reporters.Cobertura(w, d.Result) }},
	{"codequality.json", func(w io.Writer, d delivery) error { return reporters.CodeQuality(w, d.Findings) }},
	{resultFile, func(w io.Writer, d delivery) error { return reporters.JSON(w, d.Result) }},
}

// ownFolder is the .gitignore of a folder that holds nothing but opdev's output. It keeps that out of commits.
const ownFolder = "# opdev-action replaces what is here at each run.\n*\n"

// claimOutput makes the output folder this run's alone, and removes what could be taken for this run's.
func claimOutput(dir string) (release func(), err error) { return lockOutput(dir, clearOutput) }

func lockOutput(dir string, prepare func(dir string) error) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, message.Errorf("--out: %w", err)
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if locked, err := lock.TryLock(); err != nil {
		return nil, message.Errorf("--out: %w", err)
	} else if !locked {
		return nil, message.Errorf("another run is writing to %s; wait for it, or give this one its own --out", dir)
	}
	if err := prepare(dir); err != nil {
		return nil, errors.Join(message.Errorf("--out: %w", err), lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

const outputMarker = ".gitignore"

// markOutput makes an empty folder opdev's own.
func markOutput(dir string) error {
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, outputMarker), []byte(ownFolder), 0o644, renameio.WithTempDir(dir))
}

// clearOutput removes an earlier run's verdict. Its logs and captures go only from a folder that opdev
// found empty: elsewhere, folders of those names may be the user's.
func clearOutput(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return markOutput(dir)
	}
	content, _ := os.ReadFile(filepath.Join(dir, outputMarker)) // without one, the folder is the user's
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case slices.ContainsFunc(outputs, func(o output) bool { return o.wrote(name) }):
			err = os.Remove(filepath.Join(dir, name))
		case string(content) == ownFolder && (name == diagnose.LogsDir || name == performance.CapturesDir):
			err = os.RemoveAll(filepath.Join(dir, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wrote reports whether a file is this output, or the hidden, numbered draft of it that a killed run leaves.
func (o output) wrote(name string) bool {
	unnumbered := strings.TrimRight(name, "0123456789")
	return name == o.name || unnumbered != name && unnumbered == "."+o.name
}

// writeOutputs writes a result in each of its forms. No file is ever seen half written.
func writeOutputs(dir string, res delivery) error {
	if err := os.MkdirAll(dir, 0o755); err != nil { // a build may have cleaned it away
		return message.Errorf("%w; give --out a folder that can be written", err)
	}
	for _, output := range outputs {
		if err := output.write(dir, res); err != nil {
			return message.Errorf("cannot write %s: %w", output.name, err)
		}
	}
	return nil
}

func (o output) write(dir string, res delivery) error {
	var text bytes.Buffer
	if err := o.render(&text, res); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, o.name), text.Bytes(), 0o644, renameio.WithTempDir(dir))
}
