package cyclone

// #include "payload.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/cdr/cdr"
	"github.com/cdr/cdr/rtps"
	"github.com/cdr/cdr/xtypes"
)

// Writer publishes samples.
type Writer[T any] struct {
	topic  *Topic[T]
	entity C.dds_entity_t
}

// Writer returns a writer in the encoding that the topic's peers would choose.
func (t *Topic[T]) Writer() (*Writer[T], error) {
	entity := C.new_endpoint(t.participant, t.entity, true, t.written == xtypes.XCDR2, C.bool(t.BestEffort))
	if err := check("create writer", entity); err != nil {
		return nil, err
	}
	return &Writer[T]{t, entity}, nil
}

// AwaitReader returns once a reader has matched. Samples written before then reach nobody.
func (w *Writer[T]) AwaitReader(ctx context.Context) error {
	return await(ctx, "wait for a reader", func() C.int32_t { return C.dds_get_matched_subscriptions(w.entity, nil, 0) })
}

// Write publishes v.
func (w *Writer[T]) Write(v *T) error { return w.send(w.topic.samples, 0, v) }

// Dispose tells readers that the instance with the key of v is gone.
func (w *Writer[T]) Dispose(v *T) error { return w.send(w.topic.keys, rtps.Disposed, v) }

func (w *Writer[T]) send(codec *cdr.Codec[T], status C.uint32_t, v *T) error {
	payload, err := codec.Marshal(v)
	if err != nil {
		return err
	}
	if short := 16; status != 0 && w.topic.peers == xtypes.FastDDS && len(payload) <= short {
		// Fast DDS 2.9 would take so short a payload for the key hash.
		payload = append(payload, make([]byte, short)...)
	}
	// C copies the payload, which has at least its header, before it returns.
	return check("write", C.write_payload(w.entity, w.topic.sertype, status, unsafe.Pointer(&payload[0]), C.size_t(len(payload))))
}

// Reader receives samples.
type Reader[T any] struct {
	topic  *Topic[T]
	entity C.dds_entity_t
}

// Reader returns a reader that accepts XCDR1 and XCDR2.
func (t *Topic[T]) Reader() (*Reader[T], error) {
	entity := C.new_endpoint(t.participant, t.entity, false, false, C.bool(t.BestEffort))
	if err := check("create reader", entity); err != nil {
		return nil, err
	}
	return &Reader[T]{t, entity}, nil
}

// Sample is a value, or only the news that an instance is gone.
type Sample[T any] struct {
	Value T
	// KeyOnly is set for such news. Only the key members of Value then hold anything.
	KeyOnly bool
	// Gone is set if the instance has by now been disposed or lost its writers.
	Gone bool
}

// Take waits for the next sample.
func (r *Reader[T]) Take(ctx context.Context) (s Sample[T], err error) {
	var serdata *C.struct_ddsi_serdata
	var info C.dds_sample_info_t
	if err := await(ctx, "take", func() C.int32_t { return C.take_payload(r.entity, &serdata, &info) }); err != nil {
		return s, err
	}
	defer C.ddsi_serdata_unref(serdata)
	payload := make([]byte, C.ddsi_serdata_size(serdata))
	C.ddsi_serdata_to_ser(serdata, 0, C.size_t(len(payload)), unsafe.Pointer(&payload[0])) // take_payload gives no empty one
	s.KeyOnly, s.Gone = !bool(info.valid_data), info.instance_state != C.DDS_IST_ALIVE
	err = r.topic.decode(payload, serdata.kind == C.SDK_KEY, &s.Value)
	if err == nil && s.KeyOnly { // The payload may be the instance's first sample.
		s.Value, err = r.topic.keyOf(&s.Value)
	}
	return s, err
}
