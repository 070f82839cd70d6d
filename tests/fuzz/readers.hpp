// Every reader of outside bytes, as a fuzzer sees it.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/stream.hpp"
#include "tests/hard_use/depot.hpp"
#include "throng/file.hpp"

namespace throng::test {

using Bytes = std::vector<std::byte>;

struct FuzzedReader {
  std::string_view name;
  /// Reads the bytes, and uses what they gave. Stops the program if that is not sound.
  Status (*read)(std::span<const std::byte> bytes);
  /// Inputs that it accepts.
  std::vector<Bytes> (*seeds)();
  /// Of a text format: those that the seeds may lack, with anything between them.
  std::string words;
};

std::vector<FuzzedReader> library_readers();
std::vector<FuzzedReader> samples_readers();

/// With the container's checksum put right, or no change would get past it.
inline Bytes resealed(std::span<const std::byte> input) {
  Bytes bytes(input.begin(), input.end());
  if (bytes.size() < sizeof(std::uint64_t)) return bytes;
  const std::size_t body = bytes.size() - sizeof(std::uint64_t);
  const std::uint64_t checksum = hash_bytes(input.first(body));
  std::memcpy(bytes.data() + body, &checksum, sizeof checksum);
  return bytes;
}

inline Bytes source_file(const std::string& relative) {
  return insist(read_file((THRONG_SOURCE_DIR "/" + relative).c_str()));
}

}  // namespace throng::test
