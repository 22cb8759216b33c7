package worked

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/launch"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// call is one of a function or a method, with its arguments worked out.
type call struct {
	node, callee, object *syntax.Node
	name                 string
	nodes                []*syntax.Node
	arguments            []integer.Value
	keywords             map[string]integer.Value
}

func (c call) at(i int) integer.Value { return xslices.At(c.arguments, i) }

func (w *walker) chip() chip.Chip { return w.op.Settings().Chip() }

func (w *walker) call(node *syntax.Node) integer.Value {
	callee := node.Field("function")
	c := call{node: node, callee: callee, object: cmp.Or(callee.Field("argument"), callee.Field("object")), name: nameOf(callee), keywords: map[string]integer.Value{}}
	for _, argument := range node.Field("arguments").Operands() {
		if argument.Is("keyword_argument") {
			c.keywords[nameOf(argument)] = w.eval(argument.Field("value"))
		} else {
			c.nodes, c.arguments = append(c.nodes, argument), append(c.arguments, w.eval(argument))
		}
	}
	if w.core == nil && (w.launch(c) || w.check(c)) {
		return integer.Value{}
	}
	class := w.classes[nameOf(c.object)]
	if c.object == nil || c.object.Is("this") {
		class = classOf(node.Enclosing("function_definition"))
	}
	isOwn := c.object == nil || c.object.Is("this") || class != "" && w.records[class] != nil
	if function := w.function(c.name, class, len(c.arguments), node); function != nil && isOwn && !naming.HasPrefix(callee.Text(), "std::", "AscendC::") {
		return w.callOwn(function, c)
	}
	for _, known := range []func(call) (integer.Value, bool){w.ofTensor, w.ofPlatform, w.ofKernel, arithmetic} {
		if value, isKnown := known(c); isKnown {
			return value
		}
	}
	// What is not known may write to the variables that it is given, or to its object.
	for _, argument := range c.nodes {
		if w.core == nil && node.Parent.Is("expression_statement") && c.name != strings.ToUpper(c.name) && !w.op.IsTriton() && w.shapeOf(w.eval(argument)) == nil {
			w.assign(argument, integer.Value{})
		}
	}
	if isOwn && len(w.functions[c.name]) > 0 {
		for name := range w.members {
			w.members[name] = integer.Value{}
		}
	}
	return integer.Value{}
}

func (w *walker) callOwn(function *syntax.Node, c call) integer.Value {
	w.bind(function.Parent, c.callee)
	outer := w.doubts
	if w.frame.mayHaveReturned {
		w.doubts++
	}
	done := w.enter(function, c.arguments, c.keywords)
	w.doubts = outer
	for i, parameter := range parametersOf(function) {
		if parameter.Field("declarator").Is("reference_declarator", "pointer_declarator") && i < len(c.nodes) && !strings.Contains(parameter.Text(), "const") {
			w.assign(c.nodes[i], done.locals[nameOf(parameter)])
		}
	}
	return done.result
}

// launch notes one, and reports whether the call is that.
func (w *walker) launch(c call) bool {
	var cores integer.Value
	switch inner := c.callee.Field("arguments").Operands(); {
	case c.name == "SetBlockDim":
		cores = c.at(0)
	case c.name == launch.KernelCommand && len(c.nodes) > 1:
		w.kernel, cores, w.arguments = nameOf(c.nodes[0]), c.at(1), c.arguments[2:]
	case c.callee.Is("subscript"):
		w.kernel, cores, w.arguments, w.keywords = nameOf(c.callee.Field("value")), w.eval(c.callee.Field("subscript")), c.arguments, c.keywords
	case len(inner) > 0 && strings.Contains(c.callee.Text(), launch.Chevrons):
		w.kernel, cores, w.arguments = nameOf(c.callee.Field("function")), w.eval(inner[0]), c.arguments
	case len(inner) > 0 && slices.Contains(launch.Macros, nameOf(c.callee.Field("function"))) && len(c.arguments) > 1:
		w.kernel, cores, w.arguments = nameOf(inner[0]), c.at(0), c.arguments[2:]
	case strings.HasPrefix(c.name, launch.LauncherPrefix) && len(c.arguments) > 1:
		w.kernel, cores, w.arguments = strings.TrimPrefix(c.name, launch.LauncherPrefix), c.at(0), c.arguments[2:]
	default:
		return false
	}
	w.example.Cores, w.example.Launch = 0, w.place(c.node)
	if cores = w.certain(cores); cores.Exact {
		w.example.Cores = cores.N
	}
	return true
}

