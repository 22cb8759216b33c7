package project

import (
	"cmp"
	"slices"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Kind is the way in which an operator's kernel gets onto the chip.
type Kind string

// The kinds.
const (
	// KindDirect has a host that launches its kernel, or calls one of CANN's.
	KindDirect Kind = "direct launch"
	// KindOpDef is registered, built and launched by CANN's operator framework.
	KindOpDef Kind = "OpDef"
	// KindTriton is a Python module whose kernels are compiled at their first launch.
	KindTriton Kind = "Triton"
)

// Kind returns the kind that the operator's sources show, or before it has any, its design.
func (o *Operator) Kind() Kind {
	return cached(o, "kind", func() Kind {
		isForCANN := func(name string) bool {
			text, _ := o.Project.Text(name)
			return opdef.IsUsed(text)
		}
		switch {
		case o.IsTriton():
			return KindTriton
		case len(o.AICPUFiles()) > 0, slices.ContainsFunc(o.HostFiles(), isForCANN) && !o.Project.CodeMentions(o.HostFiles(), launch.Macros...):
			return KindOpDef
		}
		return KindDirect
	})
}

// IsTriton reports whether the kind is KindTriton. Unlike Kind it reads no file of op_host/, so a commit can ask it of every operator.
func (o *Operator) IsTriton() bool {
	return o.Module != "" ||
		o.Home == nil && !o.Project.hasNativeLayout(o.Dir) && o.Design() != nil && o.Design().Path == design.Triton && !o.showsCatlass()
}

// OpDefs returns the OpDef classes of the host.
func (o *Operator) OpDefs() opdef.Defs {
	return cached(o, "OpDefs", func() opdef.Defs {
		var defs opdef.Defs
		for _, name := range o.HostFiles() {
			defs = append(defs, o.Project.OpDefsIn(name)...)
		}
		return defs
	})
}

// OpDefsIn returns the OpDef classes of a C++ file.
func (p *Project) OpDefsIn(name string) opdef.Defs {
	if text, _ := p.Text(name); !naming.Contains(text, opdef.Marks...) || p.Syntax(name) == nil {
		return nil
	}
	return Cached(p, name, "OpDefs", func() opdef.Defs { return opdef.Read(name, p.Syntax(name)) })
}

// OpDef returns the class that declares an operator of KindOpDef, or nil.
func (o *Operator) OpDef() *opdef.Def {
	if o.Kind() != KindOpDef {
		return nil
	}
	// A folder may hold several, such as an operator and its gradient.
	return cmp.Or(
		xslices.Find(o.OpDefs(), func(def *opdef.Def) bool { return o.IsNamedAfter(def.Name) }),
		xslices.Find(o.OpDefs(), func(def *opdef.Def) bool { return def.Name != "" }),
	)
}

// FirstChip returns where the operator's OpDefs first declare a chip, else its first code.
func (o *Operator) FirstChip() Place {
	for _, def := range o.OpDefs() {
		if len(def.Chips) > 0 {
			return Place{def.Path, def.Chips[0].Line}
		}
	}
	return o.FirstCode()
}
