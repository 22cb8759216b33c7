package readme

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/documents/signature"
)

// IsInCANNForm reports whether the page is laid out like those of CANN's libraries, which open with a table of products.
func (d *Document) IsInCANNForm() bool { return len(d.Products()) > 0 }

// Product is a row of the table of products.
type Product struct {
	Line      int
	Family    chip.Family
	Supported bool
}

// productNames are parts of the names under which each family is sold.
var productNames = map[string]chip.Family{
	"atlasa2": chip.A2, "atlasa3": chip.A3, "ascend950": chip.Ascend950,
	"atlas推理系列": chip.Inference, "atlasinference": chip.Inference, "atlas训练系列": chip.FirstGen, "atlastraining": chip.FirstGen,
}

// Products returns the rows that say yes or no of a known family.
func (d *Document) Products() []Product {
	var products []Product
	for _, block := range d.Markdown.Blocks {
		if block.Kind != markdown.Tabular || !block.Section.About(productWords...) {
			continue
		}
		for _, row := range block.Table.Rows {
			for name, family := range productNames {
				if row.Cell(1) != "" && strings.Contains(markdown.Squeeze(row.Cell(0)), name) {
					products = append(products, Product{row.Line, family, !dtypetext.Refuses(row.Cell(1))})
				}
			}
		}
	}
	return products
}

// Port is a row of the table of parameters.
type Port struct {
	Line int
	Name string
	// Output is false for inputs and attributes, and for what is both read and written.
	Output bool
	// Dtypes are those that the row names, and none where it says more than a list.
	Dtypes []string
}

// Ports returns the rows of the first table that gives each parameter's direction.
func (d *Document) Ports() []Port {
	for _, block := range d.Markdown.Blocks {
		if block.Kind != markdown.Tabular || !block.Section.About(parameterWords...) || signature.DirectionColumn(block.Table) < 0 {
			continue
		}
		t := block.Table
		name, direction, dtypes := t.Column(nameColumn...), signature.DirectionColumn(t), t.Column(dtypeWords...)
		var ports []Port
		for _, row := range t.Rows {
			written, _, _ := strings.Cut(row.Cell(name), "(")
			if written = strings.TrimSpace(written); !markdown.IsIdentifier(written) {
				continue
			}
			ports = append(ports, Port{row.Line, written, signature.IsOutput(row.Cell(direction)), dtypetext.Enumerated(row.Cell(dtypes))})
		}
		return ports
	}
	return nil
}
