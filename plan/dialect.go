package plan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/plan/internal/graph"
	"github.com/cdr/cdr/unsafe"
	"github.com/cdr/cdr/xtypes"
)

// No header tells which vendor wrote a payload. With no dialect named, a payload is read as
// the standard has it, and where another vendor's could pass for that, it is read as that
// vendor's too. If the two readings differ, the payload is refused, unless it is byte for byte
// what the standard writes. Types for which that would often be a guess are found in
// package graph, as ties. Their default encoding is refused until a dialect is named. In the other
// one, which a program has asked for, each payload is read back before it is handed out.

// withDefaults returns id with the dialect and the encoding that the type implies, where the
// options chose none.
func (p *Plan) withDefaults(id flags) (flags, error) {
	dialect, err := id.dialect().For(p.typ)
	if err == nil && p.readOnly() {
		dialect, err = dialect.For(p.reader)
	}
	if err != nil {
		return 0, wire.Errorf(wire.ErrType, "%v", err)
	}
	id |= dialectFlags(dialect)
	switch {
	case id&keyBits == standardKey && !dialect.Has(xtypes.KeyHashEncoding):
		return id&^encodingBits | xcdr2, nil
	case id&encodingBits != 0:
		return id, nil
	case dialect.Writes(p.typ) == xtypes.XCDR2:
		return id | xcdr2, nil
	}
	return id | xcdr1, nil
}

// Differences lists where a dialect, Fast DDS unless o names Connext, writes the valid type t
// otherwise than the standard, in the encoding that o chooses or else in either.
func Differences(t *xtypes.Type, o *Options) []xtypes.Difference {
	dialect, encoding := xtypes.FastDDS, o.flags&encodingBits
	if o.flags.dialect() == xtypes.Connext {
		dialect = xtypes.Connext
	}
	return graph.DifferencesOf(dialect, graph.DifferencesIn(t, encoding == 0 || encoding == xcdr1, encoding == 0 || encoding == xcdr2))
}

const nameADialect = "name the peer's dialect with cdr.Cyclone, cdr.FastDDS or cdr.Connext, the type word dialect=, or --dialect"

var errNeedsDialect = errors.Join(wire.ErrType, wire.ErrAmbiguous)

func needsDialect(tie xtypes.Difference) error {
	return wire.Errorf(errNeedsDialect, "vendors differ on this type (%s), and its bytes may not show whose they are; %s", tie, nameADialect)
}

func (r *compiled) isDefaultEncoding() bool {
	usual, _ := r.plan.withDefaults(r.id &^ encodingBits)
	return usual == r.id
}

// readsBack reports whether a payload is not refused for being another vendor's too.
func (r *compiled) readsBack(payload []byte, o *Options) bool {
	return !errors.Is(r.plan.decodeAny(payload, r.goType.New(1), o.with(zeroCopy, 0), nil), wire.ErrAmbiguous)
}

// readAs reads a payload into a new value as a vendor would. It returns that, and whether the
// reading found no slack.
func (d *decoder) readAs(dialect xtypes.Dialect, payload []byte) (v unsafe.Pointer, exact bool, err error) {
	var other decoder
	v, o := d.root.goType.New(1), d.options.with(zeroCopy|encodingBits|bigEndian, dialectFlags(dialect)|idOf(d.Format))
	if err := other.read(d.root.plan, payload, v, o); err != nil {
		return nil, false, err
	}
	if other.Err == nil && other.Pos < other.End {
		other.checkTrailing()
	}
	return v, !other.inexact, other.Err
}

// askVendors fails if the payload, which d has read into v, may as well be another vendor's other value.
// It reports whether one would have it end elsewhere.
func (d *decoder) askVendors(payload []byte, v unsafe.Pointer) (endsElsewhere bool) {
	r := d.root
	body := func(v unsafe.Pointer) []byte {
		written, _, _ := r.encodeAny(nil, v, d.options.with(rtpsPadding, 0), wire.Grow)
		return written[min(r.headerSize, len(written)):]
	}
	for _, rival := range r.Rivals {
		other, exact, err := d.readAs(rival, payload)
		if err != nil {
			endsElsewhere = endsElsewhere || rival.Has(r.StreamTie) && (errors.Is(err, wire.ErrTruncated) || errors.Is(err, wire.ErrTrailing))
			continue
		}
		endsElsewhere = endsElsewhere || rival.Has(r.StreamTie) && !exact // an open-ended type passes over bytes left
		found, own := graph.DifferencesOf(rival, r.Differences), body(v)
		if len(own) > 0 && bytes.Equal(own, body(other)) {
			continue
		}
		end := len(payload)
		if r.headerSize > 0 {
			end -= wire.AnnouncedPadding(payload)
		}
		// A DHEADER repeats what its count says. If that held, and the rival finds slack too,
		// the slack is another version's.
		onlyDHeaders := !slices.ContainsFunc(found, func(d xtypes.Difference) bool {
			return d != xtypes.CollectionDHeader && d != xtypes.MapDHeader && d != xtypes.EnumDHeader
		})
		mayTie := r.Tie != "" && rival.Has(r.Tie)
		if onlyDHeaders && !exact || !mayTie && bytes.Equal(own, payload[r.headerSize:end]) {
			continue
		}
		d.Fail(r.headerSize, wire.Errorf(wire.ErrAmbiguous,
			"these bytes are one value to Cyclone DDS and another under the dialect %v (%s); %s", rival, joined(found), nameADialect))
		return false
	}
	return endsElsewhere
}

func joined(differences []xtypes.Difference) string {
	return strings.Trim(fmt.Sprint(differences), "[]")
}

var dialectSymptoms = []error{wire.ErrTruncated, wire.ErrInvalid, wire.ErrBound, wire.ErrTrailing, wire.ErrMustUnderstand}

// withVendorHint returns d's error, saying so if another dialect may be its cause.
func (d *decoder) withVendorHint() error {
	r := d.root
	if !slices.ContainsFunc(dialectSymptoms, func(kind error) bool { return errors.Is(d.Err, kind) }) {
		return d.Err
	}
	dialect := r.Dialect
	found, advice := graph.DifferencesOf(xtypes.FastDDS, r.Differences), "if Fast DDS wrote the payload, use the option cdr.FastDDS"
	switch {
	case dialect == xtypes.FastDDS:
		advice = "if Fast DDS did not write the payload, drop the option cdr.FastDDS"
	case dialect == xtypes.Connext:
		found, advice = graph.DifferencesOf(dialect, r.Differences), "if Connext did not write the payload, drop the option cdr.Connext"
	case slices.Contains(r.Differences, xtypes.KeyOnlyForm) && len(found) == 0:
		found, advice = []xtypes.Difference{xtypes.KeyOnlyForm}, "if Cyclone DDS 0.10 wrote the payload, use the option cdr.Cyclone010"
	case slices.Contains(r.Differences, xtypes.CollectionDHeader) && dialect == xtypes.NoDialect && d.Stream == nil:
		// Most XCDR2 types have this difference, so it is named only if it explains the bytes.
		if _, _, err := d.readAs(xtypes.Connext, d.Buf); err == nil && len(found) == 0 {
			found, advice = graph.DifferencesOf(xtypes.Connext, r.Differences), "if Connext wrote the payload, use the option cdr.Connext"
		} else if err == nil {
			advice += ", and if Connext did, cdr.Connext"
		}
	}
	if len(found) == 0 {
		return d.Err
	}
	return fmt.Errorf("%w (vendors differ on this type: %s; %s)", d.Err, joined(found), advice)
}
