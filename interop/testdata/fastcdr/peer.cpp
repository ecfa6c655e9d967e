// Answers one request a line with a payload in hex, or "refused". N picks a sample,
// and with it a type, from the table in samples.hpp, which the test writes.
//
//   write N ID   Fast-CDR's bytes for the sample: big-endian for ID 0, little for 1
//   read N HEX   reads HEX as the type, and writes what it read, little-endian
#include <cmath>
#include <cstdio>
#include <iostream>

#include <fastcdr/Cdr.h>
#include <fastcdr/exceptions/Exception.h>

using eprosima::fastcdr::Cdr;
using eprosima::fastcdr::FastBuffer;

// Fills a value, or reads it if there is input, and writes it.
template <class T, void (*fill)(T&)>
void pass(Cdr* in, Cdr& out) {
  T value{};
  if (in)
    *in >> value;
  else
    fill(value);
  out << value;
}

#include "samples.hpp"

static void answer(const std::string& verb, int n, const std::string& argument) {
  // Fast-CDR skips padding, so the buffer starts out as zeros.
  std::vector<char> input, output(1 << 16);
  for (size_t i = 0; i + 1 < argument.size(); i += 2) input.push_back(std::stoi(argument.substr(i, 2), nullptr, 16));
  FastBuffer from(input.data(), input.size()), to(output.data(), output.size());
  Cdr in(from, Cdr::DEFAULT_ENDIAN, Cdr::DDS_CDR);
  Cdr out(to, argument == "0" ? Cdr::BIG_ENDIANNESS : Cdr::LITTLE_ENDIANNESS, Cdr::DDS_CDR);
  bool reads = verb == "read";
  if (reads) in.read_encapsulation();
  out.serialize_encapsulation();
  samples[n](reads ? &in : nullptr, out);
  if (in.getSerializedDataLength() != input.size()) {
    std::puts("refused");
    return;
  }
  for (size_t i = 0; i < out.getSerializedDataLength(); i++) std::printf("%02x", static_cast<unsigned char>(output[i]));
  std::puts("");
}

int main() {
  std::string verb, argument;
  for (int n; std::cin >> verb >> n >> argument;) {
    try {
      answer(verb, n, argument);
    } catch (const eprosima::fastcdr::exception::Exception&) {
      std::puts("refused");
    }
  }
}
