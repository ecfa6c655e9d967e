// Package vet has the analyzer behind the command cdrvet, for use in other drivers.
package vet

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cdr/cdr/internal/gotype"
)

// Analyzer reports what package cdr would refuse at run time, by the same rules.
var Analyzer = &analysis.Analyzer{
	Name: "cdrvet",
	Doc: `check cdr struct tags and the types given to package cdr

It reports unknown tag words, words that do not suit their field, repeated ids and
case labels, types that cannot be encoded, and a non-pointer given to Unmarshal.`,
	Requires: []*analysis.Analyzer{inspect.Analyzer, declarationsAnalyzer},
	Run:      run,
}

// checker checks one package.
type checker struct {
	pass     *analysis.Pass
	universe *universe
	fields   map[*types.Var]*ast.Field // of the package's structs
	reported map[*ast.Field]bool
}

func run(pass *analysis.Pass) (any, error) {
	c := checker{
		pass:     pass,
		universe: &universe{declarations: pass.ResultOf[declarationsAnalyzer].(*declarations)},
		fields:   map[*types.Var]*ast.Field{},
		reported: map[*ast.Field]bool{},
	}
	syntax := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector)
	for s := range inspector.All[*ast.StructType](syntax) {
		c.indexFields(s)
	}
	named := map[ast.Expr]bool{}
	for spec := range inspector.All[*ast.TypeSpec](syntax) {
		named[spec.Type] = true
		if t := pass.TypesInfo.TypeOf(spec.Name); t != nil && (isTagged(spec.Type) || c.universe.typeOf(t).description != nil) {
			c.checkDeclaration(spec.Name, t)
		}
	}
	for s := range inspector.All[*ast.StructType](syntax) {
		if !named[s] && isTagged(s) {
			c.checkDeclaration(s, pass.TypesInfo.TypeOf(s))
		}
	}
	for call := range inspector.All[*ast.CallExpr](syntax) {
		c.checkCall(call)
	}
	c.checkConversions()
	return nil, nil
}

func (c *checker) indexFields(syntax *ast.StructType) {
	s, index := c.pass.TypesInfo.TypeOf(syntax).(*types.Struct), 0
	for _, f := range syntax.Fields.List {
		for range max(1, len(f.Names)) {
			c.fields[s.Field(index)] = f
			index++
		}
	}
}

// isTagged reports whether e is a struct with what may be a cdr tag.
func isTagged(e ast.Expr) bool {
	s, ok := e.(*ast.StructType)
	return ok && slices.ContainsFunc(s.Fields.List, func(f *ast.Field) bool {
		return f.Tag != nil && strings.Contains(strings.ToLower(f.Tag.Value), "cdr:")
	})
}

// anyWidth stands for the size of an int where an option may give it one.
const anyWidth = 8

// faults returns all that is known to be wrong with t.
func (c *checker) faults(t types.Type, intSize int) []gotype.Fault {
	m := gotype.Map(c.universe.typeOf(t), intSize)
	faults := m.Faults
	if err := m.Type.Validate(); err != nil {
		if fault, ok := m.Explain(err); ok {
			faults = append(faults, fault)
		}
	}
	return slices.DeleteFunc(faults, func(f gotype.Fault) bool {
		return f.Class == gotype.Unknown || f.Class == gotype.Unencodable && c.universe.anyConverted
	})
}

// checkDeclaration reports the mistakes in a type that this package declares. Whether the type
// can be encoded is left to the calls, whose options and imports decide it.
func (c *checker) checkDeclaration(at ast.Node, t types.Type) {
	for _, fault := range c.faults(t, anyWidth) {
		switch field := c.fieldAt(fault); {
		case fault.Class != gotype.Mistake:
		case field != nil:
			c.reportField(field, fault.Err)
		case fault.Struct == nil:
			c.pass.ReportRangef(at, "%v", fault.Err)
		}
	}
}

// fieldAt returns the field that a fault is about, if this package declares it.
func (c *checker) fieldAt(fault gotype.Fault) *ast.Field {
	if fault.Struct == nil {
		return nil
	}
	s := fault.Struct.(*sourceType).typ.Underlying().(*types.Struct)
	if s.NumFields() == 0 {
		return nil
	}
	return c.fields[s.Field(max(0, fault.Field)).Origin()]
}

func (c *checker) reportField(field *ast.Field, err error) {
	if c.reported[field] {
		return
	}
	c.reported[field] = true
	d := analysis.Diagnostic{Pos: field.Pos(), End: field.End(), Message: err.Error()}
	if slip, ok := errors.AsType[*gotype.Slip](err); ok {
		d.SuggestedFixes = mend(field.Tag, slip)
	}
	c.pass.Report(d)
}

// mend returns the edit that replaces a slip in the cdr part of a tag literal.
func mend(literal *ast.BasicLit, slip *gotype.Slip) []analysis.SuggestedFix {
	const opening = `cdr:"`
	tags, _ := strconv.Unquote(literal.Value)
	before, rest, _ := strings.Cut(tags, opening)
	words, _, _ := strings.Cut(rest, `"`)
	offset := len("`") + len(before) + len(opening)
	for item := range strings.SplitSeq(words, ",") {
		if strings.TrimSpace(item) == slip.Item && literal.Value == "`"+tags+"`" {
			start := literal.Pos() + token.Pos(offset)
			return []analysis.SuggestedFix{{
				Message:   "Write " + slip.Meant,
				TextEdits: []analysis.TextEdit{{Pos: start, End: start + token.Pos(len(item)), NewText: []byte(slip.Meant)}},
			}}
		}
		offset += len(item) + len(",")
	}
	return nil
}

// checkConversions checks this package's calls of cdr.Convert.
func (c *checker) checkConversions() {
	for _, call := range c.universe.ownConversions {
		from := c.universe.typeOf(call.from)
		if err := gotype.CheckConversion(from, c.universe.typeOf(call.wire)); err != nil {
			c.pass.ReportRangef(call.name, "cdr.Convert: %v", err)
		} else if call.repeated {
			c.pass.ReportRangef(call.name, "cdr.Convert: %v has a conversion already; keep one", from)
		}
	}
}
