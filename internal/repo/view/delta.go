package view

// Delta is how one tree differs from an earlier one.
type Delta struct {
	Base, Head *Tree
	// Paths is all that was added, edited or deleted, and both names of what was renamed, sorted.
	Paths []string
	// Renames gives the base's path for a head's path.
	Renames map[string]string
	// Submodules are the paths that are submodules, and so in neither tree.
	Submodules []string
}

// Added returns the delta in which every file is new.
func Added(head *Tree) Delta { return Delta{Base: Empty(), Head: head, Paths: head.Paths()} }

// Former returns the path that a file of the head had at the base.
func (d Delta) Former(name string) string {
	if former, ok := d.Renames[name]; ok {
		return former
	}
	return name
}
