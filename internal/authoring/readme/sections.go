package readme

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func (w *writer) title() {
	if w.call != nil {
		w.Heading(1, mdtext.Text(w.call.Callee))
		w.Add(mdtext.Fence("python", w.call.String()))
		w.Add(w.Say("The interface is defined in %s.", "接口定义见 %s。", w.Link(w.call.Place)))
		if !w.op.IsTriton() && !strings.Contains(w.call.Callee, ".") {
			w.Add(w.Unknown("its namespace in PyTorch, which a macro computes.", "它在 PyTorch 中的命名空间由宏生成。"))
		}
		return
	}
	w.Heading(1, mdtext.Text(w.def.Name))
	w.Add(mdtext.Fence("text", w.def.Name+"("+strings.Join(w.op.Interface().Names(), ", ")+")"))
	w.Add(w.Say("The operator is registered with CANN in %s. No schema of its name was found for PyTorch.", "该算子在 %s 向 CANN 注册，未找到同名的 PyTorch schema。", w.Link(project.Place{Path: w.def.Path, Line: w.def.Line})))
}

func (w *writer) description() {
	w.Heading(2, w.Say("Description", "功能说明"))
	quotes := facts.Purpose(w.op)
	switch doc := w.op.Design(); {
	case quotes != nil:
		w.Quotes(quotes)
		isChinese := slices.ContainsFunc(quotes, func(q facts.Quote) bool {
			return strings.ContainsFunc(q.Text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
		})
		if isChinese != (w.Language == message.Chinese) && len(strings.Fields(quotes[0].Text)) > 1 {
			w.notes = append(w.notes, message.New("sentences from the design are copied in its own language; translate them where that is not the page's"))
		}
	case w.call != nil && w.call.Doc != "":
		w.Add(w.Cite(mdtext.Text(w.call.Doc), w.call.Place))
	case doc != nil && doc.Reference.Text != "":
		w.Add(w.Say("It computes the same as the reference in %s:", "计算结果与 %s 的参考实现相同：", w.Link(w.inDesign(doc.Reference.Line))))
		w.Add(mdtext.Fence("python", doc.Reference.Text))
	default:
		w.Add(w.gap(message.New("no design says what the operator computes"), "say what the operator computes.", "说明算子的功能。"))
	}
}

func (w *writer) products() {
	w.Heading(2, w.Say("Supported products", "支持的产品型号"))
	socs := map[chip.Family][]string{}
	for _, name := range w.op.Settings().Chips {
		if c, err := chip.Lookup(name); err == nil {
			socs[c.Family] = append(socs[c.Family], c.SoC)
		}
	}
	basis := w.Say("A tick marks a chip on which the merge gate tests the operator, by `chips` in `.opdev.yml`.", "“√”表示 `.opdev.yml` 的 `chips` 要求合入门禁在该芯片上测试此算子。")
	if len(socs) == 0 {
		socs[chip.Default().Family] = []string{chip.Default().SoC}
		basis = w.Inference("`.opdev.yml` names no `chips`, so the tick is for the default one.", "`.opdev.yml` 未配置 `chips`，“√”对应的是默认芯片。")
	}
	var rows [][]string
	for _, product := range []struct {
		family           chip.Family
		english, chinese string
	}{
		{chip.A2, "Atlas A2 series", "Atlas A2 系列产品"},
		{chip.A3, "Atlas A3 series", "Atlas A3 系列产品"},
		{chip.Ascend950, "Ascend 950 series", "Ascend 950 系列产品"},
		{chip.Inference, "Atlas inference series", "Atlas 推理系列产品"},
		{chip.FirstGen, "Atlas training series", "Atlas 训练系列产品"},
	} {
		state := w.Say("not tested", "未验证")
		if socs[product.family] != nil {
			state = "√"
		}
		rows = append(rows, []string{w.Pick(product.english, product.chinese), state, w.Codes(socs[product.family])})
	}
	w.Table(w.Say("Product | Supported | SoC", "产品 | 是否支持 | SoC"), rows)
	w.Add(basis)
}

func (w *writer) parameters() {
	w.Heading(2, w.Say("Parameters", "参数说明"))
	if w.call == nil {
		w.Ports(w.def, opdef.Input, opdef.Attr)
		return
	}
	var items []string
	unexplained := false
	for _, a := range w.call.Arguments {
		row := w.row(a.Name)
		kinds := []string{"*" + mdtext.Text(cmp.Or(strings.TrimSuffix(a.Type, "?"), row.Type, "Any")) + "*"}
		var said []string
		if row.Description != "" {
			said = append(said, w.Cite(row.Description, w.inDesign(row.Line))+w.Say(".", "。"))
		}
		if a.Mutable {
			said = append(said, w.Say("It is written in place.", "会被原地修改。"))
		}
		if a.Default != "" {
			kinds, said = append(kinds, w.Say("optional", "可选")), append(said, w.Say("Default: %s.", "默认值为 %s。", mdtext.Code(a.Default)))
		} else if a.IsOptional() {
			said = append(said, w.Say("It may be `None`.", "可以是 `None`。"))
		}
		if a.KeywordOnly {
			said = append(said, w.Say("Pass it by name.", "只能按关键字传入。"))
		}
		unexplained = unexplained || row.Description == ""
		items = append(items, strings.TrimSuffix("**"+mdtext.Text(a.Name)+"** ("+strings.Join(kinds, ", ")+") – "+strings.Join(said, w.Say(" ", "")), " – "))
	}
	w.List("", items)
	if len(items) == 0 {
		w.Add(w.Say("It takes no arguments.", "没有参数。"))
	} else if unexplained {
		w.Add(w.Unknown("the meaning of each argument that no design describes.", "设计文档没有描述的参数，其含义无法确定。"))
	}
}

func (w *writer) dtypes() {
	w.Heading(2, w.Say("Supported dtypes", "支持的数据类型"))
	listed, at := supportedDtypes(w.op)
	switch {
	case listed != nil:
		var qualified, others []string
		for _, name := range listed {
			qualified = append(qualified, "torch."+name)
		}
		w.Add(w.Codes(qualified))
		for _, row := range w.designed {
			if row.Tensor && row.Dtypes != nil && !slices.Equal(slices.Sorted(slices.Values(row.Dtypes)), slices.Sorted(slices.Values(listed))) {
				others = append(others, w.Cite(w.Say("%s is %s", "%s 为 %s", mdtext.Code(row.Name), w.Codes(row.Dtypes)), w.inDesign(row.Line)))
			}
		}
		w.Add(w.Say("The list is from %s.", "列表摘自 %s。", w.Link(at)))
		w.List("", others)
	case w.def != nil && w.call == nil:
		w.Add(w.Say("The tables of the parameters and of the results give them for each tensor.", "各张量的数据类型见参数表和返回值表。"))
	case w.def != nil:
		w.Add(w.Say("As %s is registered with CANN:", "%s 向 CANN 注册的类型如下：", mdtext.Code(w.def.Name)))
		w.Ports(w.def, opdef.Input, opdef.Output)
	default:
		w.Add(w.Unknown("no design or test-case document lists them. The constraints show what the host checks.", "没有设计文档或用例文档列出数据类型，Host 的检查见约束条件。"))
	}
}

// supportedDtypes returns the design's dtypes, else those of the cases.
func supportedDtypes(op *project.Operator) ([]string, project.Place) {
	if doc := op.Design(); doc != nil && len(doc.Dtypes) > 0 {
		return doc.Dtypes.Names(), project.Place{Path: op.DesignPath(), Line: doc.Dtypes[0].Line}
	}
	names, line := op.Cases().Dtypes()
	return names, project.Place{Path: op.Cases().Path(), Line: line}
}

// constraintOf sorts the clauses of a row's constraint into those about its shape and the others.
func (w *writer) constraintOf(row design.Parameter) (shape, other string) {
	clauses := []string{row.Constraint}
	if !strings.ContainsAny(row.Constraint, "`$") { // a semicolon may be part of code
		clauses = strings.FieldsFunc(row.Constraint, func(r rune) bool { return r == ';' || r == '；' })
	}
	for _, clause := range clauses {
		if row.Tensor && markdown.Mentions(clause, "shape", "形状", "维", "dimension", "rank", "as") {
			shape = w.Clauses(shape, clause)
		} else {
			other = w.Clauses(other, clause)
		}
	}
	return shape, other
}

// about returns an item that says something of a row of the design.
func (w *writer) about(row design.Parameter, said string) string {
	return w.Cite(mdtext.Code(row.Name)+w.Pick(": ", "：")+said, w.inDesign(row.Line))
}

func (w *writer) shapes() {
	w.Heading(2, "Shape")
	var items []string
	for _, row := range w.designed {
		said, _ := w.constraintOf(row)
		if shape := strings.Join(row.Shape, ", "); shape != "" && !strings.Contains(said, shape) {
			said = w.Clauses(mdtext.Code("["+shape+"]"), said)
		}
		if said == "" && row.Tensor && markdown.Mentions(row.Description, "shape", "形状") {
			said = row.Description
		}
		if said != "" {
			items = append(items, w.about(row, said))
		}
	}
	if w.List("", items); items == nil {
		w.Add(w.Unknown("no design gives the shapes. The constraints show what the host checks.", "没有设计文档给出形状，Host 的检查见约束条件。"))
	}
}

func (w *writer) constraints() {
	w.Heading(2, w.Say("Constraints", "约束条件"))
	var items []string
	quoted := map[int]bool{}
	for _, limit := range facts.Limits(w.op) {
		items, quoted[limit.Line] = append(items, w.Cite(limit.Text, limit.Place)), true
	}
	for _, row := range w.designed {
		if _, said := w.constraintOf(row); said != "" && !row.Output && !quoted[row.Line] {
			items = append(items, w.about(row, said))
		}
	}
	if w.def != nil {
		items = append(items, w.Chips(w.def)...)
	}
	w.List("", items)
	checks := w.Checks(facts.Checks(w.op))
	if w.List(w.Say("The host has these checks:", "Host 代码中的检查："), checks); checks == nil {
		w.Add(w.Say("No check of the arguments was found in the host.", "未在 Host 代码中找到对参数的检查。"))
	}
}

func (w *writer) returns() {
	w.Heading(2, w.Say("Returns", "返回值"))
	if w.call == nil {
		w.Ports(w.def, opdef.Output)
		if len(w.def.Own(opdef.Output)) == 0 {
			w.Add(w.Cite(w.Say("The OpDef declares no output", "OpDef 没有声明输出"), project.Place{Path: w.def.Path, Line: w.def.Line}))
		}
		return
	}
	if w.call.Result == "" {
		w.Add(w.Cite(w.Say("The function does not annotate its result", "函数没有标注返回类型"), w.call.Place))
	} else {
		w.Add(w.Cite(mdtext.Code(w.call.Result), w.call.Place))
	}
	var items []string
	for _, row := range w.designed {
		if row.Output {
			item := "**" + mdtext.Text(row.Name) + "** – " + w.Clauses(row.Description, row.Constraint)
			items = append(items, w.Cite(strings.TrimSuffix(item, " – "), w.inDesign(row.Line)))
		}
	}
	w.List("", items)
}
