package idl

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// context says where an expression stands.
type context struct {
	target     *xtypes.Type // resolved; nil in an #if
	inTemplate bool         // ">>" closes templates
}

// number is an integer if it has one, and otherwise a float. Booleans, characters
// and enumerators count as integers.
type number struct {
	integer *big.Int
	float   float64
}

func integer(n int64) number { return number{integer: big.NewInt(n)} }

func truth(b bool) number {
	if b {
		return integer(1)
	}
	return integer(0)
}

func (n number) asFloat() float64 {
	if n.integer == nil {
		return n.float
	}
	f, _ := n.integer.Float64()
	return f
}

var (
	precedence = map[string]int{
		"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
		"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
	}
	// conditionOperators exist only in the preprocessor.
	conditionOperators = map[string]func(a, b *big.Int) bool{
		"||": func(a, b *big.Int) bool { return a.Sign() != 0 || b.Sign() != 0 },
		"&&": func(a, b *big.Int) bool { return a.Sign() != 0 && b.Sign() != 0 },
		"==": func(a, b *big.Int) bool { return a.Cmp(b) == 0 },
		"!=": func(a, b *big.Int) bool { return a.Cmp(b) != 0 },
		"<":  func(a, b *big.Int) bool { return a.Cmp(b) < 0 },
		">":  func(a, b *big.Int) bool { return a.Cmp(b) > 0 },
		"<=": func(a, b *big.Int) bool { return a.Cmp(b) <= 0 },
		">=": func(a, b *big.Int) bool { return a.Cmp(b) >= 0 },
	}
	integerOperators = map[string]func(z, a, b *big.Int) *big.Int{
		"|": (*big.Int).Or, "^": (*big.Int).Xor, "&": (*big.Int).And,
		"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
		"<<": func(z, a, b *big.Int) *big.Int { return z.Lsh(a, uint(b.Uint64())) },
		">>": func(z, a, b *big.Int) *big.Int { return z.Rsh(a, uint(b.Uint64())) },
	}
	floatOperators = map[string]func(a, b float64) float64{
		"+": func(a, b float64) float64 { return a + b },
		"-": func(a, b float64) float64 { return a - b },
		"*": func(a, b float64) float64 { return a * b },
		"/": func(a, b float64) float64 { return a / b },
	}
)

// condition evaluates the expression of an #if.
func (p *parser) condition() bool { return p.expression(context{}, 1).asFloat() != 0 }

// evaluate reads an expression as a value of a scalar type.
func (p *parser) evaluate(c context) xtypes.Value {
	pos, t := p.tok.pos, c.target
	n := p.expression(c, 1)
	if t.Kind.IsFloat() {
		f := n.asFloat()
		if t.Kind == xtypes.Float32 {
			f = float64(float32(f))
			if math.IsInf(f, 0) && !math.IsInf(n.asFloat(), 0) {
				p.failAt(pos, "%g is out of range for float", n.asFloat())
			}
		}
		return xtypes.Value{Float: f}
	}
	switch least, greatest := t.Range(); {
	case n.integer == nil:
		p.failAt(pos, "%g is a floating-point number, not a value of %v", n.float, t)
	case n.integer.Sign() < 0 && n.integer.IsInt64() && n.integer.Int64() >= least:
		return xtypes.Value{Int: n.integer.Int64()}
	case !n.integer.IsUint64() || n.integer.Uint64() > greatest:
		p.failAt(pos, "%v is out of range for %v", n.integer, t)
	}
	return xtypes.Value{Int: int64(n.integer.Uint64())}
}

// expression reads operators of at least the given precedence.
func (p *parser) expression(c context, least int) number {
	left := p.unary(c)
	for {
		level := precedence[p.tok.text]
		if level < least || c.target != nil && conditionOperators[p.tok.text] != nil || c.inTemplate && p.tok.text == ">>" {
			return left
		}
		operator := p.next()
		left = p.apply(operator, left, p.expression(c, level+1))
	}
}

func (p *parser) apply(operator token, a, b number) number {
	op := operator.text
	if (op == "/" || op == "%") && b.asFloat() == 0 {
		p.failAt(operator.pos, "division by zero")
	}
	if a.integer == nil || b.integer == nil {
		if floatOperators[op] == nil {
			p.failAt(operator.pos, "%s needs integers", op)
		}
		result := floatOperators[op](a.asFloat(), b.asFloat())
		if math.IsInf(result, 0) {
			p.failAt(operator.pos, "the result of %s is out of range for double", op)
		}
		return number{float: result}
	}
	if test := conditionOperators[op]; test != nil {
		return truth(test(a.integer, b.integer))
	}
	if (op == "<<" || op == ">>") && (!b.integer.IsUint64() || b.integer.Uint64() > 63) {
		p.failAt(operator.pos, "a shift must be between 0 and 63, not %v", b.integer)
	}
	result := integerOperators[op](new(big.Int), a.integer, b.integer)
	if result.BitLen() > 64 {
		p.failAt(operator.pos, "the result of %s does not fit 64 bits", op)
	}
	return number{integer: result}
}

