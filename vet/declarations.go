package vet

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cdr/cdr/internal/gotype"
)

// declarationsAnalyzer runs on every dependency, and passes on as facts what their code tells
// package cdr at run time.
var declarationsAnalyzer = &analysis.Analyzer{
	Name:       "cdrdeclarations",
	Doc:        "collect the results of CDRType methods and the calls of cdr.Convert",
	FactTypes:  []analysis.Fact{new(description), new(conversions)},
	ResultType: reflect.TypeFor[*declarations](),
	Run:        collectDeclarations,
}

// declarations is what a package and all that it imports declare.
type declarations struct {
	wires          map[string]*reference // as in conversions
	anyConverted   bool
	ownConversions []conversionCall
	descriptions   map[types.Object]*description
	packages       map[string]*types.Package // by path
}

// conversions is a fact of a package. It includes those of its imports, since a package's
// facts reach only direct importers.
type conversions struct {
	Types []string     // full names, sorted, since a fact must encode the same each time
	Wires []*reference // parallel to Types
	// AnyConverted marks a call of cdr.Convert on a type parameter, which may stand for any type.
	AnyConverted bool
}

func (*conversions) AFact() {}

type conversionCall struct {
	name       *ast.Ident
	from, wire types.Type
	repeated   bool
}

func collectDeclarations(pass *analysis.Pass) (any, error) {
	d := &declarations{
		wires:        map[string]*reference{},
		descriptions: map[types.Object]*description{},
		packages:     map[string]*types.Package{},
	}
	d.addPackage(pass.Pkg)
	for _, fact := range pass.AllPackageFacts() {
		imported := fact.Fact.(*conversions)
		for i, name := range imported.Types {
			d.wires[name] = imported.Wires[i]
		}
		d.anyConverted = d.anyConverted || imported.AnyConverted
	}
	d.addConversions(pass.TypesInfo)
	if len(d.wires) > 0 || d.anyConverted {
		fact := &conversions{Types: slices.Sorted(maps.Keys(d.wires)), AnyConverted: d.anyConverted}
		for _, name := range fact.Types {
			fact.Wires = append(fact.Wires, d.wires[name])
		}
		pass.ExportPackageFact(fact)
	}
	exportDescriptions(pass)
	for _, fact := range pass.AllObjectFacts() {
		d.descriptions[fact.Object] = fact.Fact.(*description)
	}
	return d, nil
}

func (d *declarations) addPackage(pkg *types.Package) {
	if d.packages[pkg.Path()] == nil {
		d.packages[pkg.Path()] = pkg
		for _, imported := range pkg.Imports() {
			d.addPackage(imported)
		}
	}
}

func (d *declarations) addConversions(info *types.Info) {
	var calls []conversionCall
	for name, instance := range info.Instances {
		if object := info.Uses[name]; isIn(object, gotype.Package) && object.Name() == "Convert" {
			calls = append(calls, conversionCall{name: name, from: types.Unalias(instance.TypeArgs.At(0)), wire: instance.TypeArgs.At(1)})
		}
	}
	slices.SortFunc(calls, func(a, b conversionCall) int { return cmp.Compare(a.name.Pos(), b.name.Pos()) })
	for _, call := range calls {
		if hasParameter(call.from) {
			d.anyConverted = true
			continue
		}
		call.repeated = d.wireOf(call.from) != nil
		d.ownConversions = append(d.ownConversions, call)
		if named, ok := call.from.(*types.Named); ok && !isLocal(named) && !call.repeated {
			d.wires[named.String()] = referTo(call.wire)
		}
	}
}

// hasParameter reports whether t is a type parameter, or an instance with one as an argument.
func hasParameter(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), hasParameter)
	}
	return false
}

// isLocal reports whether t is declared in a function, or in the universe.
func isLocal(t *types.Named) bool {
	pkg := t.Obj().Pkg()
	return pkg == nil || pkg.Scope().Lookup(t.Obj().Name()) != t.Origin().Obj()
}

// wireOf returns the type that t was declared to travel as, or nil.
func (d *declarations) wireOf(t types.Type) types.Type {
	for _, call := range d.ownConversions {
		if types.Identical(call.from, t) && !call.repeated {
			return call.wire
		}
	}
	if wire, ok := d.wires[t.String()]; ok {
		return d.resolve(wire)
	}
	return nil
}

// reference is a type in a fact. Its zero value is one that cannot be put there.
type reference struct {
	Kind       reflect.Kind // Array, Slice, Map or Pointer, or else Invalid
	Path, Name string       // of a predeclared or package-level type
	Len        int64
	Key, Elem  *reference
}

func referTo(t types.Type) *reference {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return &reference{Name: t.Name()}
	case *types.Named:
		if !isLocal(t) && t.TypeArgs().Len() == 0 {
			return &reference{Path: t.Obj().Pkg().Path(), Name: t.Obj().Name()}
		}
	case *types.Array:
		return &reference{Kind: reflect.Array, Len: t.Len(), Elem: referTo(t.Elem())}
	case *types.Slice:
		return &reference{Kind: reflect.Slice, Elem: referTo(t.Elem())}
	case *types.Map:
		return &reference{Kind: reflect.Map, Key: referTo(t.Key()), Elem: referTo(t.Elem())}
	case *types.Pointer:
		return &reference{Kind: reflect.Pointer, Elem: referTo(t.Elem())}
	}
	return &reference{}
}

// resolve returns the type behind r, or unknown. Export data omits what a package's API does not need.
func (d *declarations) resolve(r *reference) types.Type {
	switch r.Kind {
	case reflect.Array:
		return types.NewArray(d.resolve(r.Elem), r.Len)
	case reflect.Slice:
		return types.NewSlice(d.resolve(r.Elem))
	case reflect.Map:
		return types.NewMap(d.resolve(r.Key), d.resolve(r.Elem))
	case reflect.Pointer:
		return types.NewPointer(d.resolve(r.Elem))
	}
	scope := types.Universe
	if pkg := d.packages[r.Path]; pkg != nil {
		scope = pkg.Scope()
	} else if r.Path != "" {
		return unknown
	}
	if name, ok := scope.Lookup(r.Name).(*types.TypeName); ok {
		return name.Type()
	}
	return unknown
}
