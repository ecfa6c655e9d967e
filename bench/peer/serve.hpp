// The peer's side of the protocol that process.go describes.
#pragma once
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

using Payload = std::vector<char>;

// Stops the optimiser from dropping work whose result nobody reads.
inline void keep(const void *p) { asm volatile("" : : "r"(p) : "memory"); }

inline std::vector<Payload> read_payloads() {
  size_t count;
  std::cin >> count;
  std::vector<Payload> payloads(count);
  for (auto &payload : payloads) {
    std::string hex;
    std::cin >> hex;
    auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
    payload.resize(hex.size() / 2);
    for (size_t i = 0; i < payload.size(); i++)
      payload[i] = char(digit(hex[2 * i]) << 4 | digit(hex[2 * i + 1]));
  }
  return payloads;
}

inline void print_hex(const Payload &payload) {
  std::string hex;
  for (unsigned char byte : payload) {
    hex += "0123456789abcdef"[byte >> 4];
    hex += "0123456789abcdef"[byte & 15];
  }
  std::cout << hex << std::endl;
}

template <class Op> void time_rotation(size_t n, size_t count, Op op) {
  auto start = std::chrono::steady_clock::now();
  for (size_t i = 0; n > 0; n--) {
    op(i);
    if (++i == count) i = 0;
  }
  std::chrono::nanoseconds took = std::chrono::steady_clock::now() - start;
  std::cout << took.count() << std::endl;
}

// Codec has a Value that starts empty and frees itself, decode(payload, value),
// encode(value) into its own buffer, and echo(value), which returns the payload.
template <class Codec> int serve(std::vector<Payload> &payloads, Codec &codec) {
  using Value = typename Codec::Value;
  size_t count = payloads.size();
  std::vector<Value> values(count);
  Value reused{};
  for (size_t i = 0; i < count; i++) {
    codec.decode(payloads[i], values[i]);
    print_hex(codec.echo(values[i]));
  }
  std::string job;
  for (size_t n; std::cin >> job >> n;) {
    if (job == "encode") {
      time_rotation(n, count, [&](size_t i) { codec.encode(values[i]); });
    } else if (job == "decode") {
      time_rotation(n, count, [&](size_t i) {
        codec.decode(payloads[i], reused);
        keep(&reused);
      });
    } else if (job == "fresh") {
      time_rotation(n, count, [&](size_t i) {
        Value value{};
        codec.decode(payloads[i], value);
        keep(&value);
      });
    } else {
      std::cerr << "unknown job " << job << std::endl;
      return 1;
    }
  }
  return 0;
}
