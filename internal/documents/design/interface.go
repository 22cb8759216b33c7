package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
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
	interfaceWords       = []string{"签名", "接口", "原型", "signature", "interface", "schema", "prototype", "abi"}
	parameterWords       = []string{"参数", "输入", "变量", "parameter", "argument", "input", "tensor"}
	dtypeWords           = []string{"数据类型", "dtype", "data type", "datatype", "类型支持", "支持的类型", "supported type"}
	implementationTopics = []string{"tiling", "切分", "ub", "workspace", "性能", "performance", "竞品"}
	nameHeaders          = []string{"参数名", "参数", "参数名称", "名称", "变量名", "变量", "输入", "name", "parameter", "param", "argument", "tensor", "input"}
	internalWords        = []string{"内部", "计算", "累加", "升精度", "internal", "comput", "accumul", "cast"}
)

// aboutInterface is false for the tables of tiling parameters and of precision handling, whose headers look alike.
func aboutInterface(section *markdown.Section) bool {
	return section == nil || section.IsTitle() ||
		!section.About(implementationTopics...) &&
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
	if block.Kind == markdown.Code && block.Section.Titled("签名", "原型", "signature", "prototype") {
		return false
	}
	return len(s.Parameters) < 2 || slices.Contains([]string{"max", "min", "ceil", "pow", "sum", "where", "clamp"}, s.Name)
}

// parameterColumns says which column holds what; -1 is none.
type parameterColumns struct{ name, kind, direction, dtypes, shape, description, constraint int }

func (d *Document) readParameters(block *markdown.Block) {
	t := block.Table
	c := parameterColumns{
		name:        t.Named(nameHeaders...),
		kind:        t.Named("类型", "type"),
		direction:   signature.DirectionColumn(t),
		dtypes:      t.Column(dtypeWords...),
		shape:       t.Column("shape", "形状", "维度"),
		description: t.Column("描述", "说明", "含义", "description", "meaning"),
		constraint:  t.Column("约束", "限制", "constraint"),
	}
	if c.name < 0 {
		return
	}
	inOutputs := block.Section.Titled("输出", "output") && !block.Section.Titled("输入", "input")
	for _, row := range t.Rows {
		isRepeat := func(p Parameter) bool { return strings.EqualFold(p.Name, row.Cell(c.name)) }
		if len(d.Parameters) > maxItems || slices.ContainsFunc(d.Parameters, isRepeat) {
			continue
		}
		p := c.parameter(row, inOutputs)
		d.Parameters = append(d.Parameters, p)
		if p.Tensor && !p.Output {
			d.inputs = append(d.inputs, p)
		}
	}
}

// parameter takes from the other cells what the table has no column for.
func (c parameterColumns) parameter(row markdown.Row, inOutputs bool) Parameter {
	p := Parameter{
		Name: row.Cell(c.name), Type: row.Cell(c.kind), Line: row.Line,
		Output: signature.IsOutput(row.Cell(c.direction)), Dtypes: supportedIn(row.Cell(c.dtypes)), Shape: dimensionsIn(row.Cell(c.shape)),
		Description: row.Cell(c.description), Constraint: row.Cell(c.constraint),
	}
	if c.direction < 0 {
		p.Output = inOutputs || markdown.Mentions(p.Name, "返回", "return") || strings.EqualFold(p.Name, "output") || strings.HasPrefix(p.Description, "输出")
	}
	if c.dtypes < 0 {
		p.Dtypes = supportedIn(p.Type)
	}
	if c.shape < 0 {
		p.Shape = shapeInProse(p.Description + ";" + p.Constraint)
	}
	isAttribute := markdown.Mentions(row.Cell(c.direction), "属性", "attr")
	hasElements := p.Shape != nil || p.Type == "" && len(p.Dtypes) > 0 && !markdown.Mentions(row.Cell(c.shape), "scalar", "标量")
	p.Tensor = markdown.Mentions(p.Type, "tensor", "张量") || hasElements && !isAttribute
	if c.shape >= 0 && p.Shape == nil && p.Tensor { // a shape in words, such as "2D"
		p.Constraint = strings.Trim(p.Constraint+";"+row.Cell(c.shape), ";")
	}
	return p
}

// supportedIn returns the dtypes that a text names, other than those it rules out or computes in.
func supportedIn(text string) []string {
	var names []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";。()", r) }) {
		if !markdown.Denies(part) && !markdown.Mentions(part, internalWords...) {
			names = append(names, dtypetext.In(part)...)
		}
	}
	return names
}

// Inputs returns the tensors that the operator takes.
func (d *Document) Inputs() []Parameter { return slices.Clone(d.inputs) }
