package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cdr/cdr/xtypes"
)

// writeCaseMethods gives a union a getter and a setter for each case.
func (f *file) writeCaseMethods(d *declared) {
	t := d.Type
	var labels []int64
	for _, m := range t.Members {
		if !m.DefaultCase {
			labels = append(labels, m.Labels...)
		}
	}
	for i, field := range d.fieldNames() {
		m := &t.Members[i]
		label, selectable := firstLabel(t, m, labels)
		if !selectable {
			continue
		}
		typ, getter, setter := f.fieldType(m), d.selector.claim("Get"+field), d.selector.claim("Set"+field)
		selected := f.compareLabels(t, m.Labels, " == ", " || ")
		if m.DefaultCase {
			selected = f.compareLabels(t, labels, " != ", " && ")
		}
		f.printf("\n// %s returns the case %s, if it is the selected one.\nfunc (v %s) %[1]s() (x %[4]s, ok bool) {\n", getter, m.Name, d.Name, typ)
		f.printf("if %s {\nreturn v.%s, true\n}\nreturn x, false\n}\n", selected, field)
		f.printf("\n// %s selects the case %s, and clears the others.\nfunc (v *%s) %[1]s(x %[4]s) {\n", setter, m.Name, d.Name, typ)
		f.printf("*v = %s{%s: %s, %s: x}\n}\n", d.Name, discriminatorField, f.literal(t.Discriminator, xtypes.Value{Int: label}), field)
	}
}

// compareLabels returns a condition on the discriminator of v, which is true without labels.
func (f *file) compareLabels(t *xtypes.Type, labels []int64, operator, joint string) string {
	terms := make([]string, len(labels))
	for i, label := range labels {
		terms[i] = "v." + discriminatorField + operator + f.literal(t.Discriminator, xtypes.Value{Int: label})
	}
	return cmp.Or(strings.Join(terms, joint), "true")
}

// firstLabel returns a discriminator that selects m. There is none for a default case
// whose union has taken every value as a label.
func firstLabel(t *xtypes.Type, m *xtypes.Member, taken []int64) (label int64, ok bool) {
	if len(m.Labels) > 0 {
		return m.Labels[0], true
	}
	discriminator := t.Discriminator.Resolve()
	var candidates []int64
	if discriminator.Kind == xtypes.Enum {
		for _, l := range discriminator.Literals {
			candidates = append(candidates, int64(l.Value))
		}
	} else {
		for n := range int64(len(taken) + 1) {
			candidates = append(candidates, n)
		}
		candidates = append(candidates, -1) // a narrow type may have no larger value
	}
	taken = slices.Sorted(slices.Values(taken))
	for _, label := range candidates {
		if _, found := slices.BinarySearch(taken, label); !found && discriminator.CheckValue(xtypes.Value{Int: label}) == nil {
			return label, true
		}
	}
	return 0, false
}
