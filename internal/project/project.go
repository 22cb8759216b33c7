// Package project finds the operators in a tree of files. It reads and parses a file once, and only when asked.
// A Project and all that it returns are safe for concurrent use.
package project

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Project is one revision of an operator library.
type Project struct {
	Files  *view.Tree
	Config *config.Config
	// Disk is the work tree with what git ignores, for things such as the Catlass clone. It is nil against a base.
	Disk fs.FS

	// twin is another revision, which has already read some of the files that are the same there.
	twin       *Project
	sameInTwin func(path string) bool

	// searches counts the calls of Named.
	searches atomic.Int64

	mu         sync.Mutex
	cache      map[string]map[string]*cell
	unreadable map[string]error
}

// New returns the project in a tree of files.
func New(files *view.Tree, cfg *config.Config) *Project {
	return &Project{Files: files, Config: cfg, cache: map[string]map[string]*cell{}, unreadable: map[string]error{}}
}

// Earlier returns an earlier revision of the project, under the same configuration. same reports the files that have not changed since.
func (p *Project) Earlier(files *view.Tree, same func(path string) bool) *Project {
	earlier := New(files, p.Config)
	earlier.Disk, earlier.twin, earlier.sameInTwin = p.Disk, p, same
	return earlier
}

// Text returns a file's text. It returns false for a file that is absent or cannot be read; Unreadable lists the latter.
func (p *Project) Text(path string) (string, bool) {
	text := Cached(p, path, "text", func() *string {
		if !p.Files.Has(path) {
			return nil
		}
		data, err := p.Files.ReadFile(path)
		if err != nil {
			p.Refuse(path, err)
			return nil
		}
		text, err := textfile.Decode(data)
		if err != nil {
			p.Refuse(path, err)
			return nil
		}
		return &text
	})
	if text == nil {
		return "", false
	}
	return *text, true
}

// Content returns the text of a file that need not be text, or else its bytes. Neither is a fault.
func (p *Project) Content(path string) string {
	data, _ := p.Files.ReadFile(path) // what is absent has no content
	if text, err := textfile.Decode(data); err == nil {
		return text
	}
	return string(data)
}

// Parsed returns a file as parse reads it, or nil if it is absent or cannot be read.
func Parsed[T any](p *Project, path, kind string, parse func(text string) (*T, error)) *T {
	return Cached(p, path, kind, func() *T {
		text, ok := p.Text(path)
		if !ok {
			return nil
		}
		parsed, err := parse(text)
		if err != nil {
			p.Refuse(path, err)
			return nil
		}
		return parsed
	})
}

// Syntax returns the syntax tree of a C++ or Python file, or nil if it is absent or cannot be read.
func (p *Project) Syntax(path string) *syntax.File {
	if p.twin != nil && p.sameInTwin(path) && p.twin.isCached(path, "syntax") {
		if file := p.twin.Syntax(path); file != nil {
			return file
		}
	}
	if IsPython(path) {
		return Parsed(p, path, "syntax", syntax.ParsePython)
	}
	return Parsed(p, path, "syntax", syntax.ParseCpp)
}

// Refuse records that a file could not be read.
func (p *Project) Refuse(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unreadable[path] = err
}

// Refused reports whether the file was asked for and could not be read.
func (p *Project) Refused(path string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unreadable[path] != nil
}

// Unreadable returns the files that were asked for and could not be read, with the causes.
func (p *Project) Unreadable() map[string]error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.unreadable)
}

// Mentions looks for an ASCII word without decoding the file, so that an unrelated file in another encoding is no error.
func (p *Project) Mentions(name, word string) bool {
	data, err := p.Files.ReadFile(name)
	if err != nil && p.Files.Has(name) {
		p.Refuse(name, err)
	}
	return bytes.Contains(withoutZeros(data), []byte(word))
}

// withoutZeros leaves the ASCII of UTF-16, which has a zero beside each letter.
func withoutZeros(data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte{0}, nil)
}
