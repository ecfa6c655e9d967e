package plaingen

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"strings"
)

// Presence is how a member is optional.
type Presence int

// The presences.
const (
	Required  Presence = iota
	Wrapped            // in a cdr.Optional
	Nilable            // the Type is a Pointer
	Undoubted          // always written
)

// Member is a field of a Struct.
type Member struct {
	Name     string // one word
	Type     Type
	Presence Presence
	ID       int // or else one more than the one before
	Default  int // of an integer

	Key, HashID, MustUnderstand bool
	// An older writer's payloads lack an Unwritten member, and a newer one's have an
	// Unread one, which is tagged "-".
	Unwritten, Unread bool
}

// Parameter ids and header bits of DDS-XTypes 1.3, 7.4.1.2 and 7.4.3.4.
const (
	lastShortID  = 0x3f00
	extendedID   = 0x3f01
	sentinelID   = 0x3f02
	memberIDMask = 1<<28 - 1
)

func (m Member) hash() int {
	sum := md5.Sum([]byte(strings.ToLower(m.Name)))
	return int(binary.LittleEndian.Uint32(sum[:]) & memberIDMask)
}

func (m Member) goType(e *emitter) string {
	if m.Presence == Wrapped {
		return "cdr.Optional[" + m.Type.goType(e) + "]"
	}
	return m.Type.goType(e)
}

func (m Member) tag() string {
	if m.Unread {
		return "-"
	}
	words := append(m.Type.tags(), append(word("id", m.ID), word("default", m.Default)...)...)
	for i, has := range []bool{m.Presence != Required, m.Key, m.HashID, m.MustUnderstand} {
		if has {
			words = append(words, []string{"optional", "key", "hashid", "mustunderstand"}[i])
		}
	}
	return strings.Join(words, ",")
}

func (m Member) fill(s Source, v reflect.Value) {
	switch absent := s.IntN(3) == 0; {
	case m.Unread:
	case m.Unwritten:
		v.SetInt(int64(m.Default))
	case m.Presence == Required || m.Presence == Undoubted:
		m.Type.Fill(s, v)
	case absent:
	case m.Presence == Wrapped:
		v.FieldByName("Valid").SetBool(true)
		m.Type.Fill(s, v.FieldByName("Value"))
	default:
		m.Type.Fill(s, v)
	}
}

// value returns the expressions for the member's value, and for whether it has one.
func (m Member) value(parent string) (v, present string) {
	v = parent + "." + m.Name
	switch m.Presence {
	case Wrapped:
		return v + ".Value", v + ".Valid"
	case Nilable:
		return v, v + " != nil"
	}
	return v, "true"
}

// writeHeaded writes an EMHEADER or a parameter header, and then body.
func (m Member) writeHeaded(e *emitter, id int, body func()) {
	flag, size := 0, scalarSize(m.Type)
	if m.MustUnderstand {
		flag = 1
	}
	e.align(4)
	switch {
	case e.Encoding == XCDR2 && size > 0:
		e.put(4, fmt.Sprint(flag<<31|bits.TrailingZeros(uint(size))<<28|id))
		body()
	case e.Encoding == XCDR2:
		e.put(4, fmt.Sprint(flag<<31|4<<28|id))
		e.counted(4, body)
	case id > lastShortID:
		e.put(2, fmt.Sprint(flag<<14|extendedID))
		e.put(2, "8")
		e.put(4, fmt.Sprint(id))
		e.counted(4, func() { e.rebased(body) })
	default:
		e.put(2, fmt.Sprint(flag<<14|id))
		e.counted(2, func() { e.rebased(body) })
	}
}

func (m Member) write(e *emitter, parent string, id int, mutable bool) {
	v, present := m.value(parent)
	body := func() { m.Type.write(e, v) }
	switch {
	case m.Unwritten:
	case mutable && m.Presence == Required:
		m.writeHeaded(e, id, body)
	case mutable:
		e.either(present, func() { m.writeHeaded(e, id, body) }, nil)
	case m.Presence == Required:
		body()
	case e.Encoding == XCDR1:
		m.writeHeaded(e, id, func() { e.either(present, body, nil) })
	default:
		e.put(1, "plain.Bit("+present+")")
		e.either(present, body, nil)
	}
}

// readValue reads a member that is present.
func (m Member) readValue(e *emitter, parent string) {
	v, present := m.value(parent)
	if m.Presence == Wrapped {
		e.line("%s = true", present)
	}
	m.Type.read(e, v)
}

// reset gives a member that is absent its default.
func (m Member) reset(e *emitter, parent string) {
	if m.Default != 0 {
		e.line("%s.%s = %d", parent, m.Name, m.Default)
	} else {
		e.line("%s.%s = *new(%s)", parent, m.Name, m.goType(e))
	}
}

// read reads a member of a struct that is not mutable.
func (m Member) read(e *emitter, parent string, id int) {
	present, absent := func() { m.readValue(e, parent) }, func() { m.reset(e, parent) }
	switch {
	case m.Presence == Required:
		present()
	case e.Encoding == XCDR1:
		found, _, length := e.readHeader()
		e.refuse("ErrInvalid", "%s != %d", found, id)
		e.within(length, func() { e.either(length+" > 0", func() { e.rebased(present) }, absent) })
	default:
		flag := e.get(1)
		e.refuse("ErrInvalid", "%s > 1", flag)
		e.either(flag+" == 1", present, absent)
	}
}

// readHeader reads an EMHEADER or a parameter header, in any of their forms.
func (e *emitter) readHeader() (id, mustUnderstand, length string) {
	e.align(4)
	if e.Encoding == XCDR1 {
		pid := e.get(2)
		id, length = e.declare("uint32(%s & 0x3fff)", pid), e.declare("uint32(%s)", e.get(2))
		e.either(fmt.Sprint(id, " == ", extendedID), func() {
			e.line("%s, %s = %s&%d, %s", id, length, e.get(4), memberIDMask, e.get(4))
		}, nil)
		return id, pid + "&0x4000 != 0", length
	}
	header := e.get(4)
	code := e.declare("%s >> 28 & 7", header)
	length = e.declare("uint64(1) << %s", code)
	e.either(code+" >= 4", func() {
		e.line("%s = uint64(%s)", length, e.get(4))
		e.position()
		e.line("if %s > 4 { %s, p = 4+%[2]s*[8]uint64{5: 1, 6: 4, 7: 8}[%[1]s], p-4 }", code, length)
	}, nil)
	return fmt.Sprint(header, "&", memberIDMask), header + ">>31 != 0", length
}
