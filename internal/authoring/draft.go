// Package authoring holds what the generators share: a draft of files, and how it compares with those that a person has.
//
// The generators in its subpackages are pure functions from a project to a draft, and share three readers:
//
//	spec      what the design asks for         for cases, code (with vector), register and readme
//	facts     what the sources say, and where  for readme and technical
//	library   a kernel root's shared files     for scaffold, code, register and readme
//
// outline, readme, technical and review write prose on a page, and llm can be asked for some of it.
package authoring

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Draft is what a generator would write.
type Draft struct {
	Files []File
	// Notes say what could not be derived.
	Notes []message.Message
}

// File is one file of a draft.
type File struct {
	// Path is relative to the top of the repository, with forward slashes.
	Path       string
	Text       string
	Executable bool
	// Optional marks a file that the rest of the draft can do without, where a person's is in its place.
	Optional bool
	// Replaces reports whether an existing file may go without --force: a generated one that nobody has edited,
	// or one of which Text is an edit. It may be nil.
	Replaces func(existing string) bool
}

// Applied returns an operator as it would be with the draft written.
func (d *Draft) Applied(op *project.Operator) *project.Operator {
	files, texts := op.Project.Files, map[string]string{}
	paths := slices.Clone(files.Paths())
	for _, file := range d.Files {
		if texts[file.Path] = file.Text; !files.Has(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	p := project.New(view.New(paths, func(name string) ([]byte, error) {
		if text, drafted := texts[name]; drafted {
			return []byte(text), nil
		}
		return files.ReadFile(name)
	}), op.Project.Config)
	p.Disk = op.Project.Disk
	for _, same := range p.Operators() {
		if same.Name == op.Name && same.Dir == op.Dir {
			return same
		}
	}
	moved := *op
	moved.Project = p
	return &moved
}

// Refusal is a generator's reason for not running: an earlier phase is unfinished, or a person's text is in the way.
type Refusal struct{ error }

// Said returns the reason.
func (r Refusal) Said() message.Message { return message.Of(r.error) }

// Refusef returns a Refusal.
func Refusef(id string, args ...any) error { return Refusal{message.Errorf(id, args...)} }
