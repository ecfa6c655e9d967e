package plaingen

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Struct is a struct. One without members is ROS 2's, of one byte, unless it is Empty.
type Struct struct {
	Name          string        // unique
	Extensibility Extensibility // or else the Format's
	Base          *Struct
	Members       []Member
	AutoIDHash    bool
	Empty         bool
}

func (t *Struct) extensibility(e *emitter) Extensibility {
	return cmp.Or(t.Extensibility, e.Extensibility)
}

// Fill implements [Type].
func (t *Struct) Fill(s Source, v reflect.Value) {
	members, _ := t.numbered()
	for _, m := range members {
		m.fill(s, v.FieldByName(m.Name))
	}
}

func (t *Struct) goType(e *emitter) string {
	return e.file.Declare(fmt.Sprint("type ", t.Name, " ", e.Extensibility), func(name string) string {
		words := string(t.extensibility(e))
		if t.AutoIDHash {
			words += ",autoid=hash"
		}
		if t.Empty {
			words += ",empty"
		}
		fields := []string{field("_", "struct{}", words)}
		if t.Base != nil {
			fields = append(fields, t.Base.goType(e))
		}
		for _, m := range t.Members {
			fields = append(fields, field(m.Name, m.goType(e), m.tag()))
		}
		return fmt.Sprintf("type %s struct {\n%s\n}", name, strings.Join(fields, "\n"))
	})
}

func field(name, goType, tag string) string { return fmt.Sprintf("%s %s `cdr:%q`", name, goType, tag) }

func (*Struct) tags() []string { return nil }

// numbered returns the members, inherited ones first, and their ids.
func (t *Struct) numbered() (members []Member, ids []int) {
	if t.Base != nil {
		members, ids = t.Base.numbered()
	}
	for _, m := range t.Members {
		id := m.ID
		if m.HashID || t.AutoIDHash {
			id = m.hash()
		} else if id == 0 && len(ids) > 0 {
			id = ids[len(ids)-1] + 1
		}
		members, ids = append(members, m), append(ids, id)
	}
	return members, ids
}

func (t *Struct) placeholder(e *emitter) {
	if len(t.Members) == 0 && !t.Empty {
		e.zeros(1)
	}
}

func (t *Struct) write(e *emitter, v string) {
	members, ids := t.numbered()
	mutable := t.extensibility(e) == Mutable
	e.delimited(t.extensibility(e) != Final, func() {
		t.placeholder(e)
		for i, m := range members {
			m.write(e, v, ids[i], mutable)
		}
	})
	if mutable && e.Encoding == XCDR1 {
		e.align(4)
		e.put(2, fmt.Sprint(sentinelID))
		e.put(2, "0")
	}
}

func (t *Struct) read(e *emitter, v string) {
	members, ids := t.numbered()
	extensibility := t.extensibility(e)
	e.delimited(extensibility != Final, func() {
		if extensibility == Mutable {
			readMutable(e, v, members, ids)
			return
		}
		t.placeholder(e)
		for i, m := range members {
			switch {
			case m.Unread:
			case extensibility == Appendable && e.Encoding == XCDR2:
				// Once the input has ended nothing more is read, so only one branch tells the phase.
				e.block("if "+e.position()+" == len(b)", func() { m.reset(e, v) })
				e.lines = e.lines[:len(e.lines)-1]
				e.block("} else", func() { m.read(e, v, ids[i]) })
			default:
				m.read(e, v, ids[i])
			}
		}
	})
}

// readMutable reads members in any order, and passes over unknown ones.
func readMutable(e *emitter, v string, members []Member, ids []int) {
	seen := e.declare("uint64(0)")
	header := "p+3 < len(b)"
	if e.Encoding == XCDR1 {
		header = ""
	}
	e.loop(header, func() {
		id, mustUnderstand, length := e.readHeader()
		if e.Encoding == XCDR1 {
			e.line("if %s == %d { break }", id, sentinelID)
		}
		e.within(length, func() {
			start := e.at
			e.line("switch %s {", id)
			for i, m := range members {
				if m.Unread {
					continue
				}
				e.at = start
				e.line("case %d:\n%s |= %d", ids[i], seen, 1<<i)
				if e.Encoding == XCDR1 {
					e.rebased(func() { m.readValue(e, v) })
				} else {
					m.readValue(e, v)
				}
				e.position()
			}
			e.line("default:")
			e.refuse("ErrInvalid", "%s", mustUnderstand)
			e.line("}")
		})
	})
	for i, m := range members {
		if !m.Unread {
			e.block(fmt.Sprintf("if %s&%d == 0", seen, 1<<i), func() { m.reset(e, v) })
		}
	}
}

// Union is a final union whose int32 discriminator counts its cases from 1.
type Union struct {
	Name  string
	Cases []Member
}

// Fill implements [Type].
func (t Union) Fill(s Source, v reflect.Value) {
	i := s.IntN(len(t.Cases))
	v.FieldByName("Kind").SetInt(int64(i + 1))
	t.Cases[i].fill(s, v.FieldByName(t.Cases[i].Name))
}

func (t Union) goType(e *emitter) string {
	return e.file.Declare(fmt.Sprint("type ", t.Name, " ", e.Extensibility), func(name string) string {
		fields := []string{field("_", "struct{}", "union"), field("Kind", "int32", "discriminator")}
		for i, m := range t.Cases {
			fields = append(fields, field(m.Name, m.goType(e), strings.Join(append(m.Type.tags(), word("case", i+1)...), ",")))
		}
		return fmt.Sprintf("type %s struct {\n%s\n}", name, strings.Join(fields, "\n"))
	})
}

func (Union) tags() []string { return nil }

// choose writes a switch on the discriminator. Body gets -1 for no case.
func (t Union) choose(e *emitter, v string, body func(i int)) {
	e.position()
	start, end := e.at, e.at
	e.line("switch %s.Kind {\ndefault:", v)
	body(-1)
	for i := range t.Cases {
		e.at = start
		e.line("case %d:", i+1)
		body(i)
		e.position()
		end = meet(end, e.at)
	}
	e.line("}")
	e.at = end
}

func (t Union) write(e *emitter, v string) {
	e.put(4, v+".Kind")
	t.choose(e, v, func(i int) {
		if i >= 0 {
			t.Cases[i].write(e, v, 0, false)
		}
	})
}

func (t Union) read(e *emitter, v string) {
	e.line("%s.Kind = int32(%s)", v, e.get(4))
	t.choose(e, v, func(i int) {
		others := slices.Clone(t.Cases)
		if i >= 0 {
			others = slices.Delete(others, i, i+1)
			t.Cases[i].readValue(e, v)
		}
		for _, m := range others {
			m.reset(e, v)
		}
	})
}
