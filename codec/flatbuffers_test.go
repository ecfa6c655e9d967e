package codec

import (
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"
)

// pose and poseT have the methods that flatc generates for
//
//	table Pose { frame:string; x:double; samples:[ubyte]; }
type pose struct{ table flatbuffers.Table }

type poseT struct {
	Frame   string
	X       float64
	Samples []byte
}

// flatcPose is what flatc 2.0.8 makes of {"frame":"map","x":1.5,"samples":[1,2,3]}.
const flatcPose = "140000000000000000000a00140004000c0008000a000000180000000c000000" +
	"000000000000f83f0300000001020300030000006d617000"

func (p *pose) Init(buf []byte, i flatbuffers.UOffsetT) {
	p.table = flatbuffers.Table{Bytes: buf, Pos: i}
}
func (p *pose) Table() flatbuffers.Table { return p.table }

func (p *pose) vector(slot flatbuffers.VOffsetT) []byte {
	if offset := p.table.Offset(slot); offset != 0 {
		return p.table.ByteVector(p.table.Pos + flatbuffers.UOffsetT(offset))
	}
	return nil
}

func (p *pose) UnPack() *poseT {
	return &poseT{string(p.vector(4)), p.table.GetFloat64Slot(6, 0), p.vector(8)}
}

func (t *poseT) UnPackFrom(data []byte) {
	var p pose
	flatbuffers.GetRootAs(data, 0, &p)
	*t = *p.UnPack()
}

func (t *poseT) Pack(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	frame, samples := b.CreateString(t.Frame), b.CreateByteVector(t.Samples)
	b.StartObject(3)
	b.PrependFloat64Slot(1, t.X, 0)
	b.PrependUOffsetTSlot(2, samples, 0)
	b.PrependUOffsetTSlot(0, frame, 0)
	return b.EndObject()
}

func TestTableIsReadInPlace(t *testing.T) {
	c, data := mustFor[*pose](t), unhex(t, flatcPose)
	var p *pose
	if err := c.Unmarshal(data, &p); err != nil {
		t.Fatal(err)
	}
	if frame := p.vector(4); c.Family() != FlatTable || !c.Borrows() || string(frame) != "map" || &frame[0] != &data[len(data)-4] {
		t.Errorf("%v gave frame %q", c.Family(), frame)
	}
	checkEncoding(t, c, &p, data)
	p.table.Pos += 4
	_, err := c.Marshal(&p)
	wantError(t, err, ErrInvalid, "not the root")
}

func TestBrokenFlatBuffersAreErrors(t *testing.T) {
	table, object := mustFor[pose](t), mustFor[poseT](t)
	for says, data := range map[string]string{
		"an offset":   "1400",
		"a table":     "ffffffff00000000",
		"vtable":      "04000000f0ffffff",
		"poseT.Frame": "0c000000" + "06000800ff000000" + "08000000",
	} {
		wantError(t, table.Unmarshal(unhex(t, data), new(pose)), ErrInvalid, says)
		wantError(t, object.Unmarshal(unhex(t, data), new(poseT)), ErrInvalid, says)
	}
	data := unhex(t, flatcPose)
	data[16] = byte(len(data) - 21) // x starts at the last byte
	wantError(t, object.Unmarshal(data, new(poseT)), ErrInvalid, "poseT.X: invalid message: a field at byte 55")
	wantError(t, table.Unmarshal(data, new(pose)), ErrInvalid, "poseT.X")
}
