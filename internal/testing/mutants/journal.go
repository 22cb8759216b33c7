package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// record is what became of a mutant.
type record struct {
	mutant
	Operator string
	// Reached marks one on a line that the operator's own cases run.
	Reached bool
	// By is what has stopped it, if anything.
	By, Reason string
	Explored   bool
}

// journal keeps the records in a file, one a line, so that a study of hours can be taken up again. A later one replaces an earlier.
type journal struct {
	path    string
	records []record
}

func openJournal(path string) (*journal, error) {
	j := &journal{path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var r record
		if err = decoder.Decode(&r); err == nil {
			j.keep(r)
		}
	}
	return j, err
}

func (j *journal) keep(r record) {
	j.records = append(slices.DeleteFunc(j.records, func(old record) bool { return old.id() == r.id() }), r)
}

func (j *journal) find(m mutant) record {
	return xslices.Find(j.records, func(r record) bool { return r.id() == m.id() })
}

func (j *journal) add(r record) error {
	j.keep(r)
	file, err := os.OpenFile(j.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(r), file.Close())
}

// readLabels returns the mutants that a file names at the start of its lines.
func readLabels(path string) (map[string]bool, error) {
	if path == "" {
		return map[string]bool{}, nil
	}
	data, err := os.ReadFile(path)
	labelled := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		labelled[xslices.At(strings.Fields(line), 0)] = true
	}
	return labelled, err
}

// report prints the mutants that nothing has stopped, and the rates. A label does not excuse a mutant that was caught.
func report(w io.Writer, records []record, harmless map[string]bool) {
	compiled := xslices.Filter(records, func(r record) bool { return r.By != byCompiler })
	harmful := xslices.Filter(compiled, func(r record) bool { return r.By != "" || !harmless[r.id()] })
	for _, r := range xslices.Filter(harmful, func(r record) bool { return r.By == "" }) {
		fmt.Fprintf(w, "%s is missed: %s became %s\n", r.id(), r.Was, r.Now)
	}
	fmt.Fprintf(w, "\n%d mutants compile, and %d of them are labelled as harmless.\n\n", len(compiled), len(compiled)-len(harmful))
	fmt.Fprint(w, "| Mutants | Count | Without probes | Plain run | With explore |\n|---|---|---|---|---|\n")
	row := func(name string, records []record) {
		fmt.Fprintf(w, "| %s | %d |", name, len(records))
		caught := 0
		for _, by := range []string{byRun, byProbes, byExplore} {
			caught += len(xslices.Filter(records, func(r record) bool { return r.By == by }))
			fmt.Fprintf(w, " %d (%.0f%%) |", caught, 100*float64(caught)/float64(max(1, len(records))))
		}
		fmt.Fprintln(w)
	}
	row("that change behaviour", harmful)
	row("of those, on lines that the cases run", xslices.Filter(harmful, func(r record) bool { return r.Reached }))
	row("all that compile", compiled)
	for _, k := range kinds {
		row(k.name, xslices.Filter(harmful, func(r record) bool { return r.Kind == k.name }))
	}
	for _, alike := range xslices.GroupBy(harmful, func(r record) string { return r.Operator }) {
		row(alike[0].Operator, alike)
	}
}
