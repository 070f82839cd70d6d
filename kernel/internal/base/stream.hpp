// The container of every stored file: magic, version, tagged sections, checksum. All little-endian.
//
//   magic[8]  version:u32  { tag[4] size:u32 bytes[size] }*  checksum:u64
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "throng/handle.hpp"
#include "throng/name.hpp"
#include "throng/status.hpp"
#include "throng/vec3.hpp"

namespace throng {

static_assert(std::endian::native == std::endian::little);

/// Types with no padding and one layout on every platform. Other structs go field by field.
template <typename T>
concept Storable = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T> ||
                   std::is_same_v<T, Vec3> || std::is_same_v<T, Name> || std::is_same_v<T, AgentId>;

template <typename T>
concept Writable = Storable<T> || std::is_same_v<T, bool>;

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// Writes values to a file image, or only hashes them, which allocates nothing.
/// Only the constructor and finish() raise a failure of the heap, so code without exceptions can write.
class Writer {
 public:
  /// Only hashes.
  Writer() = default;
  /// `magic` has eight letters.
  Writer(std::string_view magic, std::uint32_t version);

  /// Starts a section, which runs until the next one. `tag` has four letters.
  void section(std::string_view tag);

  /// A bool takes one byte, which Reader::get_flag() reads.
  template <Writable... T>
  void put(T... values) {
    (put_bytes(std::as_bytes(std::span(&values, 1))), ...);
  }
  /// The values alone: the reader must know how many.
  template <typename T>
  requires Storable<std::remove_const_t<T>>
  void put_all(std::span<T> values) { put_bytes(std::as_bytes(values)); }
  void put_text(std::string_view text);
  void put_bytes(std::span<const std::byte> bytes);

  /// Of a hashing writer.
  std::uint64_t hash() const { return hash_; }
  /// Of a file writer: the image with its checksum.
  std::vector<std::byte> finish();

 private:
  void close_section();

  std::vector<std::byte> bytes_;
  std::size_t section_start_ = 0;
  std::uint64_t hash_ = 0;
  bool out_of_memory_ = false;
};

/// Reads untrusted bytes. After the first fault every read gives zeros and status() keeps that
/// fault, so a loader can read on and check once before it uses what it read as an index or a size.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <Storable T>
  T get() {
    T value{};
    get_each(value);
    return value;
  }
  template <Storable... T>
  void get_each(T&... values) {
    (get_bytes(std::as_writable_bytes(std::span(&values, 1))), ...);
  }
  bool get_flag() { return get<std::uint8_t>() != 0; }
  template <Storable T>
  void get_all(std::span<T> values) {
    get_bytes(std::as_writable_bytes(values));
  }
  /// A u32 count of items that follow, refused if the bytes left cannot hold that many.
  std::uint32_t get_count(std::size_t least_bytes_each);
  /// Points into the bytes being read.
  std::string_view get_text();
  void get_bytes(std::span<std::byte> out);

  /// Records the fault `what` unless `holds`. Returns whether all is well so far.
  bool require(bool holds, const char* what);
  bool ok() const { return fault_ == nullptr; }
  bool at_end() const { return rest_.empty(); }
  Status status() const;

 private:
  std::span<const std::byte> rest_;
  const char* fault_ = nullptr;
};

/// A file image whose frame has been checked. Sections that a reader does not ask for are ignored.
class Container {
 public:
  /// `kind` names the format in errors, such as "navmesh".
  static Result<Container> open(std::span<const std::byte> bytes, std::string_view magic,
                                std::uint32_t newest_version, const char* kind);

  std::uint32_t version() const { return version_; }
  bool has(std::string_view tag) const { return section(tag).ok(); }
  /// A missing section gives a reader that has already failed.
  Reader section(std::string_view tag) const;

 private:
  std::span<const std::byte> sections_;
  std::uint32_t version_ = 0;
};

}  // namespace throng
