// Drives Cyclone's stream serializer as its default serdata does, on XCDR2 in
// the host's byte order. No participant is made, so nothing touches the network.
#pragma once
#include <dds/dds.h>
#include <dds/ddsi/ddsi_cdrstream.h>
#include <stdexcept>

#include "serve.hpp"

template <class T, const dds_topic_descriptor_t &descriptor> struct CycloneCodec {
  static constexpr uint32_t xcdr2 = 2, header_size = 4;

  struct Value {
    T sample;
    ~Value() { dds_stream_free_sample(&sample, descriptor.m_ops); }
  };

  ddsi_sertype_default type{};
  dds_ostream_t out;
  Payload header;

  explicit CycloneCodec(const Payload &first) : header(first.begin(), first.begin() + header_size) {
    type.type.size = descriptor.m_size;
    type.type.align = descriptor.m_align;
    type.type.flagset = descriptor.m_flagset;
    type.type.ops.nops = dds_stream_countops(descriptor.m_ops, descriptor.m_nkeys, descriptor.m_keys);
    type.type.ops.ops = const_cast<uint32_t *>(descriptor.m_ops);
    type.opt_size_xcdr2 = dds_stream_check_optimize(&type.type, xcdr2);
    dds_ostream_init(&out, 0, xcdr2);
  }

  void encode(const Value &value) {
    out.m_index = 0;
    if (!dds_stream_write_sample(&out, &value.sample, &type)) throw std::runtime_error("cannot encode");
  }

  // Cyclone's reader trusts its input; normalize is the check that comes first.
  void decode(Payload &payload, Value &value) {
    char *body = payload.data() + header_size;
    uint32_t size;
    if (!dds_stream_normalize(body, payload.size() - header_size, false, xcdr2, &type, false, &size))
      throw std::runtime_error("invalid payload");
    dds_istream_t in;
    dds_istream_init(&in, size, body, xcdr2);
    dds_stream_read_sample(&in, &value.sample, &type);
  }

  Payload echo(const Value &value) {
    encode(value);
    Payload payload = header;
    payload.insert(payload.end(), out.m_buffer, out.m_buffer + out.m_index);
    return payload;
  }
};

template <class T, const dds_topic_descriptor_t &descriptor> int serve_cyclone() {
  auto payloads = read_payloads();
  CycloneCodec<T, descriptor> codec(payloads[0]);
  return serve(payloads, codec);
}
