// Package design reads an operator's design document into plain data, each item with its line.
package design

import (
	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// maxItems bounds the signatures, parameters, limits, UB tables and stated values that are read, of each.
// A real design has a few; the rules compare them with each other.
const maxItems = 128

// Document is a design. What it does not say is left empty.
type Document struct {
	Markdown *markdown.Document
	Approach
	// Signatures are those of the interface section; Signature picks the operator's.
	Signatures []*signature.Signature
	Parameters []Parameter
	// Dtypes are those that the design lists as supported, else those of its first input.
	Dtypes      dtype.List
	Constraints Constraints
	// Pseudocode is the code in the sections on the computation.
	Pseudocode []Pseudocode
	// Reference is the PyTorch reference: a fence, or a call in inline code.
	Reference markdown.Snippet
	// CatlassExample is the reference example, such as "00_basic_matmul".
	CatlassExample markdown.Snippet
	UB             []UBTable
	Coefficients   []Stated
	// NoCoefficient is the line that says that no bufferCoefficient applies.
	NoCoefficient int
	Placeholders  []markdown.Placeholder

	// listed are the dtypes of a plain list, each of which is for the operator as a whole.
	listed dtype.List
	// mentioned are all dtypes that the interface names, for whichever argument.
	mentioned dtype.List
}

// Parse reads a design.
func Parse(text string) (*Document, error) {
	source, err := markdown.Parse(text)
	if err != nil {
		return nil, err
	}
	d := &Document{Markdown: source, Approach: readApproach(source), Placeholders: source.Placeholders(text)}
	d.readInterface()
	d.Signatures = d.Signatures[:min(len(d.Signatures), maxItems)]
	d.readDtypes()
	d.readConstraints()
	d.readComputation()
	d.readUB()
	d.readCoefficients()
	return d, nil
}

// Signature returns the signature that bears the operator's name, else the first, else nil.
func (d *Document) Signature(operator string) *signature.Signature {
	if named := signature.Named(d.Signatures, operator); named != nil || len(d.Signatures) == 0 {
		return named
	}
	return d.Signatures[0]
}
