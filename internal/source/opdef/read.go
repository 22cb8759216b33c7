package opdef

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/integer"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const (
	// maxItems bounds a list, the work of reading it, and the combinations.
	maxItems = 4096
	// maxHops bounds the variables and macros that are followed to a value.
	maxHops = 8
)

type reader struct {
	path string
	defs []*Def
	// values holds the latest value of each variable and macro. It is nil for one that is changed after it is declared.
	values map[string]*syntax.Node
	// configs holds the ports that each configuration has so far, and fillings the chips that it was given to.
	configs  map[config][]*Port
	fillings map[config]int
}

// config is a variable of a function. With no variable it is whatever the function configures.
type config struct{ function, variable string }

// Read returns the definitions in a file, in source order.
func Read(path string, file *syntax.File) Defs {
	r := reader{path: path, values: map[string]*syntax.Node{}, configs: map[config][]*Port{}, fillings: map[config]int{}}
	calls := map[int]*syntax.Node{}
	for node := range file.Root.All("base_class_clause", "init_declarator", "preproc_def", "assignment_expression", "call_expression") {
		switch method, receiver, arguments := callOf(node); {
		case node.Is("base_class_clause") && cpp.Mentions(node.Text(), base):
			r.defOf(node)
		case node.Is("init_declarator", "preproc_def"):
			r.values[nameOf(node)] = node.Field("value")
		case node.Is("assignment_expression"):
			r.values[node.Field("left").Text()] = nil
		case len(arguments) == 0:
		case method.Text() == addChip:
			calls[method.Start] = node
			r.fillings[config{functionOf(node), arguments[len(arguments)-1].Code()}]++
		case slices.Contains([]Role{Input, Output, Attr}, Role(method.Text())):
			r.addPort(node)
		case slices.Contains([]string{"push_back", "emplace_back", "insert", "assign", "resize", "erase"}, method.Text()):
			r.values[receiver.Text()] = nil
		}
	}
	// The tokens also show the chips in a macro, and in code that does not parse.
	for name, unit := range cpp.Calls(cpp.Tokens(file.Text)) {
		if name.Text == addChip {
			r.addChip(Chip{Line: name.Line, Node: calls[name.Start]}, unit)
		}
	}
	return r.defs
}

// callOf takes a call apart. The receiver is nil where there is none.
func callOf(call *syntax.Node) (method, receiver *syntax.Node, arguments []*syntax.Node) {
	callee := call.Field("function")
	return cmp.Or(callee.Field("field"), callee), callee.Field("argument"), call.Field("arguments").Operands()
}

// nameOf returns the first name in a declarator, a macro's definition or an expression.
func nameOf(node *syntax.Node) string {
	for name := range node.All("identifier", "field_identifier") {
		return name.Text()
	}
	return ""
}

func functionOf(node *syntax.Node) string {
	return nameOf(node.Enclosing("function_definition").Field("declarator"))
}

// defOf returns the definition of the class that a node is in. What is in none counts for the latest.
func (r *reader) defOf(node *syntax.Node) *Def {
	owner := cmp.Or(node.Enclosing("class_specifier", "struct_specifier"), node.Enclosing("function_definition"))
	name := cmp.Or(owner.Field("name"), owner.Field("declarator").Field("declarator").Field("scope")).Text()
	if i := slices.IndexFunc(r.defs, func(d *Def) bool { return d.Name == name || d.Name == "" }); i >= 0 && name != "" {
		if r.defs[i].Name == "" { // functions before the class were its helpers
			r.defs[i].Name, r.defs[i].Line = name, owner.Line
		}
		return r.defs[i]
	}
	if name != "" || len(r.defs) == 0 {
		r.defs = append(r.defs, &Def{Name: name, Path: r.path, Line: cmp.Or(owner, &syntax.Node{Line: 1}).Line})
	}
	return r.defs[len(r.defs)-1]
}

func (r *reader) addPort(call *syntax.Node) {
	method, receiver, arguments := callOf(call)
	port := &Port{Node: call, Role: Role(method.Text()), Name: strings.Trim(arguments[0].Code(), `"`)}
	if receiver != nil && !receiver.Is("this") {
		port.Config = receiver.Code()
		variable, function := config{functionOf(call), port.Config}, config{function: functionOf(call)}
		port.Filling = r.fillings[variable]
		r.configs[variable] = append(r.configs[variable], port)
		r.configs[function] = append(r.configs[function], port)
	}
	for call.Parent.Is("field_expression") && call.Parent.Parent.Is("call_expression") {
		call = call.Parent.Parent
		r.set(port, call)
	}
	def := r.defOf(call)
	def.Ports = append(def.Ports, port)
}