// check notes that a macro refuses the example, and reports whether the call is one that can.
func (w *walker) check(c call) bool {
	demands, rejects := strings.HasPrefix(c.name, "TORCH_CHECK"), naming.HasPrefix(c.name, "OP_CHECK_IF", "OP_TILING_CHECK", "OPS_ERR_IF")
	w.refused = w.refused || demands && w.certain(c.at(0)).IsFalse() || rejects && w.certain(c.at(0)).IsTrue()
	return demands || rejects
}

func (w *walker) ofTensor(c call) (integer.Value, bool) {
	switch {
	case slices.Contains([]string{"GetInputShape", "GetInputDesc", "GetInputTensor"}, c.name) && c.at(0).Exact && c.at(0).N < int64(len(w.example.Shapes)):
		return input(int(c.at(0).N)), true
	case slices.Contains([]string{"EnsureNotScalar", "empty_like"}, c.name):
		return c.at(0), true
	case strings.HasPrefix(c.name, "GetOptionalInput"):
		return integer.Exactly(0), true
	case c.name == "GetSizeByDataType" && c.at(0) == integer.Enumerator(w.example.Dtype):
		return integer.Exactly(dtype.Size(w.example.Dtype)), true
	case c.name == "GetDataTypeLength" && c.at(0) == integer.Enumerator(w.example.Dtype) && len(c.nodes) == 2:
		return w.assign(c.nodes[1], integer.Exactly(dtype.Size(w.example.Dtype))), true
	}
	tensor := w.eval(c.object)
	shape := w.shapeOf(tensor)
	if shape == nil {
		return integer.Value{}, false
	}
	switch c.name {
	case "contiguous", "sizes", "GetStorageShape", "GetOriginShape":
		return tensor, true
	case "numel", "GetShapeSize":
		return integer.Exactly(design.Count(shape)), true
	case "size", "GetDim":
		return w.size(tensor, c.at(0)), true
	case "dim", "GetDimNum":
		return integer.Exactly(int64(len(shape))), true
	}
	switch {
	case tensor != input(0):
	case c.name == "element_size" || c.name == "itemsize":
		return integer.Exactly(dtype.Size(w.example.Dtype)), true
	case c.name == "scalar_type" || c.name == "dtype" || c.name == "GetDataType":
		return integer.Enumerator(w.example.Dtype), true
	}
	return integer.Value{}, true
}

func (w *walker) ofPlatform(c call) (integer.Value, bool) {
	switch field, isSetter := strings.CutPrefix(c.name, "set_"); {
	case c.name == "GetCoreNumAiv" || c.name == "GetCoreNum" || c.name == "get_vectorcore_num":
		return integer.Exactly(int64(w.chip().VectorCores)), true
	case c.name == "GetCoreNumAic":
		return integer.Exactly(int64(w.chip().CubeCores)), true
	case c.name == "GetCoreMemSize" && len(c.nodes) == 2 && nameOf(c.nodes[0]) == "UB":
		return w.assign(c.nodes[1], integer.Exactly(w.chip().ReportedUB())), true
	case c.name == "GetUbBlockSize":
		return integer.Exactly(ascendc.BlockBytes), true
	case slices.Contains([]string{"GetAttrPointer", "GetInt", "GetBool"}, c.name) && c.at(0).Exact && w.op.OpDef() != nil:
		return w.attribute(int(c.at(0).N)), true
	case c.name == "SetTilingKey":
		w.key = w.certain(c.at(0))
	case isSetter && len(c.nodes) == 1:
		w.fields[field] = w.certain(c.at(0))
		w.note(field, c.nodes[0], w.fields[field])
	case strings.HasPrefix(c.name, "get_") && c.object != nil:
		return w.fields[strings.TrimPrefix(c.name, "get_")], true
	default:
		return integer.Value{}, false
	}
	return integer.Value{}, true
}

