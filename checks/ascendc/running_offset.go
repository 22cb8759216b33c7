package ascendc

import (
	"cmp"
	"slices"

	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// misalignedStep reads backwards from the use of a running offset to its previous use or its first value.
// Two uses that are no whole number of blocks apart cannot both be aligned.
func misalignedStep(pass kernel.Pass, use *syntax.Node, uses map[*syntax.Node]bool) (step *syntax.Node, known bool) {
	variable := pass.DeclOf(use)
	if variable == nil || !pass.SeesAll(variable.Name.Text()) {
		return nil, false
	}
	var moved distance
	for statement := range kernel.Preceding(use) {
		isUse, changes := touches(pass, statement, variable, uses)
		switch {
		case changes:
			change := changeIn(statement, variable)
			amount, adds := amountOf(change, variable)
			if amount == nil || !moved.add(pass, change, amount) {
				return nil, false
			}
			if !adds {
				return moved.verdict()
			}
		case isUse:
			return moved.verdict()
		case !variable.IsLocal() && variable.Kind != kernel.Parameter && callsOwnCode(pass, statement):
			return nil, false // any call can move a member
		}
	}
	return nil, false
}

// distance is how far an offset has moved.
type distance struct {
	// bytes leaves out whole blocks. elements counts the steps of sizeof(T), where T is a template's parameter.
	bytes, elements int64
	// lastStep is the last change that is no whole number of blocks.
	lastStep *syntax.Node
}

// add returns false for an amount that is not known.
func (d *distance) add(pass kernel.Pass, change, amount *syntax.Node) bool {
	rest, known := pass.Remainder(amount, 1)
	switch {
	case isSizeOfElement(pass, amount.Bare()):
		d.elements++
	case rest == 0 || !known:
		return known
	default:
		d.bytes += rest
	}
	d.lastStep = cmp.Or(d.lastStep, change)
	return true
}

func (d *distance) verdict() (step *syntax.Node, known bool) {
	switch wholeBlocks := d.bytes%kernel.BlockBytes == 0; {
	case d.elements == 0 && wholeBlocks:
		return nil, true
	case d.elements == 0, d.elements == 1 && wholeBlocks:
		return d.lastStep, true
	}
	return nil, false
}

// touches reports whether a statement holds one of the uses of the variable, and whether it may change or declares it.
func touches(pass kernel.Pass, statement *syntax.Node, variable *kernel.Decl, uses map[*syntax.Node]bool) (isUse, changes bool) {
	for name := range statement.All("identifier", "field_identifier") {
		if name.Text() != variable.Name.Text() {
			continue
		}
		if name.FieldName == "field" {
			name = name.Parent
		}
		isUse, changes = isUse || uses[name], changes || pass.MayChange(name) || name == variable.Name
	}
	return isUse, changes
}

// changeIn returns a statement's expression, or its declarator of the variable; else nil.
func changeIn(statement *syntax.Node, variable *kernel.Decl) *syntax.Node {
	if statement.Is("expression_statement") {
		return statement.First()
	}
	if declarator := variable.Name.Parent; declarator.Parent == statement {
		return declarator
	}
	return nil
}

// amountOf returns x of "v += x" and "v = v + x", which add, and of "v = x" and "T v = x", which do not; else nil.
func amountOf(change *syntax.Node, variable *kernel.Decl) (amount *syntax.Node, adds bool) {
	isVariable := func(node *syntax.Node) bool { return kernel.LastName(node).Text() == variable.Name.Text() }
	operator, right := change.Field("operator"), change.Field("right").Bare()
	switch {
	case change.Is("init_declarator"):
		return change.Field("value"), false
	case !operator.Is("=", "+=") || !isVariable(change.Field("left")):
		return nil, false
	case operator.Is("=") && right.Field("operator").Is("+") && isVariable(right.Field("left")):
		return right.Field("right"), true
	}
	return right, operator.Is("+=")
}

// isSizeOfElement reports whether an expression is sizeof(T) for a T that some tensor holds, which is smaller than a block.
func isSizeOfElement(pass kernel.Pass, amount *syntax.Node) bool {
	if !amount.Is("sizeof_expression") {
		return false
	}
	measured := pass.SizeOf(amount)
	const mostRead = 200
	mentions := pass.Named(measured.Name)
	return measured.Generic && slices.ContainsFunc(mentions[:min(len(mentions), mostRead)], func(node *syntax.Node) bool {
		return naming.HasPrefix(kernel.LastName(node.Enclosing("template_type", "template_method")).Text(), "LocalTensor", "GetBufferByByte", "GetWithOffset")
	})
}

func callsOwnCode(pass kernel.Pass, statement *syntax.Node) bool {
	for node := range statement.All("call_expression") {
		if call := kernel.CallOf(node); call == nil || call.Receiver.Is("this") || call.Receiver == nil && !pass.IsAPI(call) {
			return true
		}
	}
	return false
}
