package change

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// trait is something by which an operator can be known in another place.
type trait struct{ kind, value string }

// vacated holds the base's operators that left their place, by each of their traits.
type vacated map[trait][]*project.Operator

func (c *Change) findVacated() vacated {
	found := vacated{}
	for _, before := range c.TouchedBefore() {
		if before.Home != nil || samePlace(c.Head, before) != nil {
			continue
		}
		// Build files and __init__.py look alike everywhere, so only real content shows a rename.
		files := before.Sources()
		if len(files) == 0 {
			files = before.Files()
		}
		for _, t := range slices.Concat([]trait{nameTrait(before)}, schemaTraits(before), c.fileTraits(before, files)) {
			found[t] = append(found[t], before)
		}
	}
	return found
}

// movedFrom returns the operator that left its place to become op, or nil. The strongest kind of trait decides, and
// the weaker ones choose among equals: two operators that move together may well share a helper file.
func (c *Change) movedFrom(op *project.Operator) *project.Operator {
	left := c.vacated()
	if len(left) == 0 {
		return nil
	}
	var best []*project.Operator
	for _, traits := range [][]trait{{nameTrait(op)}, schemaTraits(op), c.fileTraits(op, op.Files())} {
		votes, most := map[*project.Operator]int{}, 0
		var leaders []*project.Operator
		for _, t := range traits {
			for _, before := range left[t] {
				if len(best) > 0 && !slices.Contains(best, before) {
					continue
				}
				if votes[before]++; votes[before] > most {
					most, leaders = votes[before], nil
				}
				if votes[before] == most {
					leaders = append(leaders, before)
				}
			}
		}
		if len(leaders) == 1 {
			return leaders[0]
		} else if len(leaders) > 1 {
			best = leaders
		}
	}
	if len(best) == 0 {
		return nil
	}
	return best[0]
}

func nameTrait(op *project.Operator) trait {
	if op.IsTriton() {
		return trait{"module", op.Name}
	}
	return trait{"folder", op.Name}
}

func schemaTraits(op *project.Operator) (traits []trait) {
	for _, name := range schemaNames(op) {
		traits = append(traits, trait{"schema", name})
	}
	return traits
}

// fileTraits returns the text of each file, and its path at the base.
func (c *Change) fileTraits(op *project.Operator, files []string) (traits []trait) {
	for _, name := range files {
		if !project.IsSource(name) && !strings.HasSuffix(name, ".md") {
			continue
		}
		if text, _ := op.Project.Text(name); text != "" {
			if op.Project == c.Head {
				name = c.Delta.Former(name)
			}
			traits = append(traits, trait{"text", text}, trait{"path", name})
		}
	}
	return traits
}

// IsSplitOff reports whether the change has cut an operator out of a folder that held more, and has written none of it anew:
// its kernels are as they were, and its host has only old lines. The base has no such operator to compare it with.
func (c *Change) IsSplitOff(op *project.Operator) bool {
	before := c.Before(op)
	if before == nil || before.Dir == op.Dir || before.HasRunnableCases() || len(op.Sources()) == 0 || len(before.Sources()) <= len(op.Sources()) {
		return false
	}
	oldLines := project.Cached(c.Base, before.Path()+"/", "lines of its sources", func() map[string]bool {
		return xslices.Set(xslices.FlatMap(before.Sources(), func(name string) []string { return strings.Split(c.Base.Content(name), "\n") }))
	})
	return !slices.ContainsFunc(op.Sources(), func(name string) bool {
		text := c.Head.Content(name)
		isHost := slices.Contains(op.HostFiles(), name)
		return text != c.Base.Content(c.Delta.Former(name)) &&
			(!isHost || slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return !oldLines[line] }))
	})
}
