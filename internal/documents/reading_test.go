package documents_test

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// reading returns all that the rules can learn from a document, or nil for a file that is none.
// Comparing findings alone would miss a misread: a table that is not seen has nothing wrong with it.
func reading(t testing.TB, name, saved string) map[string]any {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	text, err := textfile.Decode([]byte(saved))
	check(err)
	switch base := path.Base(name); {
	case base == "design.md":
		doc, err := design.Parse(text)
		check(err)
		parts := slices.DeleteFunc([]design.Part{
			design.PartSignature, design.PartDtypes, design.PartPseudocode, design.PartBlockTiling, design.PartUBTiling, design.PartTiling,
			design.PartRequirements, design.PartConstraints, design.PartExample, design.PartKernel, design.PartHost,
		}, doc.Has)
		return map[string]any{"design": doc, "missing": parts, "tile": doc.ValuesOf("tileLength"), "blank": doc.Markdown.IsBlank()}
	case base == "README.md":
		doc, err := readme.Parse(text)
		check(err)
		parts := slices.DeleteFunc([]readme.Part{
			readme.PartSignature, readme.PartDescription, readme.PartParameters, readme.PartDtypes, readme.PartShape,
			readme.PartConstraints, readme.PartExample, readme.PartReturns, readme.PartProducts,
		}, doc.Has)
		return map[string]any{"readme": doc, "missing": parts, "title": doc.Title.Text, "language": doc.Language()}
	case strings.HasSuffix(base, "-test-cases.md"):
		doc, err := testcases.Parse(text)
		check(err)
		if len(doc.Broken) > 0 {
			return map[string]any{"broken": len(doc.Broken)}
		}
		count, _ := doc.Count()
		return map[string]any{"cases": doc, "count": count}
	case strings.HasSuffix(base, "_report.md"):
		doc, err := reports.ParseMarkdown(text)
		check(err)
		conclusions, _ := doc.Conclusions()
		return map[string]any{"report": doc, "cases": doc.Cases(), "timers": doc.Timers(), "warm-up": doc.Warmup(), "conclusions": conclusions}
	}
	return nil
}

// inMeaning compares readings without their wording, and lines only by whether there is one.
var inMeaning = cmp.Options{
	cmp.Exporter(func(reflect.Type) bool { return true }),
	cmpopts.EquateNaNs(),
	cmp.FilterPath(func(p cmp.Path) bool {
		return slices.Contains([]string{"Markdown", "Text", "Code", "Description", "Constraint", "Purpose", "Returns", "Mark", "Section", "identity", "stubs"}, fieldName(p))
	}, cmp.Ignore()),
	cmp.FilterPath(func(p cmp.Path) bool {
		name := fieldName(p)
		return strings.HasSuffix(name, "Line") || name == "NoCoefficient" || fieldName(p[:len(p)-1]) == "Defined"
	}, cmp.Comparer(func(a, b int) bool { return (a == 0) == (b == 0) })),
}

func fieldName(p cmp.Path) string {
	if field, ok := p.Last().(cmp.StructField); ok {
		return field.Name()
	}
	return ""
}
