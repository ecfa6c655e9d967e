package cyclone

// #include <stdlib.h>
// #include "payload.h"
import "C"

import (
	"errors"
	"log"
	"runtime/cgo"
	"slices"
	"unsafe"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/rmw"
	"github.com/cdr/cdr/rosmsg"
	"github.com/cdr/cdr/xtypes"
)

// Topic is a topic whose samples are of type T.
type Topic[T any] struct {
	// BestEffort makes later endpoints unreliable. Only such a reader hears such a writer.
	BestEffort bool

	participant, entity C.dds_entity_t
	sertype             *C.struct_ddsi_sertype
	peers               xtypes.Dialect
	written             xtypes.Representation
	samples, keys       *cdr.Codec[T]
}

// Topic returns a topic whose payloads are in the dialect of its peers. To Cyclone 0.10 it
// announces T, so that a type that does not fit does not match. Other peers get only its name,
// since the linked Cyclone cannot hold their form of a type.
func (p *Participant) Topic[T any](name string, peers xtypes.Dialect) (*Topic[T], error) {
	t, err := cdr.TypeFor[T]()
	if err != nil {
		return nil, err
	}
	return p.topic[T](name, t.Name, t, peers)
}

// ROSTopic returns a ROS 2 topic, such as "/chatter".
func (p *Participant) ROSTopic[T any](name string) (*Topic[T], error) {
	t, err := cdr.TypeFor[T]()
	if err != nil {
		return nil, err
	}
	name, nameErr := rmw.Topic(name)
	typeName, typeErr := rosmsg.DDSName(t)
	if err := errors.Join(nameErr, typeErr); err != nil {
		return nil, err
	}
	return p.topic[T](name, typeName, t, xtypes.NoDialect, cdr.ROS2Key)
}

func (p *Participant) topic[T any](name, typeName string, t *xtypes.Type, peers xtypes.Dialect, opts ...cdr.Option) (*Topic[T], error) {
	peers, err := peers.For(t)
	if err != nil {
		return nil, err
	}
	information, mapping, err := announcement(t, peers)
	if err != nil {
		return nil, err
	}
	opts = append(opts, cdr.Dialect(peers), cdr.RTPSPadding)
	samples, samplesErr := cdr.For[T](opts...)
	keys, keysErr := cdr.For[T](append(opts, cdr.KeyOnly, cdr.AllowTrailing)...)
	if err := errors.Join(samplesErr, keysErr); err != nil {
		return nil, err
	}
	topic := &Topic[T]{participant: p.entity, peers: peers, written: peers.Writes(t), samples: samples, keys: keys}
	cName, cTypeName := C.CString(name), C.CString(typeName)
	defer C.free(unsafe.Pointer(cName)) // Cyclone copies both
	defer C.free(unsafe.Pointer(cTypeName))
	keyed := slices.ContainsFunc(t.AllMembers(), func(m xtypes.Member) bool { return m.Key })
	sertype := C.new_type(cTypeName, C.bool(keyed), C.uintptr_t(cgo.NewHandle(hasher(topic.keyHash))), inC(information), inC(mapping))
	topic.entity = C.dds_create_topic_sertype(p.entity, cName, &sertype, nil, nil, nil)
	topic.sertype = sertype
	if err := check("create topic "+name, topic.entity); err != nil {
		return nil, err
	}
	return topic, nil
}

func announcement(t *xtypes.Type, peers xtypes.Dialect) (information, mapping []byte, err error) {
	if peers != xtypes.Cyclone010 {
		return nil, nil, nil
	}
	information, informationErr := peers.TypeInformation(t)
	mapping, mappingErr := peers.TypeMapping(t)
	return information, mapping, errors.Join(informationErr, mappingErr)
}

func inC(data []byte) C.ddsi_sertype_cdr_data_t {
	return C.ddsi_sertype_cdr_data_t{sz: C.uint32_t(len(data)), data: (*C.uint8_t)(C.CBytes(data))}
}

func (t *Topic[T]) decode(payload []byte, keyOnly bool, v *T) error {
	if keyOnly {
		return t.keys.Unmarshal(payload, v)
	}
	return t.samples.Unmarshal(payload, v)
}

// keyOf returns the key members of v alone.
func (t *Topic[T]) keyOf(v *T) (key T, err error) {
	payload, err := t.keys.Marshal(v)
	if err == nil {
		err = t.keys.Unmarshal(payload, &key)
	}
	return key, err
}

// hasher returns the key hash of a payload, which is how Cyclone tells instances apart.
type hasher func(payload []byte, keyOnly bool) ([16]byte, error)

func (t *Topic[T]) keyHash(payload []byte, keyOnly bool) ([16]byte, error) {
	var v T
	if err := t.decode(payload, keyOnly, &v); err != nil {
		return [16]byte{}, err
	}
	return t.samples.KeyHash(&v)
}

//export goKeyHash
func goKeyHash(handle C.uintptr_t, keyOnly C.bool, payload *byte, size C.uint32_t, hash *byte) C.bool {
	// For this call, C lends size bytes at payload and 16 at hash.
	sum, err := cgo.Handle(handle).Value().(hasher)(unsafe.Slice(payload, size), bool(keyOnly))
	if err != nil {
		log.Print(err)
	}
	copy(unsafe.Slice(hash, len(sum)), sum[:])
	return err == nil
}

//export goForget
func goForget(handle C.uintptr_t) { cgo.Handle(handle).Delete() }
