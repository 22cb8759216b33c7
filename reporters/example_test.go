package reporters_test

import (
	"fmt"
	"log"
	"os"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/reporters"
	"github.com/ascend-opdev/opdev/result"
)

var findings = []checks.Finding{{
	Rule: "design/ub-sum", Severity: checks.Error, Path: "add/design.md", Line: 12, Column: 11,
	Message: "the rows add up to 12, not 16", Help: "correct the total", Source: "| Total | 16 |",
}}

func ExampleFindingsText() {
	if err := reporters.FindingsText(os.Stdout, findings, false); err != nil {
		log.Fatal(err)
	}
	// Output:
	// add/design.md:12:11: error: the rows add up to 12, not 16 [design/ub-sum]
	//   12 | | Total | 16 |
	//      |           ^
	//   help: correct the total
}

func ExampleAnnotations() {
	if err := reporters.Annotations(os.Stdout, findings); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ::error file=add/design.md,line=12,col=11,title=design/ub-sum::add/design.md:12:11: the rows add up to 12, not 16%0Acorrect the total
}

func ExampleHeadline() {
	built := result.Stage{Status: result.Pass}
	fmt.Println(reporters.Headline(&result.Result{
		Verdict: result.VerdictPass, Device: "cpu+npu", Unchecked: 1,
		Operators: []result.Operator{{Name: "add", Device: result.CPU, Build: built}, {Name: "add", Device: result.NPU, Build: built}},
	}))
	// Output: opdev passed on CPU and NPU, with 1 stage unchecked
}

func ExampleMarkdown() {
	res := &result.Result{Verdict: result.VerdictError, Device: result.NPU, Seed: 7, Reasons: []string{"the job npu gave no result"}}
	if err := reporters.Markdown(os.Stdout, res, reporters.MarkdownOptions{Limit: 2000, RunURL: "https://ci.example.com/1"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ## ⚠️ opdev could not finish checking on NPU
	//
	// This is not a pass. Remove what stopped the check, then run it again.
	//
	// - the job npu gave no result
	//
	// <sub>seed 7 · [logs and artifacts](https://ci.example.com/1)</sub>
}
