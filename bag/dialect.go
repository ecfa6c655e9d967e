package bag

import (
	"slices"
	"strings"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/xtypes"
)

// dialectComment starts IDL that describes a vendor's bytes. Neither IDL nor a payload
// has a place to say so, and without it the messages would be ambiguous.
const dialectComment = "// dialect: "

// withDialect adds to the IDL of t the dialect that its messages are written in.
func withDialect(text string, t *xtypes.Type, opts []cdr.Option) (string, error) {
	named, all := xtypes.NoDialect, xtypes.Dialects()
	for _, opt := range opts {
		if i := slices.IndexFunc(all, func(d xtypes.Dialect) bool { return cdr.Dialect(d) == opt }); i >= 0 {
			named = all[i]
		}
	}
	dialect, err := named.For(t)
	if dialect == xtypes.NoDialect {
		return text, err
	}
	return dialectComment + dialect.String() + "\n" + text, nil
}

// dialectOf is the inverse of withDialect.
func dialectOf(text string) xtypes.Dialect {
	rest, ok := strings.CutPrefix(text, dialectComment)
	if !ok {
		return xtypes.NoDialect
	}
	name, _, _ := strings.Cut(rest, "\n")
	dialect, _ := xtypes.ParseDialect(name) // else it is somebody's own comment
	return dialect
}
