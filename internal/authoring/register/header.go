package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// declare adds the host function to the header, in its namespace.
func (r *registration) declare(text string) ([]textfile.Edit, error) {
	if r.has(project.Declaration) {
		return nil, nil
	}
	declaration, namespaces := r.host.head+";", cpp.NamespacesOf(text)
	if entry, found := r.neighbour(r.library.Header, func(e project.Entry) bool { return namespaces.At(e.Start) == r.host.namespace }); found {
		if strings.Contains(entry.Text, "Tensor& ") {
			declaration = strings.ReplaceAll(declaration, " &", "& ")
		}
		return []textfile.Edit{after(text, entry, declaration)}, nil
	}
	if i := slices.IndexFunc(namespaces, func(n cpp.Namespace) bool { return n.Name == r.host.namespace }); i >= 0 {
		return []textfile.Edit{before(text, namespaces[i].Close, declaration+"\n")}, nil
	}
	if r.host.namespace != "" {
		declaration = fmt.Sprintf("namespace %s {\n\n%s\n\n}  // namespace %[1]s", r.host.namespace, declaration)
	}
	return []textfile.Edit{before(text, endOfHeader(text), declaration+"\n")}, nil
}

// endOfHeader returns the start of the #endif that closes an include guard, else the end of the text.
func endOfHeader(text string) int {
	var first, last syntax.Token
	for token := range cpp.Code(text) {
		first, last = cmp.Or(first, token), token
	}
	if strings.HasPrefix(first.Text, "#if") && strings.HasPrefix(last.Text, "#endif") {
		return last.Start
	}
	return len(text)
}
