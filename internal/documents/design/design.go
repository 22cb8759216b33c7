// Package design reads an operator's design document into plain data, each item with its line.
package design

import (
	"cmp"

	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// maxItems bounds the parameters, limits, tiles, UB tables and coefficients of a design, each by itself.
// A real design has a few, and the rules compare them with each other. A reader stops once it is past the bound.
const maxItems = 128

// Document is a design. What it does not say is left empty.
type Document struct {
	Markdown *markdown.Document
	Approach
	// Signatures are those of the interface section; Signature picks the operator's.
	Signatures []*signature.Signature
	Parameters []Parameter
	// Dtypes are those that the design lists as supported, else those of its first input.
	Dtypes      dtypetext.List
	Constraints Constraints
	// Pseudocode is the code in the sections on the computation.
	Pseudocode []Pseudocode
	// Reference is the PyTorch reference: a fence, or a call in inline code.
	Reference markdown.Snippet
	// CatlassExample is the reference example, such as "00_basic_matmul".
	CatlassExample markdown.Snippet
	Tiles          []Tile
	UB             []UBTable
	Coefficients   []Stated
	// NoCoefficient is the line that says that no bufferCoefficient applies.
	NoCoefficient int

	// listed are the dtypes of a plain list, each of which is for the operator as a whole.
	listed dtypetext.List
	// mentioned are all dtypes that the interface names, for whichever argument.
	mentioned dtypetext.List
	inputs    []Parameter
}

// Parse reads a design.
func Parse(text string) (*Document, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	d := &Document{Markdown: source, Approach: readApproach(source)}
	d.readInterface()
	d.readDtypes()
	d.readConstraints()
	d.readForms()
	d.readComputation()
	d.readTiles()
	d.readUB()
	d.readCoefficients()
	if err := d.checkLimits(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Document) checkLimits() error {
	refuse := func(what message.Message, line int) error {
		return message.Errorf("line %d takes it past the limit of %d %s; split the design, or exclude it", line, maxItems, what)
	}
	switch {
	case len(d.Parameters) > maxItems:
		return refuse(message.New("parameters"), d.Parameters[maxItems].Line)
	case len(d.Constraints.Sizes) > maxItems:
		return refuse(message.New("conditions on sizes"), d.Constraints.Sizes[maxItems].Line)
	case len(d.Tiles) > maxItems:
		return refuse(message.New("tile shapes"), d.Tiles[maxItems].Line)
	case len(d.UB) > maxItems:
		return refuse(message.New("UB tables"), d.UB[maxItems].Line)
	case len(d.Coefficients) > maxItems:
		return refuse(message.New("values of bufferCoefficient"), d.Coefficients[maxItems].Line)
	}
	return nil
}

// Signature returns the signature that bears the operator's name, else the first, else nil.
func (d *Document) Signature(operator string) *signature.Signature {
	if len(d.Signatures) == 0 {
		return nil
	}
	return cmp.Or(signature.Named(d.Signatures, operator), d.Signatures[0])
}
