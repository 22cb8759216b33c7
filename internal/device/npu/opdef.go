package npu

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// addOpDef tells a worker how to call an operator without a binding, from the package that the build made.
func (n *npu) addOpDef(runtime *worker.Runtime, op *project.Operator, made *build) {
	types := op.RegisteredTypes()
	main := cmp.Or(xslices.Find(types, op.IsNamedAfter), xslices.At(types, 0))
	pkg := xslices.Find(made.packages, func(pkg string) bool { return holds(pkg, []string{main}, n.chip.Family) })
	if pkg == "" {
		return
	}
	if runtime.Definition = cmp.Or(installedDefinition(pkg, main, n.chip.Family), writtenDefinition(op.OpDef(), n.chip.Family)); runtime.Definition == nil {
		return
	}
	runtime.Definition.Path, runtime.Definition.Line = op.FirstChip().Path, op.FirstChip().Line
	runtime.Aclnn = &worker.Aclnn{Functions: functionsOf(pkg, main, op)}
	libraries := apiLibraries([]string{pkg})
	runtime.Aclnn.Library = cmp.Or(xslices.Find(libraries, func(name string) bool { return strings.HasSuffix(name, "/libcust_opapi.so") }), xslices.At(libraries, 0))
	if len(made.libraries)+len(made.imports)+len(made.pythonPath) == 0 {
		runtime.Unbound = message.New("the build made only the custom package")
	}
}

// functionsOf returns the functions of a package's headers that may be an operator's: the one that bears its type, then its others.
func functionsOf(pkg, operatorType string, op *project.Operator) []aclnn.Function {
	var named, others []aclnn.Function
	for _, header := range filesUnder(pkg, "op_api/include/**/*.h") {
		text, _ := os.ReadFile(header) // what cannot be read declares nothing
		for _, function := range aclnn.Functions(string(text)) {
			isOwn := func(own aclnn.Function) bool { return own.Name == function.Name }
			version, isVersion := strings.CutPrefix(function.Name, aclnn.Prefix+operatorType+"V")
			switch {
			case strings.EqualFold(function.Name, aclnn.Prefix+operatorType):
				named = append(named, function)
			case slices.ContainsFunc(op.OwnAclnn(), isOwn), isVersion && strings.Trim(version, "0123456789") == "" && !holds(pkg, []string{function.Name[len(aclnn.Prefix):]}, ""):
				others = append(others, function)
			}
		}
	}
	return append(named, others...)
}

// installedDefinition reads the list of operators that CANN's build has made of the OpDefs. It returns nil where that gives no ports.
func installedDefinition(pkg, operatorType string, family chip.Family) *worker.Definition {
	var info map[string]map[string]any
	for _, operators := range listsOf(pkg, "op_impl/**/config/*/aic-*-ops-info.json", family) {
		_ = json.Unmarshal(operators[operatorType], &info) // it then has no ports
	}
	field := func(section, key string) string {
		text, _ := info[section][key].(string)
		return text
	}
	ports := func(side string) (ports []worker.Port) {
		for section := side + "0"; info[section] != nil; section = fmt.Sprint(side, len(ports)) {
			ports = append(ports, worker.Port{
				Name: field(section, "name"), Presence: opdef.Presence(strings.ToUpper(field(section, "paramType"))),
				DTypes:  xslices.Map(strings.Split(field(section, "dtype"), ","), func(name string) string { return dtype.Of(dtype.Name(name)).GE }),
				Formats: strings.Split(cmp.Or(field(section, "format"), "ND"), ","),
				// The list does not say which inputs are scalars. The function's header does.
				OnHost: side == "input",
			})
		}
		return ports
	}
	d := &worker.Definition{Type: operatorType, Inputs: ports("input"), Outputs: ports("output")}
	for name := range strings.FieldsFuncSeq(field("attr", "list"), func(r rune) bool { return r == ',' }) {
		section := "attr_" + name
		_, hasDefault := info[section]["defaultValue"]
		d.Attrs = append(d.Attrs, attribute(name, field(section, "type"), field(section, "defaultValue"), hasDefault))
	}
	if len(d.Inputs)+len(d.Outputs) == 0 {
		return nil
	}
	return d
}

// attribute takes a type such as listInt or ListInt, and a default as JSON, or for a string as it is.
func attribute(name, kind, usual string, hasDefault bool) worker.Attr {
	attr := worker.Attr{Name: name, Required: !hasDefault}
	if attr.Type = "String"; kind != "" && !strings.HasPrefix(strings.ToLower(kind), "str") {
		attr.Type = strings.ToUpper(kind[:1]) + kind[1:]
	}
	if hasDefault {
		if attr.Default = usual; attr.Type != "String" && json.Valid([]byte(usual)) {
			attr.Default = json.RawMessage(usual)
		}
	}
	return attr
}

// writtenDefinition is what the OpDef's source says, where that can be read without compiling it.
func writtenDefinition(def *opdef.Def, family chip.Family) *worker.Definition {
	if def == nil || len(def.Ports) == 0 {
		return nil
	}
	d := &worker.Definition{Type: def.Name}
	for _, p := range def.Tensors(xslices.Find(def.Chips, func(c opdef.Chip) bool { return chip.FamilyOfUnit(c.Unit) == family })) {
		port := worker.Port{Name: p.Name, Presence: p.Presence, DTypes: p.Dtypes.Items, AnyDType: p.Dtypes.Free, Follows: p.Follows, OnHost: p.Role == opdef.Input}
		if p.Role == opdef.Input {
			d.Inputs = append(d.Inputs, port)
		} else {
			d.Outputs = append(d.Outputs, port)
		}
	}
	for i, argument := range def.Schema().Arguments[len(d.Inputs):] {
		usual := strings.NewReplacer("True", "true", "False", "false").Replace(argument.Default)
		d.Attrs = append(d.Attrs, attribute(argument.Name, def.Own(opdef.Attr)[i].Type, strings.Trim(usual, `"`), argument.Default != ""))
	}
	return d
}