// attribute returns the default of one of the OpDef's, if that is an integer or a flag.
func (w *walker) attribute(position int) integer.Value {
	port := xslices.At(w.op.OpDef().Own(opdef.Attr), position)
	switch {
	case port == nil || port.Type != "Int" && port.Type != "Bool":
		return integer.Value{}
	case port.Default == "true" || port.Default == "false":
		return integer.Truth(port.Default == "true")
	}
	if number, err := strconv.ParseInt(port.Default, 10, 64); err == nil {
		return integer.Exactly(number)
	}
	return integer.Value{}
}

func (w *walker) ofKernel(c call) (integer.Value, bool) {
	isFirstAxis := c.at(0) == integer.Exactly(0) || c.keywords["axis"] == integer.Exactly(0)
	switch {
	case w.core == nil:
		return integer.Value{}, false
	case c.name == "GetBlockIdx" || c.name == "program_id" && isFirstAxis:
		return w.block, true
	case c.name == "GetBlockNum" || c.name == "num_programs" && isFirstAxis:
		return integer.Exactly(w.example.Cores), true
	case c.name == "TILING_KEY_IS":
		return integer.Combine("==", w.key, c.at(0)), true
	case naming.HasPrefix(c.name, "DataCopy", "load", "store") && !strings.HasSuffix(c.name, "Params"):
		w.copies++
	case c.name == "InitBuffer" && len(c.arguments) > 1:
		copies, bytes := integer.Exactly(1), w.certain(c.at(len(c.arguments)-1))
		if len(c.arguments) == 3 {
			copies = c.at(1)
		}
		if copies.Exact && bytes.Exact {
			w.core.Buffers[w.place(c.node)] = [2]int64{copies.N, bytes.N}
		}
	default:
		return integer.Value{}, false
	}
	return integer.Value{}, true
}

func arithmetic(c call) (integer.Value, bool) {
	a, b := c.at(0), c.at(1)
	if c.name == "static_cast" || c.name == "cast" || c.name == "int" || dtype.OfCpp(c.name).IsInteger() {
		return a, !naming.Contains(c.callee.Text(), "float", "double", "half")
	}
	if !a.Exact || len(c.arguments) > 2 || len(c.arguments) == 2 && !b.Exact {
		return integer.Value{}, false
	}
	switch name := strings.ToLower(c.name); {
	case name == "next_power_of_2" && a.N > 0:
		return integer.Exactly(1 << bits.Len64(uint64(a.N-1))), true
	case len(c.arguments) != 2:
	case name == "min" || name == "minimum":
		return integer.Exactly(min(a.N, b.N)), true
	case name == "max" || name == "maximum":
		return integer.Exactly(max(a.N, b.N)), true
	case a.N < 0 || b.N <= 0:
	case slices.Contains([]string{"ceildiv", "divceil", "ceildivision", "cdiv"}, name):
		return integer.Exactly((a.N + b.N - 1) / b.N), true
	case name == "ceilalign" || name == "alignup":
		return integer.Exactly((a.N + b.N - 1) / b.N * b.N), true
	case name == "flooralign" || name == "aligndown":
		return integer.Exactly(a.N / b.N * b.N), true
	case name == "floordiv":
		return integer.Exactly(a.N / b.N), true
	}
	return integer.Value{}, false
}
