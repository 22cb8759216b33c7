package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
)

// sameNamespace reports whether two entries can be about one library. A macro may compute a namespace.
func sameNamespace(a, b project.Entry) bool {
	computed := func(namespace string) bool { return namespace == strings.ToUpper(namespace) }
	return a.Namespace == b.Namespace || computed(a.Namespace) && b.Namespace != "aten" || computed(b.Namespace) && a.Namespace != "aten"
}

// registeredElsewhere reports whether a source that is no framework file registers with PyTorch and spells the
// entry's name in a string, followed by the ending. It reads the whole kernel root, so it is the last resort.
func registeredElsewhere(root *project.Root, entry project.Entry, ending string) bool {
	p := root.Project
	registrars := project.Cached(p, root.Dir+"/", "other registrars", func() (texts []string) {
		for _, name := range p.Files.Under(root.Dir) {
			if !project.IsSource(name) || project.IsTest(name) || strings.Contains(name, "/op_kernel/") || p.Ignored(name) || p.IsFrameworkFile(name) {
				continue
			}
			// Project.Text would keep each file in memory, and make a fault of one that nobody asked about.
			text := p.Content(name)
			if strings.Contains(text, "TORCH_LIBRARY") || strings.Contains(text, "torch.library") || strings.Contains(text, "torch::Library") {
				texts = append(texts, strings.ReplaceAll(text, "'", `"`))
			}
		}
		return texts
	})
	return slices.ContainsFunc(registrars, func(text string) bool {
		return strings.Contains(text, `"`+entry.Name+ending) || strings.Contains(text, "::"+entry.Name+`"`) || strings.Contains(text, `"`+entry.Name+".")
	})
}

// ownerName returns the name of the operator that an entry is about, or "".
func ownerName(root *project.Root, entry project.Entry) string {
	if op := root.OwnerOf(entry); op != nil {
		return op.Name
	}
	return ""
}
