package casesource

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/source/tilingtest"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const goldenFile = "golden.py"

// Data is the cases that an operator keeps for TTK and ATK, as a Source.
// A file of it that cannot be read is a Problem of its own, and no reason to stop a change.
type Data struct {
	tables []string
	// plugins hold TTK's references and inputs, and executors ATK's.
	plugins, executors []string
	read               func(name string) ([]byte, error)
	whole              func() casedata.File
}

// NewData returns the case data among an operator's files, or nil. It reads nothing until it is asked to.
func NewData(files []string, read func(name string) ([]byte, error)) *Data {
	d := &Data{read: read, tables: xslices.Filter(files, func(name string) bool { return casedata.IsTTK(name) || casedata.IsATK(name) })}
	if len(d.tables) == 0 {
		return nil
	}
	beside := func(others []string) []string {
		folders := xslices.Set(xslices.Map(others, path.Dir))
		return xslices.Filter(files, func(name string) bool { return path.Ext(name) == ".py" && folders[path.Dir(name)] })
	}
	d.executors = beside(xslices.Filter(d.tables, casedata.IsATK))
	if slices.ContainsFunc(d.tables, casedata.IsTTK) {
		d.plugins = beside(xslices.Filter(files, func(name string) bool { return path.Base(name) == goldenFile }))
	}
	d.whole = sync.OnceValue(d.readAll)
	return d
}

// NewTilingTests returns the inputs that the unit tests among an operator's files give its tiling, or nil. They have no reference.
func NewTilingTests(files []string, read func(name string) ([]byte, error)) *Data {
	d := &Data{read: read, tables: xslices.Filter(files, tilingtest.IsFile)}
	if len(d.tables) == 0 {
		return nil
	}
	d.whole = sync.OnceValue(d.readAll)
	return d
}

func (d *Data) text(name string) (string, error) {
	data, err := d.read(name)
	if err != nil {
		return "", err
	}
	return textfile.DecodeLoosely(data)
}

func (d *Data) mentioning(files []string, words ...string) []string {
	return xslices.Filter(files, func(name string) bool {
		text, _ := d.text(name) // what cannot be read defines nothing
		return naming.Contains(text, words...)
	})
}

// references returns the modules that may define a row's reference and inputs, or why there is none.
func (d *Data) references(table, executor string) ([]string, message.Message) {
	if casedata.IsTTK(table) {
		if len(d.mentioning(d.plugins, "__golden__", "__spec__", "TestSpec")) == 0 {
			return nil, message.New("the operator has no %s with __golden__ or __spec__, so there is no reference", goldenFile)
		}
		return d.mentioning(d.plugins, "__golden__", "__spec__", "TestSpec", "__input__"), message.None
	}
	beside := xslices.Filter(d.executors, func(name string) bool { return path.Dir(name) == path.Dir(table) })
	if executor == casedata.PlainFunction || !casedata.IsATK(table) {
		return nil, message.None
	}
	// The script that wrote the cases names the executor too, and importing it would write them again.
	if found := d.mentioning(d.mentioning(beside, "register("), `"`+executor+`"`, "'"+executor+"'"); len(found) > 0 {
		return found, message.None
	}
	return nil, message.New("no executor beside it registers %.80q, so there is no reference", executor)
}

func (d *Data) readAll() (all casedata.File) {
	seen := map[string]bool{}
	for _, name := range d.tables {
		text, err := d.text(name)
		if err != nil {
			all.Problems = append(all.Problems, casedata.Problem{Path: name, Cause: message.Of(err)})
			continue
		}
		file := casedata.Read(name, text)
		all.Problems, all.Disabled = append(all.Problems, file.Problems...), all.Disabled+file.Disabled
		for _, alike := range xslices.GroupBy(file.Rows, func(row casedata.Row) string { return row.Executor }) {
			modules, lack := d.references(name, alike[0].Executor)
			if !lack.IsZero() {
				all.Problems = append(all.Problems, casedata.Problem{Path: name, Cause: lack})
				continue
			}
			for _, row := range alike {
				// Two equal rows may be for different chips.
				if key := row.ID + strings.Join(row.Chips, ","); !seen[key] {
					seen[key], row.Modules = true, modules
					all.Rows = append(all.Rows, row)
				}
			}
		}
	}
	return all
}