// set applies one call of the chain that follows a port's declaration.
func (r *reader) set(port *Port, call *syntax.Node) {
	method, _, _ := callOf(call)
	first := call.Field("arguments").First()
	switch name := method.Text(); name {
	case "ParamType", "AttrType":
		port.Presence = Presence(nameOf(first))
	case "DataType", "DataTypeList":
		port.Dtypes = r.list(method, first)
	case "Format", "FormatList":
		port.Formats = r.list(method, first)
	case "UnknownShapeFormat", "UnknownShapeFormatList":
		port.UnknownShapeFormats = r.list(method, first)
	case "Follow":
		port.Follows = strings.Trim(first.Code(), `"`)
	case "ValueDepend":
		port.ValueDepend = true
	case "AutoContiguous":
		port.AutoContiguous = true
	case "Int", "Float", "Bool", "String", "ListInt", "ListFloat", "ListBool", "ListListInt":
		port.Type, port.Default = name, r.valueOf(first).Code()
	}
}

// valueOf follows the name of a variable or a macro to its value, where it has one.
func (r *reader) valueOf(node *syntax.Node) *syntax.Node {
	for hops := 0; hops < maxHops && r.values[node.Code()] != nil; hops++ {
		node = r.values[node.Code()]
	}
	return node
}

func (r *reader) list(method, code *syntax.Node) List {
	list := List{Method: method, Code: code, Free: strings.HasSuffix(method.Text(), "List")}
	list.Literal = code.Is("initializer_list") && !slices.ContainsFunc(code.Operands(), func(item *syntax.Node) bool { return !isItem(nameOf(item)) })
	budget := 4 * maxItems
	list.Items, _ = r.items(code, maxHops, &budget)
	return list
}

func isItem(word string) bool { return naming.HasPrefix(word, "DT_", "FORMAT_") }

// items reads a list from its tokens, since the body of a macro has no tree.
func (r *reader) items(code *syntax.Node, hops int, budget *int) (items []string, known bool) {
	if code == nil || hops == 0 {
		return nil, false
	}
	if parts := cmp.Or(code.Field("arguments"), code).Operands(); len(parts) == 2 && (code.Is("argument_list") || strings.HasPrefix(code.Text(), "std::vector<")) && !code.Is("compound_literal_expression") {
		// A vector of so many copies.
		count := integer.Literal(r.valueOf(parts[0]).Code()).N
		if method, sized, _ := callOf(parts[0]); method.Text() == "size" {
			others, _ := r.items(sized, hops-1, budget)
			count = int64(len(others))
		}
		item, _ := r.items(parts[1], hops-1, budget)
		if len(item) != 1 || count <= 0 || count > maxItems {
			return nil, false
		}
		*budget -= int(count)
		return slices.Repeat(item, int(count)), true
	}
	for token := range cpp.Tokens(code.Text()) {
		switch *budget--; {
		case *budget < 0:
			return nil, false
		case isItem(token.Text):
			items = append(items, token.Text)
		case !slices.Contains([]string{"{", "}", ",", ":", "<", ">", `\`, "ge", "std", "vector", "DataType", "Format"}, token.Text):
			inner, known := r.items(r.values[token.Text], hops-1, budget)
			if !known {
				return nil, false
			}
			items = append(items, inner...)
		}
	}
	return items, true
}

func (r *reader) addChip(added Chip, unit syntax.Token) {
	if unit.Kind == syntax.Literal {
		added.Unit = strings.Trim(unit.Text, `"`)
	}
	if _, _, arguments := callOf(added.Node); len(arguments) > 1 {
		added.Ports = r.configured(arguments[1], maxHops)
	}
	def := r.defOf(added.Node)
	def.Chips = append(def.Chips, added)
}

// configured returns the ports of a configuration where it is used: those of the function or the variable that it came from, and its own so far.
func (r *reader) configured(use *syntax.Node, hops int) []*Port {
	if method, _, _ := callOf(use); method != nil {
		return r.configs[config{function: nameOf(method)}]
	}
	if !use.Is("identifier") || hops == 0 {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(r.configs[config{functionOf(use), use.Text()}]), func(p *Port) bool { return p.Node.Start > use.Start })
	return slices.Concat(r.configured(r.values[use.Text()], hops-1), own)
}
