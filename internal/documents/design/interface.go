package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// Parameter is a row of the table of inputs and outputs. Its texts are as written.
type Parameter struct {
	Name, Type string
	Line       int
	Output     bool
	Dtypes     []string
	// Shape is the dimensions, such as ["*", "hidden_dim"], where the row gives exactly one list of them.
	Shape                   []string
	Description, Constraint string
	// Tensor is false for a scalar or an attribute.
	Tensor bool
}

var (
	interfaceWords = []string{"签名", "接口", "原型", "signature", "interface", "schema", "prototype", "abi"}
	parameterWords = []string{"参数", "输入", "变量", "parameter", "argument", "input", "tensor"}
	dtypeWords     = []string{"数据类型", "dtype", "data type", "datatype", "类型支持", "支持的类型", "supported type"}
)

// aboutInterface is false for the tables of tiling parameters and of precision handling, whose headers look alike.
func aboutInterface(section *markdown.Section) bool {
	return section == nil || section.IsTitle() ||
		!section.About("tiling", "切分", "ub", "workspace", "性能", "performance", "竞品") &&
			section.About(slices.Concat(interfaceWords, parameterWords, dtypeWords, constraintWords)...)
}

func (d *Document) readInterface() {
	for _, block := range d.Markdown.Blocks {
		switch {
		case block.Kind == markdown.Tabular:
			if aboutInterface(block.Section) {
				d.readParameters(block)
			}
		case block.Kind == markdown.Heading:
		case block.Section.About(interfaceWords...):
			for _, s := range signature.In(block) {
				if len(s.Parameters) > 0 && !isFormula(s, block) {
					d.Signatures = append(d.Signatures, s)
				}
			}
		case block.Kind == markdown.Code && len(d.Signatures) == 0 && strings.Contains(markdown.Fold(block.Text), "Tensor "):
			for _, s := range signature.In(block) {
				if strings.Contains(s.Returns, "Tensor") && !strings.Contains(s.Returns, "LocalTensor") {
					d.Signatures = append(d.Signatures, s)
				}
			}
		}
	}
}

// isFormula tells "s = sigmoid(z)" from a signature, in a section that gives both the interface and the mathematics.
func isFormula(s *signature.Signature, block *markdown.Block) bool {
	if s.Returns != "" || strings.HasPrefix(s.Callee, "torch.ops.") || slices.ContainsFunc(s.Parameters, func(p signature.Parameter) bool { return p.Type != "" }) {
		return false
	}
	if block.Kind == markdown.Code && markdown.Mentions(block.Section.Title, "签名", "原型", "signature", "prototype") {
		return false
	}
	return len(s.Parameters) < 2 || slices.Contains([]string{"max", "min", "ceil", "pow", "sum", "where", "clamp"}, s.Name)
}

func (d *Document) readParameters(block *markdown.Block) {
	t := block.Table
	name := t.Named("参数名", "参数", "参数名称", "名称", "变量名", "变量", "输入", "name", "parameter", "param", "argument", "tensor", "input")
	if name < 0 {
		return
	}
	var (
		kind        = t.Named("类型", "type")
		direction   = t.Column("输入/输出", "方向", "i/o", "in/out", "input/output", "direction")
		dtypes      = t.Column(dtypeWords...)
		shape       = t.Column("shape", "形状", "维度")
		description = t.Column("描述", "说明", "含义", "description", "meaning")
		constraint  = t.Column("约束", "限制", "constraint")
		inOutputs   = block.Section != nil && markdown.Mentions(block.Section.Title, "输出", "output") && !markdown.Mentions(block.Section.Title, "输入", "input")
	)
	for _, row := range t.Rows {
		p := Parameter{Name: row.Cell(name), Type: row.Cell(kind), Line: row.Line, Description: row.Cell(description), Constraint: row.Cell(constraint)}
		if len(d.Parameters) > maxItems || slices.ContainsFunc(d.Parameters, func(other Parameter) bool { return strings.EqualFold(other.Name, p.Name) }) {
			continue
		}
		switch {
		case direction >= 0:
			p.Output = markdown.Mentions(row.Cell(direction), "输出", "返回", "out", "output", "return") && !markdown.Mentions(row.Cell(direction), "输入", "in", "input", "inout")
		default:
			p.Output = inOutputs || markdown.Mentions(p.Name, "返回", "return") || strings.EqualFold(p.Name, "output") || strings.HasPrefix(p.Description, "输出")
		}
		if p.Dtypes = supportedIn(row.Cell(dtypes)); dtypes < 0 {
			p.Dtypes = supportedIn(p.Type)
		}
		if p.Shape = dimensionsIn(row.Cell(shape)); shape < 0 {
			p.Shape = shapeInProse(p.Description + ";" + p.Constraint)
		}
		p.Tensor = markdown.Mentions(p.Type, "tensor", "张量") || !markdown.Mentions(row.Cell(direction), "属性", "attr") &&
			(p.Shape != nil || p.Type == "" && len(p.Dtypes) > 0 && !markdown.Mentions(row.Cell(shape), "scalar", "标量"))
		if shape >= 0 && p.Shape == nil && p.Tensor {
			p.Constraint = strings.Trim(p.Constraint+";"+row.Cell(shape), ";")
		}
		d.Parameters = append(d.Parameters, p)
		if p.Tensor && !p.Output {
			d.inputs = append(d.inputs, p)
		}
	}
}

