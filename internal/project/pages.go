package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/python"
)

// The pages that are generated into an operator's folder, beside its README.
const (
	TechnicalPage = "technical.md"
	ReviewPage    = "review.md"
)

// PageDigestLabel stands, in a generated page, before the digest of what it was made from.
const PageDigestLabel = "opdev made this page from sources with the digest: "

// InterfaceDigest identifies what a README says: the schema, the host, and the design's parameters and limits.
// Comments, layout and the kernel do not change it.
func (o *Operator) InterfaceDigest() string {
	var parts []string
	for _, entry := range o.Schemas() {
		parts = append(parts, entry.Text)
	}
	for _, name := range o.HostFiles() {
		text, _ := o.Project.Text(name) // one that cannot be read is reported as that
		for token := range cpp.Code(text) {
			parts = append(parts, token.Text)
		}
	}
	if o.IsTriton() && o.Project.Syntax(o.ModulePath()) != nil {
		for _, statement := range o.Project.Syntax(o.ModulePath()).Root.Operands() {
			if definition := statement.Field("definition"); definition == nil || !python.IsJitted(definition) {
				parts = append(parts, statement.Spelling())
			}
		}
	}
	if doc := o.Design(); doc != nil {
		parts = append(parts, doc.Dtypes.Names()...)
		for _, p := range doc.Parameters {
			parts = append(parts, fmt.Sprint(p.Name, p.Dtypes, p.Shape, p.Constraint))
		}
		for _, size := range doc.Constraints.Sizes {
			parts = append(parts, size.Text)
		}
	}
	return digestOf(parts)
}

// ImplementationDigest identifies the sources line by line, since the other pages cite their lines.
func (o *Operator) ImplementationDigest() string {
	var parts []string
	for _, name := range slices.Sorted(slices.Values(o.Sources())) {
		text, _ := o.Project.Text(name) // one that cannot be read is reported as that
		parts = append(parts, text)
	}
	return digestOf(parts)
}

func digestOf(parts []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:8])
}
