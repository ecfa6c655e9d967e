// Drives Fast-CDR 1 as rmw_fastrtps does: a FastBuffer and a Cdr for each
// message. fastcdr.go writes the types and their serialize and deserialize.
#pragma once
#include <algorithm>
#include <array>
#include <fastcdr/Cdr.h>
#include <stdexcept>

#include "serve.hpp"

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;

template <class T> struct FastCodec {
  using Value = T;
  Payload out;
  Cdr::Endianness order;

  size_t encode(const T &value) {
    FastBuffer buffer(out.data(), out.size());
    Cdr cdr(buffer, order, Cdr::DDS_CDR);
    cdr.serialize_encapsulation();
    serialize(value, cdr);
    keep(out.data());
    return cdr.getSerializedDataLength();
  }

  void decode(Payload &payload, T &value) {
    FastBuffer buffer(payload.data(), payload.size());
    Cdr cdr(buffer, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
    cdr.read_encapsulation();
    deserialize(cdr, value);
  }

  Payload echo(const T &value) {
    std::fill(out.begin(), out.end(), 0); // Fast-CDR skips padding without writing it
    return Payload(out.begin(), out.begin() + encode(value));
  }
};

template <class T> int serve_fastcdr() {
  auto payloads = read_payloads();
  size_t longest = 0;
  for (auto &payload : payloads) longest = std::max(longest, payload.size());
  FastCodec<T> codec{Payload(longest + 8), Cdr::Endianness(payloads[0][1] & 1)};
  return serve(payloads, codec);
}
