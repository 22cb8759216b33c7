// Mutants plants single mistakes in the kernels and hosts of operators, and counts how many opdev-action catches on the CPU.
//
//	go run ./internal/testing/mutants [flags] OP...
package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

var (
	from    = flag.String("library", "examples", "the folder that holds the operators; it is copied, and never written")
	action  = flag.String("action", "bin/opdev-action", "the program to measure")
	each    = flag.Int("each", 25, "how many mutants that compile each operator gets")
	seed    = flag.Uint64("seed", 1, "the seed of the mutants, the inputs and the search")
	budget  = flag.Duration("explore", time.Minute, "how long to search for a mutant that a plain run passes; 0 for not at all")
	records = flag.String("journal", "mutants.jsonl", "the file that keeps the results; mutants that it has are not run again")
	labels  = flag.String("harmless", "", "a file whose lines start with the IDs of mutants that change nothing for any valid input")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type study struct {
	library
	*journal
	harmless map[string]bool
}

func run(operators []string) (err error) {
	var s study
	if s.journal, err = openJournal(*records); err != nil {
		return err
	}
	if s.harmless, err = readLabels(*labels); err != nil {
		return err
	}
	for _, name := range []*string{from, action} {
		if *name, err = filepath.Abs(*name); err != nil {
			return err
		}
	}
	work, remove, err := proc.TempDir("opdev-mutants-")
	if err != nil {
		return err
	}
	defer remove()
	if len(operators) > 0 {
		if s.library, err = copyLibrary(*from, work, *action, strconv.FormatUint(*seed, 10)); err != nil {
			return err
		}
	}
	for _, op := range operators {
		if err := s.operator(op); err != nil {
			return err
		}
	}
	report(os.Stdout, s.records, s.harmless)
	return nil
}

// operator plants mistakes on all the lines that count for coverage, whether or not a case runs them.
func (s study) operator(op string) error {
	res, err := s.run(op)
	if err != nil {
		return err
	}
	coverage := res.Operators[0].Coverage
	if res.Verdict != result.VerdictPass || coverage == nil {
		return fmt.Errorf("%s must pass as it stands, and its verdict is %s", op, res.Verdict)
	}
	lines := map[string][]int{}
	for _, file := range coverage.Ran {
		lines[file.Path] = slices.Clone(file.Lines)
	}
	ran := maps.Clone(lines)
	for _, line := range coverage.Missed {
		lines[line.Path] = append(slices.Clip(lines[line.Path]), line.Line)
	}
	var all, reached []mutant
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		text, err := s.read(name)
		if err != nil {
			return err
		}
		all, reached = append(all, mutantsOf(name, text, lines[name])...), append(reached, mutantsOf(name, text, ran[name])...)
	}
	isReached, left := xslices.Set(xslices.Map(reached, mutant.id)), *each
	for _, m := range inTurn(all, *seed) {
		if left == 0 {
			break
		}
		r, err := s.try(op, m, isReached[m.id()])
		if err != nil {
			return err
		}
		if r.By != byCompiler {
			left--
		}
	}
	return nil
}

// try takes a mutant through the steps that the journal does not have yet.
func (s study) try(op string, m mutant, isReached bool) (record, error) {
	r := s.find(m)
	note := func() error {
		fmt.Fprintf(os.Stderr, "%s is stopped by %s\n", m.id(), cmp.Or(r.By, "nothing"))
		return s.add(r)
	}
	if r.Operator == "" {
		r = record{mutant: m, Operator: op, Reached: isReached}
		err := s.with(m, func() error {
			res, err := s.run(op)
			if err != nil {
				return err
			}
			r.By, r.Reason = stopper(res)
			return note()
		})
		if err != nil {
			return r, err
		}
	}
	if r.By != "" || r.Explored || *budget == 0 || s.harmless[m.id()] {
		return r, nil
	}
	var failing []string
	if err := s.with(m, func() error { failing = s.explore(op, *budget); return nil }); err != nil {
		return r, err
	}
	// A case that the operator fails as it stands says nothing of the mutant.
	if id := xslices.Find(failing, func(id string) bool { return s.passes(op, id) }); id != "" {
		r.By, r.Reason = byExplore, id
	}
	r.Explored = true
	return r, note()
}