// supportedIn returns the dtypes that a text names, other than those it rules out or computes in.
func supportedIn(text string) []string {
	var names []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";。()", r) }) {
		if !markdown.Denies(part) && !markdown.Mentions(part, "内部", "计算", "累加", "升精度", "internal", "comput", "accumul", "cast") {
			names = append(names, dtype.In(part)...)
		}
	}
	return names
}

// Inputs returns the tensors that the operator takes.
func (d *Document) Inputs() []Parameter { return slices.Clone(d.inputs) }

func (d *Document) readDtypes() {
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Heading || block.IsChecklist() || !aboutInterface(block.Section) {
			continue
		}
		inSection := block.Section != nil && !block.Section.IsTitle() && markdown.Mentions(block.Section.Title, dtypeWords...)
		for number, line := range block.Lines() {
			d.mentioned.Add(number, dtype.In(line)...)
		}
		if listed, ok := dtype.Listed(block, inSection); ok {
			for _, mention := range listed {
				d.listed.Add(mention.Line, mention.Name)
			}
		}
	}
	for _, p := range d.Parameters {
		d.mentioned.Add(p.Line, p.Dtypes...)
	}
	for _, mention := range d.listed {
		d.mentioned.Add(mention.Line, mention.Name)
	}
	if d.Dtypes = d.listed; len(d.Dtypes) == 0 {
		for _, p := range d.inputs {
			if d.Dtypes.Add(p.Line, p.Dtypes...); len(d.Dtypes) > 0 {
				break
			}
		}
	}
}

// Untested returns the dtypes that the design promises and that are not among the tested ones.
// Many operators have a dtype for each argument, so only the argument that the tests vary counts.
func (d *Document) Untested(tested []string) dtype.List {
	inputs := slices.DeleteFunc(d.Inputs(), func(p Parameter) bool { return len(p.Dtypes) == 0 })
	var varied Parameter
	if len(inputs) > 0 {
		varied = inputs[max(0, slices.IndexFunc(inputs, func(p Parameter) bool {
			return slices.ContainsFunc(p.Dtypes, func(name string) bool { return slices.Contains(tested, name) })
		}))]
	}
	var owed dtype.List
	for _, mention := range d.listed {
		ofOthers := slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return slices.Contains(p.Dtypes, mention.Name) })
		if !ofOthers || slices.Contains(varied.Dtypes, mention.Name) {
			owed = append(owed, mention)
		}
	}
	owed.Add(varied.Line, varied.Dtypes...)
	return slices.DeleteFunc(owed, func(m dtype.Mention) bool { return slices.Contains(tested, m.Name) })
}

// Excludes reports whether the design lists its dtypes, and has this one for no argument.
func (d *Document) Excludes(name string) bool {
	if len(d.listed) == 0 {
		return len(d.Dtypes) > 0 && !d.mentioned.Has(name)
	}
	return !d.listed.Has(name) && !d.tickedWithRemark(name) && !slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return slices.Contains(p.Dtypes, name) })
}

func (d *Document) tickedWithRemark(name string) bool {
	return slices.ContainsFunc(d.Markdown.Blocks, func(block *markdown.Block) bool {
		return block.Item > 0 && !block.IsChecklist() && block.Section.About(dtypeWords...) && !markdown.Denies(block.Text) && slices.Contains(dtype.In(block.Text), name)
	})
}
