package rmw

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/internal/wire"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// ZenohKey returns the key expression under which rmw_zenoh has a topic or a service, in the
// domain that ROS_DOMAIN_ID names. For a service, t is the whole service; see rosmsg.Service.
func ZenohKey(domain uint32, name string, t *xtypes.Type) (string, error) {
	hash, err := rosmsg.Hash(t)
	if err != nil {
		return "", err
	}
	return zenohKey(domain, name, t, hash)
}

// HumbleZenohKey is [ZenohKey] for ROS 2 Humble, which has no type hashes.
func HumbleZenohKey(domain uint32, name string, t *xtypes.Type) (string, error) {
	return zenohKey(domain, name, t, "TypeHashNotSupported")
}

func zenohKey(domain uint32, name string, t *xtypes.Type, hash string) (string, error) {
	path, err := pathOf(name)
	if err != nil {
		return "", err
	}
	typeName, err := rosmsg.DDSName(t)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d/%s/%s/%s", domain, path, typeName, hash), nil
}

// Attachment goes with every message, request and response of rmw_zenoh, which drops those that
// have none. A response repeats the SequenceNumber and Source of its request.
type Attachment struct {
	SequenceNumber int64     // counts a sender's messages, from 1
	Time           time.Time // when it was sent
	Source         [16]byte  // identifies the sender
}

// AttachmentSize is the length of an encoded [Attachment].
const AttachmentSize = 33

// AppendBinary appends the attachment to dst. Its Time must be set, between the years 1678 and 2262.
func (a Attachment) AppendBinary(dst []byte) ([]byte, error) {
	nanoseconds := a.Time.UnixNano()
	if !time.Unix(0, nanoseconds).Equal(a.Time) {
		return dst, wire.Errorf(cdr.ErrInvalid, "rmw: the attachment's Time, %v, does not fit 64 bits of nanoseconds", a.Time)
	}
	dst = binary.LittleEndian.AppendUint64(dst, uint64(a.SequenceNumber))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(nanoseconds))
	dst = append(dst, byte(len(a.Source)))
	return append(dst, a.Source[:]...), nil
}

// MarshalBinary returns the attachment's bytes.
func (a Attachment) MarshalBinary() ([]byte, error) {
	return a.AppendBinary(make([]byte, 0, AttachmentSize))
}

// UnmarshalBinary reads an attachment, with its Time in UTC.
func (a *Attachment) UnmarshalBinary(data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte("\x0fsequence_number")):
		return wire.Errorf(cdr.ErrInvalid, "rmw: the attachment names its fields, as only early releases of rmw_zenoh do")
	case len(data) != AttachmentSize:
		return wire.Errorf(cdr.ErrInvalid, "rmw: the attachment has %d bytes, not %d", len(data), AttachmentSize)
	case int(data[16]) != len(a.Source):
		return wire.Errorf(cdr.ErrInvalid, "rmw: the attachment's Source has length %d at byte 16, not %d", data[16], len(a.Source))
	}
	a.SequenceNumber = int64(binary.LittleEndian.Uint64(data))
	a.Time = time.Unix(0, int64(binary.LittleEndian.Uint64(data[8:]))).UTC()
	a.Source = [16]byte(data[17:])
	return nil
}
