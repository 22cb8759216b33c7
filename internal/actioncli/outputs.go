package actioncli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

// The files of an output folder.
const (
	resultFile  = "result.json"
	reportFile  = "report.md"
	junitFile   = "junit.xml"
	qualityFile = "codequality.json"
)

// writeOutputs writes a result in each of its forms. No file is ever seen half written.
func writeOutputs(outDir string, res *result.Result) error {
	if err := os.MkdirAll(outDir, 0o755); err != nil {
		return fmt.Errorf("%w; give --out a folder that can be written", err)
	}
	return errors.Join(
		writeOutput(outDir, reportFile, func(w io.Writer) error { return reporters.Markdown(w, res, reporters.MarkdownOptions{}) }),
		writeOutput(outDir, junitFile, func(w io.Writer) error { return reporters.JUnit(w, res) }),
		writeOutput(outDir, qualityFile, func(w io.Writer) error { return reporters.CodeQuality(w, res.Findings) }),
		writeOutput(outDir, resultFile, func(w io.Writer) error { return reporters.JSON(w, res) }),
	)
}

func writeOutput(dir, name string, render func(io.Writer) error) error {
	var content bytes.Buffer
	err := render(&content)
	if err == nil {
		err = renameio.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o644, renameio.WithTempDir(dir))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}
