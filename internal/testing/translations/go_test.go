package translations

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

const messagePackage = "github.com/ascend-opdev/opdev/internal/text/message."

// value is an expression, with the package that knows its names.
type value struct {
	ast.Expr
	in *packages.Package
}

// program knows what each variable, field, parameter and function's result of the product can hold.
type program struct {
	holds map[types.Object][]value
	// calls holds the arguments of each call, by the function's full name; for a call of a variable, by its type.
	calls map[string][][]value
}

func loadProgram(t *testing.T) *program {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: testrig.Source(".")}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	p := &program{holds: map[types.Object][]value{}, calls: map[string][][]value{}}
	for _, pkg := range loaded {
		if strings.Contains(pkg.PkgPath, "/internal/testing/") {
			continue
		}
		for _, file := range pkg.Syntax {
			ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
				p.note(pkg, node, around)
				return true
			})
		}
	}
	return p
}

func (p *program) put(in *packages.Package, into types.Object, expr ast.Expr) {
	switch own := into.(type) {
	case *types.Var:
		into = own.Origin()
	case nil:
		return
	}
	p.holds[into] = append(p.holds[into], value{expr, in})
}

func (p *program) note(in *packages.Package, node ast.Node, around []ast.Node) {
	info := in.TypesInfo
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, left := range node.Lhs {
			p.put(in, objectOf(info, left), node.Rhs[min(i, len(node.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i, init := range node.Values {
			p.put(in, info.ObjectOf(node.Names[i]), init)
		}
	case *ast.RangeStmt:
		p.put(in, objectOf(info, node.Value), node.X)
	case *ast.ReturnStmt:
		if declared, isFunction := around[1].(*ast.FuncDecl); isFunction {
			for _, result := range node.Results {
				p.put(in, info.ObjectOf(declared.Name), result)
			}
		}
	case *ast.CompositeLit:
		p.noteFields(in, node)
	case *ast.CallExpr:
		p.noteCall(in, node)
	}
}

func (p *program) noteFields(in *packages.Package, literal *ast.CompositeLit) {
	kind := in.TypesInfo.TypeOf(literal).Underlying()
	if pointer, isPointer := kind.(*types.Pointer); isPointer {
		kind = pointer.Elem().Underlying()
	}
	fields, isStruct := kind.(*types.Struct)
	for i, element := range literal.Elts {
		if pair, isKeyed := element.(*ast.KeyValueExpr); isStruct && isKeyed {
			p.put(in, objectOf(in.TypesInfo, pair.Key), pair.Value)
		} else if isStruct {
			p.put(in, fields.Field(i), element)
		}
	}
}

func (p *program) noteCall(in *packages.Package, call *ast.CallExpr) {
	signature, isCall := in.TypesInfo.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !isCall || signature.Params().Len() == 0 {
		return
	}
	name := types.TypeString(signature, nil)
	if function := typeutil.StaticCallee(in.TypesInfo, call); function != nil {
		name, signature = function.FullName(), function.Signature()
	}
	var args []value
	for i, arg := range call.Args {
		args = append(args, value{arg, in})
		if !strings.HasPrefix(name, messagePackage) {
			p.put(in, signature.Params().At(min(i, signature.Params().Len()-1)), arg)
		}
	}
	p.calls[name] = append(p.calls[name], args)
}

func objectOf(info *types.Info, expr ast.Expr) types.Object {
	switch expr := expr.(type) {
	case *ast.Ident:
		return info.ObjectOf(expr)
	case *ast.SelectorExpr:
		return info.ObjectOf(expr.Sel)
	case *ast.IndexExpr:
		return objectOf(info, expr.X)
	}
	return nil
}

// constants calls found for each text that a value can be. Text that is put together at run time is given to built.
func (p *program) constants(v value, seen map[types.Object]bool, found func(phrase), built func(value)) {
	follow := func(exprs ...ast.Expr) {
		for _, expr := range exprs {
			p.constants(value{expr, v.in}, seen, found, built)
		}
	}
	info := v.in.TypesInfo
	if known := info.Types[v.Expr].Value; known != nil {
		if known.Kind() == constant.String {
			found(phrase{constant.StringVal(known), v.place()})
		}
		return
	}
	if named, isNamed := info.TypeOf(v.Expr).(*types.Named); isNamed && types.Identical(named.Underlying(), types.Typ[types.String]) {
		for _, name := range named.Obj().Pkg().Scope().Names() {
			if member, isConstant := named.Obj().Pkg().Scope().Lookup(name).(*types.Const); isConstant && member.Type() == named {
				found(phrase{constant.StringVal(member.Val()), v.place()})
			}
		}
		return
	}
	object := objectOf(info, v.Expr)
	switch expr := ast.Unparen(v.Expr).(type) {
	case *ast.IndexExpr:
		follow(expr.X)
		return
	case *ast.CompositeLit:
		if _, isStruct := info.TypeOf(expr).Underlying().(*types.Struct); !isStruct {
			follow(expr.Elts...)
		}
	case *ast.KeyValueExpr:
		follow(expr.Value)
	case *ast.BinaryExpr:
		built(v)
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(info, expr)
		if object = callee; callee == nil || callee.FullName() == "cmp.Or" {
			follow(expr.Args...)
			return
		} else if len(p.holds[callee]) == 0 {
			built(v)
		}
	}
	if variable, isVariable := object.(*types.Var); isVariable {
		object = variable.Origin()
	}
	if !seen[object] {
		seen[object] = true
		for _, held := range p.holds[object] {
			if holdsText(held) {
				p.constants(held, seen, found, built)
			}
		}
	}
}

var textType = regexp.MustCompile(`^(\[\d*\]|map\[.*?\]|\()*(untyped )?(string|any|interface\{\})`)

func holdsText(v value) bool {
	kind := v.in.TypesInfo.TypeOf(v.Expr)
	return kind != nil && textType.MatchString(kind.Underlying().String())
}

func (v value) place() token.Position { return v.in.Fset.Position(v.Pos()) }

// inGo returns the IDs, and the texts that reach a message as plain arguments.
func inGo(t *testing.T) (ids, arguments []phrase) {
	p := loadProgram(t)
	collect := func(v value, edit func(string) string) {
		p.constants(v, map[types.Object]bool{}, func(found phrase) { ids = append(ids, phrase{edit(found.text), found.place}) }, func(built value) {
			t.Errorf("%s: the ID of the message at %s is put together; make it a whole phrase", built.place(), v.place())
		})
	}
	asItIs := func(id string) string { return id }
	seen := map[types.Object]bool{}
	for _, name := range []string{messagePackage + "New", messagePackage + "Errorf", "func(format string, args ...any)", "func(id string, args ...any)"} {
		for _, args := range p.calls[name] {
			collect(args[0], asItIs)
			for _, arg := range args[1:] {
				if holdsText(arg) {
					p.constants(arg, seen, func(found phrase) { arguments = append(arguments, found) }, func(value) {})
				}
			}
		}
	}
	for _, args := range p.calls[messagePackage+"Fixed"] {
		collect(args[0], func(text string) string { return strings.ReplaceAll(text, "%", "%%") })
	}
	for _, args := range p.calls[messagePackage+"Count"] {
		collect(args[1], func(noun string) string { return "%d " + noun })
		collect(args[1], func(noun string) string { return "%d " + noun + "s" })
	}
	return ids, arguments
}
