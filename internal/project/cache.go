package project

import (
	"sync"
)

type cell struct {
	once  sync.Once
	value any
}

// Cached computes one kind of fact about a path once. Facts about the whole project use the path "".
// The computation must not ask for itself.
func Cached[T any](p *Project, path, kind string, compute func() T) T {
	p.mu.Lock()
	if p.cache[path] == nil {
		p.cache[path] = map[string]*cell{}
	}
	c := p.cache[path][kind]
	if c == nil {
		c = &cell{}
		p.cache[path][kind] = c
	}
	p.mu.Unlock()
	c.once.Do(func() { c.value = compute() })
	value, _ := c.value.(T)
	return value
}

func (p *Project) isCached(path, kind string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cache[path][kind] != nil
}

// Forget drops what is cached about the paths, so that memory does not grow with the repository.
func (p *Project) Forget(paths []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, path := range paths {
		delete(p.cache, path)
	}
}

// cached computes a fact about an operator once.
func cached[T any](o *Operator, kind string, compute func() T) T {
	return Cached(o.Project, o.Path()+"/", kind, compute)
}
