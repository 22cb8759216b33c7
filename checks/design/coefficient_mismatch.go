package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var coefficientMismatch = &checks.Rule{
	ID:       "design/coefficient-mismatch",
	Severity: checks.Error,
	Summary:  "The design's `bufferCoefficient` is not the host's, or not that of its own UB table",
	Why: "The host divides UB by its coefficient to get the tile length. If that is lower than what the buffers take, large inputs overflow UB; " +
		"if it is higher, UB is wasted or the design is out of date. The host's value is worked out for each dtype, and left alone where it cannot be.",
	Bad:   exampleCoefficient + "int64_t bufferCoefficient = 20;\n",
	Good:  exampleCoefficient + "int64_t bufferCoefficient = dtypeSize == 2 ? 20 : 24;\n",
	Check: inspect.ForDesigns(checkCoefficient),
}

const exampleCoefficient = `-- csrc/ops/scale/design.md --
bufferCoefficient: float32: 24, float16: 20
-- csrc/ops/scale/op_host/scale.cpp --
`

func checkCoefficient(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	if len(doc.Coefficients) == 0 {
		return
	}
	paths, files := hostSyntax(pass)
	for _, name := range coefficientDtypes(doc) {
		// No operator gets by with one buffer: such a value is the element size under the wrong name.
		stated := slices.DeleteFunc(design.For(doc.Coefficients, name), func(s design.Stated) bool { return s.At(name) <= float64(dtype.Size(name)) })
		if len(stated) == 0 {
			continue
		}
		states := func(value float64) bool {
			return slices.ContainsFunc(stated, func(s design.Stated) bool { return s.At(name) == value })
		}
		issue := inspect.Issue{Path: pass.Operator.DesignPath(), Line: stated[0].Line}
		claim := message.New("the design's bufferCoefficient for %s is %v", name, stated[0].At(name))
		// Some designs count the coefficient in elements.
		statesSlope := func(slope float64) bool { return states(slope) || states(slope/float64(dtype.Size(name))) }
		if slopes := slopesFor(doc, name); len(slopes) > 0 && !slices.ContainsFunc(slopes, statesSlope) {
			issue.Key, issue.Message = "table "+name, message.New("%s, but its UB table takes %v bytes for each element", claim, slopes[0])
			issue.Help = message.New("make the coefficient the factor of the tile length in the table's total")
			pass.Report(issue)
		}
		host := design.HostCoefficients(files, name)
		if len(host) == 0 && len(files) > 0 {
			pass.Unchecked(paths[0], 0, message.New("the host's bufferCoefficient for %s cannot be worked out without running it", name))
		} else if len(host) > 0 && !slices.ContainsFunc(host, func(h design.HostValue) bool { return states(float64(h.Value)) }) {
			issue.Key, issue.Message = "host "+name, message.New("%s, but the host uses %d (%s:%d)", claim, host[0].Value, paths[host[0].File], host[0].Line)
			issue.Help = message.New("count the kernel's InitBuffer calls, and correct whichever of the two is wrong")
			pass.Report(issue)
		}
	}
}

// hostSyntax parses only the host files that speak of a coefficient.
func hostSyntax(pass *inspect.Pass) (paths []string, files []*syntax.File) {
	for _, path := range pass.Operator.HostFiles() {
		if text, _ := pass.Project.Text(path); strings.Contains(strings.ToLower(text), "coef") && pass.Project.Syntax(path) != nil {
			paths = append(paths, path)
			files = append(files, pass.Project.Syntax(path))
		}
	}
	return paths, files
}

func coefficientDtypes(doc *design.Document) []string {
	if len(doc.Dtypes) > 0 {
		return doc.Dtypes.Names()
	}
	var names dtypetext.List
	for _, stated := range doc.Coefficients {
		names.Add(stated.Line, stated.Dtypes...)
	}
	return names.Names()
}

// slopesFor returns the bytes per element that the tables for a dtype state or add up to. It returns none if any has no such number.
func slopesFor(doc *design.Document, name string) []float64 {
	var slopes []float64
	for _, table := range doc.UB {
		if !slices.Contains(table.Dtypes, name) && (len(table.Dtypes) > 0 || len(doc.UB) > 1 || len(doc.Dtypes) > 1) {
			continue
		}
		sums, _ := possibleSums(table)
		if table.Total.Value != nil {
			sums = slices.Insert(sums, 0, table.Total.Value)
		}
		for _, sum := range sums {
			for _, depth := range []float64{2, 1} {
				slope, _, ok := evaluated(sum, name, depth).Slope()
				if !ok {
					return nil
				}
				slopes = append(slopes, slope)
			}
		}
	}
	return slopes
}
