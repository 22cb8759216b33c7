package markdown_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

func parse(t *testing.T, text string) *markdown.Document {
	t.Helper()
	doc, err := markdown.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestPlainKeepsWhatOnlyLooksLikeMarkup(t *testing.T) {
	for _, text := range []string{
		"tile * 4 * 2", "2**10", "[*, H, *]", "*, H", "a_b_c", "_private", "std::vector<int>", "Tensor &timestep;", "a && b", `csrc\ops`, "a < b > c",
	} {
		if got := markdown.Plain(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := markdown.Plain("`__gm__ a\\[0\\] &lt;`"); got != `__gm__ a\[0\] &lt;` {
		t.Errorf("inline code became %q", got)
	}
}

func TestProseKeepsHowItWasWritten(t *testing.T) {
	block := parse(t, "> - 输入：a\\_b &lt; 1，<!-- note -->\n>   _且_ 连续\n").Blocks[0]
	if diff := cmp.Diff([]string{"输入:a_b < 1,\n*且* 连续", "输入：a\\_b &lt; 1，\n_且_ 连续"}, []string{block.Text, block.Written}); diff != "" {
		t.Error(diff)
	}
}

func TestHTMLTableWithMergedCellsAndBlankLines(t *testing.T) {
	doc := parse(t, `<table>
<tr><th>dtype<th>Shape<th>Result

    <tr><td rowspan="2">half</td><td>[1]</td>

    <td>PASS</td></tr>
<tr><td>[2]</td><td>

FAIL

</td></tr>
<tr><td colspan=2>Total</td><td>2</td></tr>
</table>

After it.
`)
	want := &markdown.Table{Header: []string{"dtype", "Shape", "Result"}, Rows: []markdown.Row{
		{Line: 4, Cells: []string{"half", "[1]", "PASS"}}, {Line: 7, Cells: []string{"half", "[2]", "FAIL"}}, {Line: 12, Cells: []string{"Total", "", "2"}},
	}}
	if diff := cmp.Diff(want, doc.Blocks[0].Table); diff != "" || len(doc.Blocks) != 2 || doc.Blocks[1].Text != "After it." {
		t.Errorf("%d blocks; the table (-want +got):\n%s", len(doc.Blocks), diff)
	}
}

func TestHTMLCellsHoldWhatTheirAuthorSees(t *testing.T) {
	doc := parse(t, `<table><tr><th title="a > b">Name<th>Range
<!--
<tr><td>old<td>0
-->
<tr><td>x<td>0<x<1</td></tr>
<tr><td colspan=“2”><title></td></tr>
<tr><td>y<td>y<z</table>
`)
	want := &markdown.Table{Header: []string{"Name", "Range"}, Rows: []markdown.Row{
		{Line: 5, Cells: []string{"x", "0<x<1"}}, {Line: 7, Cells: []string{"y", "y<z"}},
	}}
	if diff := cmp.Diff(want, doc.Blocks[0].Table); diff != "" {
		t.Error(diff)
	}
}

func TestTooManyMergedCellsAreRefused(t *testing.T) {
	if _, err := markdown.Parse("<table><tr><td colspan=1000 rowspan=1000>a</table>"); err == nil || !strings.Contains(err.Error(), "limit of 100000 cells") {
		t.Errorf("got %v", err)
	}
}

// FuzzParse wants blocks in the order of the source and within it, and no change from characters that have no width.
func FuzzParse(f *testing.F) {
	f.Add("---\na: b\n---\n# T\n\n**b:**\n| a | b |\n\n|-|-|\n| _c_ | \\* &lt; |\n\n- [x] d\n\n  ```py\n\tx\n  ```\n> TODO\n")
	f.Add("<h2>a</h2>\n<table><tr><td rowspan=2>a<td>b\n\n<tr><td>c</table>\n\n#\ta\tb\n1\t2\t3\n\t\t\n4\t5\n<!--\n## e")
	f.Add("| t | | |\n| a | b | c |\n| 1 | 2 | 3 |\n| 4 |\n---\n##x\n~~~\n~~~c")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := markdown.Parse(text)
		if err != nil {
			return
		}
		last, end := 1, strings.Count(text, "\n")+1
		for _, block := range doc.Blocks {
			for number := range block.Lines() {
				if number < last || number > end {
					t.Fatalf("line %d comes after line %d, in a text of %d", number, last, end)
				}
				last = number
			}
		}
		again := parse(t, strings.ReplaceAll(text, " ", " \u200b"))
		if !reflect.DeepEqual(doc, again) {
			t.Error("zero-width spaces change the document")
		}
	})
}

func TestWordsOfAPlaceholderInOrdinaryProse(t *testing.T) {
	for text, want := range map[string]bool{
		"- **value**：待填入的数据":                       false,
		"待填入的数据。":                                  false,
		"| 参数 | 说明 |\n|---|---|\n| mask | 待填充区域 |": false,
		"- pad：待补充的元素个数":                           false,
		"占位符 token 不参与计算。":                         false,
		"Placeholder tokens are skipped.":          false,

		"待填入":                          true,
		"- **value**：（待填写）":            true,
		"待补充示例":                        true,
		"[待填入的内容]":                     true,
		"占位，稍后再写":                      true,
		"Placeholder for the example.": true,
	} {
		if got := parse(t, "# Fill\n\n## 参数说明\n\n"+text+"\n").Placeholders; (len(got) > 0) != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestATitleOverTwoColumns(t *testing.T) {
	for rows, want := range map[string]string{
		"| Buffer | Size (bytes) |\n| x | 32 |\n| y | 64 |\n": "Buffer",
		"| 参数 | 说明 |\n| x | 输入 |\n| y | 输出 |\n":               "参数",
		"| Name | swish |\n| Kind | elementwise |\n":          "Overview",
	} {
		blocks := parse(t, "| Overview | |\n|---|---|\n"+rows).Blocks
		if got := blocks[len(blocks)-1].Table.Header[0]; got != want {
			t.Errorf("%q: the header starts with %q, want %q", rows, got, want)
		}
	}
}
