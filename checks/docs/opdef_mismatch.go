package docs

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/readme"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

var opdefMismatch = &checks.Rule{
	ID:       "docs/opdef-mismatch",
	Severity: checks.Warning,
	Summary:  "The README disagrees with the OpDef",
	Why: "Users choose an operator by the products, the parameters and the dtypes in its README, and CANN goes by the OpDef. " +
		"A README may promise more than the OpDef where other code can serve the call: a hand-written aclnn function, an AI CPU kernel, " +
		"or CANN's own operator of that name in a graph. That is only a note.",
	Bad:   exampleOpDef + "| x | 输入 | FLOAT16、BFLOAT16 |\n",
	Good:  exampleOpDef + "| x | 输入 | FLOAT16 |\n",
	Check: inspect.ForOperators(checkOpDef),
}

const exampleOpDef = `-- scale/op_host/scale_def.cpp --
struct Scale : OpDef {
    Scale(const char *name) : OpDef(name) { this->Input("x").DataType({ge::DT_FLOAT16}); }
};
-- scale/README.md --
## 参数说明

| 参数名 | 输入/输出/属性 | 数据类型 |
|---|---|---|
`

// comparison is a README beside its operator's OpDef.
type comparison struct {
	*inspect.Pass
	def *opdef.Def
	// beyond is the doubt about what the README promises and the OpDef lacks.
	beyond inspect.Doubt
}

func checkOpDef(pass *inspect.Pass) {
	op := pass.Operator
	if op.Readme() == nil || op.OpDef() == nil {
		return
	}
	c := comparison{Pass: pass, def: op.OpDef()}
	if len(op.OwnAclnn())+len(op.AICPUFiles()) > 0 || pass.Project.Files.HasDir(op.Dir+"/op_graph") {
		c.beyond = inspect.AtMostNote
	}
	c.compareProducts()
	c.comparePorts()
}

func (c comparison) report(line int, key string, doubt inspect.Doubt, said message.Message) {
	c.Report(inspect.Issue{
		Path: c.Operator.ReadmePath(), Line: line, Key: key, Doubt: doubt, Message: said,
		Help: message.New("correct the README, or the OpDef in %s:%d", c.def.Path, c.def.Line),
	})
}

func (c comparison) compareProducts() {
	defs := c.Operator.OpDefs()
	declared := xslices.Map(defs.Units(), chip.FamilyOfUnit)
	for _, product := range c.Operator.Readme().Products() {
		switch family := product.Family; {
		case product.Supported && defs.Excludes(family):
			c.report(product.Line, string(family), c.beyond, message.New("the README supports the %s chips, and the OpDef does not declare %s", family, family.Unit()))
		case !product.Supported && slices.Contains(declared, family):
			c.report(product.Line, string(family), inspect.Certain, message.New("the OpDef declares %s, and the README says that the %s chips are not supported", family.Unit(), family))
		}
	}
}

func (c comparison) comparePorts() {
	rows := c.Operator.Readme().Ports()
	isComputed := func(port *opdef.Port) bool { return !strings.Contains(port.Node.Code(), `"`+port.Name+`"`) }
	if len(rows) == 0 || len(c.def.Own(opdef.Input)) == 0 || slices.ContainsFunc(c.def.Ports, isComputed) {
		return
	}
	var missing []*opdef.Port
	strays := rows
	for _, port := range c.def.Own(opdef.Input, opdef.Attr, opdef.Output) {
		isIt := func(row readme.Port) bool { return plainName(row.Name) == plainName(port.Name) }
		named := xslices.Filter(rows, isIt)
		if len(named) == 0 {
			missing = append(missing, port)
			continue
		}
		strays = slices.DeleteFunc(slices.Clone(strays), isIt)
		if len(named) == 1 {
			c.compareDtypes(named[0], port)
		}
	}
	// A page may use the names of the aclnn function. Those that are left pair up if each side has as many.
	for _, output := range []bool{false, true} {
		ports := xslices.Filter(missing, func(port *opdef.Port) bool { return (port.Role == opdef.Output) == output })
		left := xslices.Filter(strays, func(row readme.Port) bool { return row.Output == output })
		switch {
		case len(ports) == 1 && len(left) == 1:
			c.compareDtypes(left[0], ports[0])
		case len(ports) != len(left):
			c.reportUnpaired(rows[0].Line, ports, left)
		}
	}
}

func (c comparison) reportUnpaired(table int, ports []*opdef.Port, rows []readme.Port) {
	doubt := inspect.Certain
	if len(c.Operator.OwnAclnn()) > 0 { // the table may be that function's
		doubt = inspect.AtMostNote
	}
	for _, port := range ports {
		c.report(table, "undescribed "+port.Name, doubt, message.New("the README does not describe %q of the OpDef", port.Name))
	}
	for _, row := range rows {
		c.report(row.Line, "unknown "+row.Name, doubt, message.New("the README describes %q, which the OpDef does not have", row.Name))
	}
}

func (c comparison) compareDtypes(row readme.Port, port *opdef.Port) {
	if len(row.Dtypes) == 0 || port.Role == opdef.Attr {
		return
	}
	var taken []string
	for _, same := range c.def.Ports { // a chip's own configuration may take more
		if same.Role != port.Role || same.Name != port.Name {
			continue
		}
		if len(same.Dtypes.Items) == 0 {
			return
		}
		taken = xslices.Distinct(append(taken, xslices.Map(same.Dtypes.Items, dtype.Name)...))
	}
	if extra := without(row.Dtypes, taken); len(extra) > 0 {
		c.report(row.Line, "dtypes of "+port.Name, c.beyond, message.New("the README lists %s for %q, which the OpDef does not take", strings.Join(extra, ", "), row.Name))
	}
	if unlisted := without(without(taken, row.Dtypes), []string{""}); len(unlisted) > 0 {
		c.report(row.Line, "unlisted dtypes of "+port.Name, inspect.Certain, message.New("the OpDef takes %s for %q, which the README does not list", strings.Join(unlisted, ", "), port.Name))
	}
}

func without(names, others []string) []string {
	return xslices.Filter(names, func(name string) bool { return !slices.Contains(others, name) })
}

// plainName drops what aclnn adds to a port's name.
func plainName(name string) string {
	name = markdown.Squeeze(name)
	for _, suffix := range []string{"optional", "ref"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}