// Rows returns the cases that are enabled and have a reference.
func (d *Data) Rows() []casedata.Row { return d.whole().Rows }

// Problems returns the files and the rows that cannot be run.
func (d *Data) Problems() []casedata.Problem { return d.whole().Problems }

// Lack says why there is no row to run.
func (d *Data) Lack() casedata.Problem {
	cause := message.New("it holds no case")
	if d.whole().Disabled > 0 {
		cause = message.New("every row is disabled")
	}
	return append(slices.Clone(d.Problems()), casedata.Problem{Path: d.Path(), Cause: cause})[0]
}

// Path implements Source.
func (d *Data) Path() string { return d.tables[0] }

// Files implements Source.
func (d *Data) Files() []string {
	return xslices.Distinct(slices.Concat(d.tables, d.plugins, d.executors))
}

// Readable implements Source.
func (d *Data) Readable() bool { return true }

// Runnable implements Source.
func (d *Data) Runnable() bool { return len(d.Rows()) > 0 }

// Dtypes implements Source. Only the build knows which of the rows' dtypes the operator takes on a chip.
func (d *Data) Dtypes() (names []string, line int) { return nil, 0 }

// Shapes implements Source. Those of derived cases are not known.
func (d *Data) Shapes() [][]int64 { return nil }

// ShapesAreTensors implements Source.
func (d *Data) ShapesAreTensors() bool { return true }

// NoBaseline implements Source.
func (d *Data) NoBaseline() bool { return true }

// Identities implements Source.
func (d *Data) Identities() (cases, params []string, known bool) {
	return xslices.Map(d.Rows(), func(row casedata.Row) string {
		return strings.Join(append([]string{row.ID}, row.Chips...), " @ ")
	}), nil, true
}

// Python implements Source. One module may make both the inputs and the reference.
func (d *Data) Python(roles Role) (modules []Module) {
	if roles&Reference == 0 {
		return nil
	}
	for _, name := range xslices.Distinct(slices.Concat(d.plugins, d.executors)) {
		text, _ := d.text(name) // what cannot be read imports nothing
		if file, err := syntax.ParsePython(text); err == nil {
			modules = append(modules, Module{name, file.Root.Operands()})
		}
	}
	return modules
}

// Content implements Source.
func (d *Data) Content() []string {
	return xslices.Map(d.Files(), func(name string) string {
		text, _ := d.text(name) // what cannot be read is not run
		return text
	})
}

// Request implements Source. The rows for other chips stand in where this one has none.
func (d *Data) Request(on chip.Chip) (kind string, data any) {
	var own, others []casedata.Row
	for _, row := range d.Rows() {
		if isFor, excludes := row.IsFor(on); isFor {
			own = append(own, row)
		} else if !excludes {
			others = append(others, row)
		}
	}
	isBorrowed := len(own) == 0
	if isBorrowed {
		own = others
	}
	return "casedata", map[string]any{"rows": own, "borrowed": isBorrowed, "soc": on.SoC, "unit": cmp.Or(on.Family.Unit(), on.SoC)}
}

// WithVariants adds cases to the text of their casedata.ExploredFile.
func (d *Data) WithVariants(text string, variants []casedata.Variant) (string, error) {
	for _, v := range variants {
		row := d.Row(v.Of)
		source, err := d.text(row.Path)
		if err == nil {
			text, err = v.AddTo(text, row, source)
		}
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// Row returns the one with an ID.
func (d *Data) Row(id string) casedata.Row {
	return xslices.Find(d.Rows(), func(row casedata.Row) bool { return row.ID == id })
}