func (p *parser) unary(c context) number {
	defer p.nest(p.tok.pos)()
	switch operator := p.tok; {
	case p.accept("+"):
		return p.unary(c)
	case p.accept("-"):
		n := p.unary(c)
		if n.integer == nil || n.integer.Sign() == 0 && c.target != nil && c.target.Kind.IsFloat() {
			return number{float: -n.asFloat()}
		}
		return p.apply(operator, integer(0), n)
	case p.accept("~"):
		// All ones, in the width of the constant's type if that is unsigned.
		ones := integer(-1)
		if c.target != nil && !c.target.Kind.IsSigned() && !c.target.Kind.IsFloat() {
			_, greatest := c.target.Range()
			ones.integer.SetUint64(greatest)
		}
		operator.text = "^"
		return p.apply(operator, ones, p.unary(c))
	case c.target == nil && p.accept("!"):
		return truth(p.unary(c).asFloat() == 0)
	case p.accept("("):
		c.inTemplate = false
		n := p.expression(c, 1)
		p.expect(")")
		return n
	}
	return p.operand(c)
}

func (p *parser) operand(c context) number {
	switch t := p.tok; {
	case t.kind == numberToken:
		return p.numberLiteral(p.next(), c)
	case t.kind == charToken:
		return integer(p.character(p.next()))
	case t.kind == wordToken && c.target == nil: // not a macro
		p.next()
		return integer(0)
	case t.kind != wordToken && t.text != "::" || c.target == nil:
		p.fail("expected a value, found %v", t)
	}
	n := p.scopedName()
	s := p.lookupValue(n, c.target)
	if s == nil {
		switch word := strings.ToLower(n.String()); {
		case word == "true" || word == "false":
			return truth(word == "true")
		case word == "nan" && c.target.Kind.IsFloat():
			return number{float: math.NaN()}
		case (word == "inf" || word == "infinity") && c.target.Kind.IsFloat():
			return number{float: math.Inf(1)}
		}
		p.undeclared("constant", n)
	}
	switch t := s.typ.Resolve(); {
	case t.ScalarSize() == 0, t.Kind == xtypes.Enum && c.target.Kind == xtypes.Enum && t != c.target:
		p.failAt(n.pos, "%v is a value of %v, not of %v", n, s.typ, c.target)
	case t.Kind.IsFloat():
		return number{float: s.value.Float}
	case !t.Kind.IsSigned():
		return number{integer: new(big.Int).SetUint64(uint64(s.value.Int))}
	}
	return integer(s.value.Int)
}

// lookupValue finds a constant or a literal, first among those of the target.
func (p *parser) lookupValue(n scopedName, target *xtypes.Type) *symbol {
	s := p.lookup(n)
	if own := p.symbols[target]; own != nil && (len(n.parts) == 1 && !n.absolute || s != nil && s.kind == ambiguousSymbol) {
		if literal := own.children[n.parts[len(n.parts)-1]]; literal != nil {
			return literal
		}
	}
	switch {
	case s == nil:
	case s.kind == ambiguousSymbol:
		p.failAt(n.pos, "several types have a %v; write Type::%s", n, s.name)
	case s.kind != constantSymbol && s.kind != literalSymbol:
		p.failAt(n.pos, "%v is not a constant; see %v", n, s.pos)
	}
	return s
}

func (p *parser) numberLiteral(t token, c context) number {
	text := t.text
	if c.target == nil {
		text = strings.TrimRight(text, "uUlL")
	}
	isFloat := !hasHexPrefix(text) && strings.ContainsAny(text, ".eEdD")
	if !isFloat {
		if n, err := strconv.ParseUint(text, 0, 64); err == nil {
			return number{integer: new(big.Int).SetUint64(n)}
		}
	}
	// A whole number too large for 64 bits is still a good float. The suffix d marks
	// a fixed-point literal.
	if isFloat || c.target != nil && c.target.Kind.IsFloat() && text[0] != '0' {
		if f, err := strconv.ParseFloat(strings.TrimSuffix(strings.ToLower(text), "d"), 64); err == nil {
			return number{float: f}
		}
	}
	if bare := strings.TrimRight(text, "uUlLfF"); bare != text && !hasHexPrefix(text) {
		p.failAt(t.pos, "IDL spells %v without a suffix: %.60s", t, bare)
	}
	p.failAt(t.pos, "%v is not a number that fits 64 bits", t)
	return number{}
}
