// Package readme writes an operator's interface page, in the style of PyTorch's documentation.
package readme

import (
	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/page"
	"github.com/ascend-opdev/opdev/internal/authoring/spec"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

type writer struct {
	*page.Page
	op *project.Operator
	// call or def may be nil, but not both.
	call     *facts.Call
	def      *opdef.Def
	designed []design.Parameter
	notes    []message.Message
}

// Draft returns the page in a language.
func Draft(op *project.Operator, language message.Language) (*authoring.Draft, error) {
	w := &writer{Page: &page.Page{Path: op.ReadmePath(), Language: language}, op: op, call: facts.CallOf(op), def: op.OpDef(), designed: facts.Designed(op)}
	switch {
	case w.call == nil && op.IsTriton():
		return nil, authoring.Refusef("%s has no function %s that launches its kernel, so there is no interface to describe; add one, or run opdev-hook gen doc %[2]s", op.ModulePath(), op.Name)
	case w.call == nil && w.def == nil:
		return nil, authoring.Refusef("no m.def or OpDef gives the arguments of %s, so there is no interface to describe; run opdev-hook register %[1]s", op.Name)
	}
	w.title()
	w.description()
	if op.IsTriton() {
		w.products()
	}
	w.parameters()
	w.dtypes()
	w.shapes()
	w.constraints()
	w.example()
	w.returns()
	return &authoring.Draft{Files: []authoring.File{w.From(op.InterfaceDigest())}, Notes: w.notes}, nil
}

// gap returns the mark for what a person has to write, and notes why.
func (w *writer) gap(note message.Message, english, chinese string) string {
	w.notes = append(w.notes, message.New("%s; fill in the %s of %s", note, authoring.Mark, w.Path))
	return authoring.Mark + ": " + w.Pick(english, chinese)
}

func (w *writer) inDesign(line int) project.Place {
	return project.Place{Path: w.op.DesignPath(), Line: line}
}

func (w *writer) row(name string) design.Parameter { return spec.RowOf(w.designed, name) }
