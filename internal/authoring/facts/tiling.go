package facts

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// tilingFields reads CANN's macros from tokens, since they do not parse as C++, and a plain struct from the tree.
func tilingFields(op *project.Operator) []Fact {
	var fields []Fact
	for _, name := range slices.Concat(op.HostFiles(), op.KernelFiles()) {
		text, _ := op.Project.Text(name)
		var owner string
		var macro syntax.Token
		for token := range syntax.CppTokens(text) {
			if token.Kind == syntax.Word && naming.HasPrefix(token.Text, opdef.TilingData, "TILING_DATA_FIELD_DEF") {
				macro = token
			}
			if macro.Text == "" || token.Text != ")" {
				continue
			}
			_, inside, _ := strings.Cut(text[macro.Start:token.Start], "(")
			switch parts := strings.Fields(strings.ReplaceAll(inside, ",", " ")); {
			case len(parts) == 1:
				owner = parts[0]
			case len(parts) == 3 && strings.HasSuffix(macro.Text, "_ARR"):
				fields = append(fields, field(name, macro.Line, parts[0], owner, parts[2]+"["+parts[1]+"]"))
			case len(parts) > 1:
				fields = append(fields, field(name, macro.Line, strings.Join(parts[:len(parts)-1], " "), owner, parts[len(parts)-1]))
			}
			macro = syntax.Token{}
		}
		for _, s := range parse(op.Project, name) {
			for member := range s.root.All("field_declaration") {
				if owner := member.Parent.Parent; owner.Is("struct_specifier") && strings.HasSuffix(owner.Field("name").Text(), "TilingData") && !member.Broken {
					fields = append(fields, field(name, member.Line, member.Field("type").Code(), owner.Field("name").Text(), member.Field("declarator").Code()))
				}
			}
		}
	}
	return fields
}

func field(path string, line int, kind, owner, name string) Fact {
	return Fact{Place: project.Place{Path: path, Line: line}, Code: kind + " " + owner + "::" + name}
}
