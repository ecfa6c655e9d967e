package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/cdr/cdr/internal/gotype"
	"github.com/cdr/cdr/xtypes"
)

// description is a fact of a type whose CDRType method returns a literal made of constants. It
// has the fields of cdr.Enum, Bitmask, Bitset and Typedef, under their names.
type description struct {
	Kind            xtypes.Kind
	Name, Tag       string
	Literals, Flags []xtypes.Literal
	Fields          []xtypes.Bitfield
	BitBound        int
	Extensibility   xtypes.Extensibility
	Of, Base        *reference
}

func (*description) AFact() {}

var describedKinds = map[string]xtypes.Kind{
	"Enum": xtypes.Enum, "Bitmask": xtypes.Bitmask, "Bitset": xtypes.Bitset, "Typedef": xtypes.Alias,
}

func exportDescriptions(pass *analysis.Pass) {
	info := pass.TypesInfo
	for _, file := range pass.Files {
		for _, declaration := range file.Decls {
			method, ok := declaration.(*ast.FuncDecl)
			if !ok || method.Recv == nil || method.Name.Name != string(gotype.CDRType) {
				continue
			}
			result := onlyResult(method)
			if result == nil {
				continue
			}
			d := &description{Kind: describedKinds[spell(info.TypeOf(result))]}
			if d.Kind != 0 && evaluate(info, result, reflect.ValueOf(d).Elem()) {
				pass.ExportObjectFact(receiverOf(info.Defs[method.Name].(*types.Func)), d)
			}
		}
	}
}

// onlyResult returns x if a function's body is just "return x", or else nil.
func onlyResult(f *ast.FuncDecl) ast.Expr {
	if f.Body == nil || len(f.Body.List) != 1 {
		return nil
	}
	if statement, ok := f.Body.List[0].(*ast.ReturnStmt); ok && len(statement.Results) == 1 {
		return statement.Results[0]
	}
	return nil
}

func receiverOf(method *types.Func) *types.TypeName {
	t := types.Unalias(method.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return t.(*types.Named).Origin().Obj()
}

// evaluate stores the value of e, and reports whether the source tells it.
func evaluate(info *types.Info, e ast.Expr, to reflect.Value) bool {
	switch value := info.Types[e].Value; {
	case value == nil:
	case to.CanInt() || to.CanUint():
		n, _ := constant.Int64Val(constant.ToInt(value))
		to.Set(reflect.ValueOf(n).Convert(to.Type()))
		return true
	default:
		to.Set(reflect.ValueOf(constant.Val(value)))
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return evaluateComposite(info, e, to)
	case *ast.CallExpr:
		if name := nameIn(e); isIn(info.Uses[name], "reflect") && name.Name == "TypeFor" && to.Kind() == reflect.Pointer {
			to.Set(reflect.ValueOf(referTo(info.Instances[name].TypeArgs.At(0))))
			return true
		}
	}
	return false
}

func evaluateComposite(info *types.Info, literal *ast.CompositeLit, to reflect.Value) bool {
	for i, element := range literal.Elts {
		pair, isKeyed := element.(*ast.KeyValueExpr)
		var part reflect.Value
		switch {
		case to.Kind() == reflect.Slice && !isKeyed:
			to.Set(reflect.Append(to, reflect.Zero(to.Type().Elem())))
			part = to.Index(i)
		case to.Kind() == reflect.Struct && isKeyed:
			part, element = to.FieldByName(pair.Key.(*ast.Ident).Name), pair.Value
		}
		if !part.IsValid() || !evaluate(info, element, part) {
			return false
		}
	}
	return true
}
