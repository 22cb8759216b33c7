package project

import (
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// architectureFolders are those in which CANN's libraries keep the code of one family of chips.
var architectureFolders = map[string][]chip.Family{
	"arch20": {chip.Inference}, "arch22": {chip.A2, chip.A3}, "arch32": {chip.A2, chip.A3},
	"arch35": {chip.Ascend950}, "v35": {chip.Ascend950}, "arch31": nil, "arch38": nil,
}

// IsForOtherChips reports whether a file lies in the folder of another family.
func IsForOtherChips(name string, family chip.Family) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		families, known := architectureFolders[folder]
		return known && !slices.Contains(families, family)
	})
}

// IsNamedFor950 reports whether a file's name says that it is for the Ascend 950. Such a file may serve other chips too.
func IsNamedFor950(name string) bool {
	return naming.Contains(path.Base(name), "arch35", "regbase", "_950", "_apt", "_simt")
}

// IsAclnnSource reports whether a file is part of a hand-written aclnn function, which stands above an OpDef.
func (p *Project) IsAclnnSource(name string) bool {
	isOfAPI := func(header string) bool {
		return naming.HasPrefix(header, "opdev/op_executor", "opdev/make_op_executor", "opdev/op_dfx", "aclnn/aclnn_base", "aclnn_kernels/")
	}
	return hasFolder(name, "op_api") || strings.HasPrefix(path.Base(name), "aclnn_") || slices.ContainsFunc(p.includesOf(name), isOfAPI)
}

// OwnAclnn returns the operator's aclnn functions that are written by hand.
func (o *Operator) OwnAclnn() []aclnn.Function {
	return cached(o, "own aclnn", func() []aclnn.Function {
		return xslices.FlatMap(filter(o.HostFiles(), IsHeader), func(name string) []aclnn.Function { return aclnn.Functions(o.Project.Content(name)) })
	})
}

// CallsOtherOperators reports whether its hand-written aclnn functions do more than make tensors contiguous and call it.
func (o *Operator) CallsOtherOperators() bool {
	return slices.ContainsFunc(filter(o.HostFiles(), o.Project.IsAclnnSource), func(name string) bool {
		tokens := slices.Collect(cpp.Tokens(o.Project.Content(name)))
		for i, token := range tokens {
			called := cpp.At(tokens, i+3)
			if token.Text == "l0op" && cpp.At(tokens, i+4) == "(" && called != "Contiguous" && called != "ViewCopy" && !o.HasType(called) {
				return true
			}
		}
		return false
	})
}

// installedInclude returns the file that a kernel's include means where CANN installs kernels: each operator's
// op_kernel/ beside the others under the operator's name, and the library's shared headers under inc/.
func (p *Project) installedInclude(from, header string) string {
	folder, rest, nested := strings.Cut(strings.TrimLeft(header, "./"), "/")
	if !strings.HasPrefix(header, "../") || !nested || !hasFolder(from, "op_kernel") {
		return ""
	}
	tail := "/" + folder + "/op_kernel/" + rest
	return nearest(from, filter(p.Named(path.Base(rest)), func(name string) bool { return strings.HasSuffix("/"+name, tail) && !IsTest(name) }))
}
