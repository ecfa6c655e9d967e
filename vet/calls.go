package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/cdr/cdr/internal/gotype"
)

// entry says how a function is given the type that it encodes or decodes.
type entry struct {
	argument     int // its index, or typeArgument
	needsPointer bool
	// elsewhere marks a function whose options were given to another call.
	elsewhere bool
}

const typeArgument = -1

// entries is keyed by full name, with the module's path cut short.
var entries = map[string]entry{
	"cdr.Marshal":           {argument: 0},
	"cdr.Append":            {argument: 1},
	"cdr.MarshalTo":         {argument: 1},
	"cdr.Size":              {argument: 0},
	"cdr.Key":               {argument: 0},
	"cdr.KeyHash":           {argument: 0},
	"cdr.Unmarshal":         {argument: 1, needsPointer: true},
	"(*cdr.Encoder).Encode": {argument: 0, elsewhere: true},
	"(*cdr.Decoder).Decode": {argument: 0, elsewhere: true, needsPointer: true},
	"cdr.For":               {argument: typeArgument},
	"cdr.MustFor":           {argument: typeArgument},
	"cdr.ForWriter":         {argument: typeArgument},
	"cdr.TypeFor":           {argument: typeArgument},
	"cdr.View":              {argument: typeArgument},
	"cdr.ViewSlice":         {argument: typeArgument},

	"(*bag.Bag).Read":         {argument: typeArgument, elsewhere: true},
	"(bag.Message).Unmarshal": {argument: typeArgument, elsewhere: true},
	"(*bag.Writer).Write":     {argument: 2, elsewhere: true},
}

var shortNames = strings.NewReplacer(gotype.Package+"/", "", gotype.Package, "cdr")

func (c *checker) checkCall(call *ast.CallExpr) {
	callee := typeutil.StaticCallee(c.pass.TypesInfo, call)
	if callee == nil || !strings.Contains(callee.FullName(), gotype.Package) {
		return
	}
	name := shortNames.Replace(callee.FullName())
	e, ok := entries[name]
	if !ok {
		return
	}
	t := c.subject(call, e)
	if t == nil || types.IsInterface(t) {
		return
	}
	if t == types.Typ[types.UntypedNil] {
		c.pass.ReportRangef(call, "%s: nil says nothing of the wire type", name)
		return
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	} else if e.needsPointer {
		c.reportNonPointer(name, call.Args[e.argument])
	}
	intSize := 0
	if e.elsewhere || c.maySetWidth(call, callee.Signature()) {
		intSize = anyWidth
	}
	for _, fault := range c.faults(t, intSize) {
		c.reportAtCall(name, call, fault)
	}
}

// subject returns the type that a call encodes or decodes, or nil.
func (c *checker) subject(call *ast.CallExpr, e entry) types.Type {
	info := c.pass.TypesInfo
	if e.argument == typeArgument {
		return info.Instances[nameIn(call.Fun)].TypeArgs.At(0)
	}
	if _, isSpread := info.TypeOf(call.Args[0]).(*types.Tuple); isSpread {
		return nil
	}
	return info.TypeOf(call.Args[e.argument])
}

// nameIn returns the name that e ends in, apart from any arguments, or nil.
func nameIn(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return nameIn(e.X)
	case *ast.IndexListExpr:
		return nameIn(e.X)
	case *ast.CallExpr:
		return nameIn(e.Fun)
	}
	return nil
}

// maySetWidth reports whether one of a call's options could be cdr.Int32 or cdr.Int64.
func (c *checker) maySetWidth(call *ast.CallExpr, signature *types.Signature) bool {
	if !signature.Variadic() {
		return false
	}
	options := call.Args[min(signature.Params().Len()-1, len(call.Args)):]
	return slices.ContainsFunc(options, func(option ast.Expr) bool {
		object := c.pass.TypesInfo.Uses[nameIn(option)]
		return !isIn(object, gotype.Package) || object.Name() == "Int32" || object.Name() == "Int64"
	})
}

func isIn(object types.Object, path string) bool {
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == path
}

func (c *checker) reportNonPointer(name string, argument ast.Expr) {
	d := analysis.Diagnostic{Pos: argument.Pos(), End: argument.End(), Message: name + ": not a pointer; pass &v"}
	if c.pass.TypesInfo.Types[argument].Addressable() {
		d.SuggestedFixes = []analysis.SuggestedFix{{
			Message:   "Pass its address",
			TextEdits: []analysis.TextEdit{{Pos: argument.Pos(), End: argument.Pos(), NewText: []byte("&")}},
		}}
	}
	c.pass.Report(d)
}

// reportAtCall reports a fault at the call that meets it, unless it is a mistake in a field of this package.
func (c *checker) reportAtCall(name string, call *ast.CallExpr, fault gotype.Fault) {
	field := c.fieldAt(fault)
	if field != nil && fault.Class == gotype.Mistake {
		c.reportField(field, fault.Err)
		return
	}
	d := analysis.Diagnostic{Pos: call.Pos(), End: call.End(), Message: name + ": " + fault.Path + ": " + fault.Err.Error()}
	if field != nil {
		d.Related = []analysis.RelatedInformation{{Pos: field.Pos(), End: field.End(), Message: "the field"}}
	}
	c.pass.Report(d)
}
