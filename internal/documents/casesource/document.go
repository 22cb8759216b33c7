package casesource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Operator is what a test-case document is read from and held against.
type Operator interface {
	CaseDocumentPath() string
	CaseDocument() *testcases.Document
	Design() *design.Document
	Schema() *schema.Schema
}

// Document is the test-case document as a Source.
type Document struct {
	op          Operator
	definitions func() testcases.Definitions
}

// NewDocument reads nothing until it is asked to.
func NewDocument(op Operator) Document {
	d := Document{op: op}
	d.definitions = sync.OnceValue(func() testcases.Definitions { return d.parsed().Definitions() })
	return d
}

var lists = []string{testcases.TestShapes, testcases.GeneralShapes, testcases.BoundaryValues}

// roleNames are the document's names for each role. The reference may have any name.
var roleNames = map[Role][]string{
	Dtypes:    {testcases.SupportedDtypes},
	Entries:   lists,
	Inputs:    {"MAKE_INPUTS", "INPUT_LOW", "INPUT_HIGH"},
	Call:      {"NPU_CALL"},
	Baseline:  {"NPU_BASELINE"},
	Written:   {"MUTATES"},
	Quantised: {"QUANTISED"},
}

func (d Document) parsed() *testcases.Document {
	return cmp.Or(d.op.CaseDocument(), &testcases.Document{})
}

// Path implements Source.
func (d Document) Path() string { return d.op.CaseDocumentPath() }

// Files implements Source.
func (d Document) Files() []string { return []string{d.Path()} }

// Readable implements Source.
func (d Document) Readable() bool { return d.op.CaseDocument() != nil }

// NoBaseline implements Source.
func (d Document) NoBaseline() bool { return d.parsed().NoBaseline }

// Request implements Source.
func (d Document) Request(chip.Chip) (kind string, data any) { return "document", d.parsed().Fences }

// Runnable implements Source.
func (d Document) Runnable() bool {
	if !d.parsed().Runnable() {
		return false
	}
	reason, _ := d.NeedsMakeInputs()
	return reason.IsZero()
}

// Dtypes implements Source.
func (d Document) Dtypes() (names []string, line int) {
	names, _ = d.parsed().DtypeNames()
	return names, d.parsed().Dtypes.Line
}

// Shapes implements Source.
func (d Document) Shapes() (shapes [][]int64) {
	cases := d.parsed()
	if !cases.Test.Known || !cases.General.Known || !cases.Boundary.Known && cases.Boundary.Fenced {
		return nil
	}
	for i, entry := range cases.Entries() {
		if entry.Shape != nil {
			shapes = append(shapes, entry.Shape)
		} else if entry.Form == testcases.Undecided || i < len(cases.Test.Entries)+len(cases.General.Entries) {
			return nil
		}
	}
	return shapes
}

// Identities implements Source. It leaves out the entries that cannot be run.
func (d Document) Identities() (names, params []string, known bool) {
	cases := d.parsed()
	known = cases.Test.Known && cases.General.Known && cases.Boundary.Known
	for _, entry := range cases.Entries() {
		switch {
		case entry.Form != testcases.Runnable:
			known = known && entry.Form == testcases.Unrunnable
		case entry.Fill != nil:
			names = append(names, fmt.Sprint("BOUNDARY_VALUES ", *entry.Fill))
		case len(entry.Params) > 0:
			names = append(names, fmt.Sprint(entry.Shape, " + ", strings.Join(slices.Sorted(slices.Values(entry.Params)), " + ")))
		case entry.Shape != nil:
			names = append(names, fmt.Sprint(entry.Shape))
		default:
			names = append(names, "BOUNDARY_VALUES")
		}
	}
	return names, d.definitions().Dictionaries(lists...), known
}

// Python implements Source. A usage snippet is never run, so it has no role.
func (d Document) Python(roles Role) []Module {
	var wanted []string
	if roles&Reference != 0 {
		wanted = append(wanted, d.definitions().Reference)
	}
	for role, names := range roleNames {
		if roles&role != 0 {
			wanted = append(wanted, names...)
		}
	}
	return []Module{{d.Path(), d.definitions().Reach(wanted...)}}
}

// Content implements Source.
func (d Document) Content() (code []string) {
	return xslices.Map(d.parsed().Fences, func(fence testcases.Fence) string { return fence.Code })
}
