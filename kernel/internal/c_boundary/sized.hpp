// Structs of the C API that start with their size, and so can grow.
//
// For each, a function pair_fields(Copier&, CStruct&, Native&) lists the fields once, and serves both
// directions. The defaults therefore come from the C++ type. Add a field only at the end, and beyond the
// old sizeof: one in the old tail padding would be read from callers who never set it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "c_boundary/boundary.hpp"
#include "c_boundary/fields.hpp"

namespace throng::c {

class Copier {
 public:
  enum class Direction : std::uint8_t { to_c, from_c };
  explicit Copier(Direction direction) : direction_(direction) {}

  template <typename C, typename Native>
  void operator()(C& field, Native& native) const {
    static_assert(sizeof(C) == sizeof(Native) && std::is_trivially_copyable_v<Native>);
    static_assert(std::is_floating_point_v<C> == std::is_floating_point_v<Native>);
    if (direction_ == Direction::to_c) {
      std::memcpy(&field, &native, sizeof field);
    } else {
      std::memcpy(static_cast<void*>(&native), &field, sizeof field);
    }
  }

  /// An enumeration, which C cannot keep within its range.
  template <typename Enum>
  void choice(const char* name, std::uint8_t& field, Enum& native, Enum last) {
    if (status_.ok()) status_ = check_choice(name, field, static_cast<unsigned>(last));
    (*this)(field, native);
  }

  const Status& status() const { return status_; }

 private:
  Direction direction_;
  Status status_;
};

Status check_size(const char* name, std::uint32_t size, std::size_t known_size, bool splits_a_field);

template <typename C>
Status check_size(const char* name, std::uint32_t size) {
  return check_size(name, size, sizeof(C), ends_inside_a_field<C>(size));
}

/// For a struct with no C++ twin, whose defaults are all zero.
struct Zeros {};
template <typename C>
void pair_fields(Copier& /*copy*/, C& /*fields*/, Zeros& /*native*/) {}

template <typename C, typename Native>
C as_c_struct(Native native) {
  C whole;
  std::memset(&whole, 0, sizeof whole);
  Copier copy(Copier::Direction::to_c);
  pair_fields(copy, whole, native);
  return whole;
}

/// Does the work of an _init function.
template <typename Native, typename C>
void init_sized(C* out, std::size_t size) {
  if (out == nullptr || size < sizeof out->size) return;
  C whole = as_c_struct<C>(Native{});
  whole.size = static_cast<std::uint32_t>(size);
  std::memcpy(out, &whole, std::min(size, sizeof whole));
}

/// Reads the caller's struct, or the defaults if it is null. `whole` gets all of today's C fields, for
/// those that pair_fields leaves out.
template <typename C, typename Native>
Status read_sized(const char* name, const C* given, Native& native, C& whole) {
  whole = as_c_struct<C>(native);
  if (given == nullptr) return {};
  THRONG_TRY(check_size<C>(name, given->size));
  std::memcpy(&whole, given, given->size);
  Copier copy(Copier::Direction::from_c);
  pair_fields(copy, whole, native);
  return copy.status().at(name);
}

template <typename C, typename Native>
Status read_sized(const char* name, const C* given, Native& native) {
  C whole;
  return read_sized(name, given, native, whole);
}

/// Reads one of an array, whose structs must all be as long as the first one says.
template <typename C, typename Native>
Status read_element(const char* name, const C* array, std::size_t index, Native& native, C& whole) {
  THRONG_TRY(check_size<C>(name, array->size));
  C given;
  std::memcpy(&given, reinterpret_cast<const std::byte*>(array) + index * array->size, array->size);
  if (given.size != array->size) {
    return Status::error(StatusCode::invalid_argument, "%s %zu has size %u, but the first has %u", name,
                         index, given.size, array->size);
  }
  return read_sized(name, &given, native, whole);
}

/// Fills as much of the caller's struct as its `size` says it has.
template <typename C>
Status write_sized(const char* name, C whole, C* out) {
  THRONG_TRY(check_size<C>(name, out->size));
  whole.size = out->size;
  std::memcpy(out, &whole, whole.size);
  return {};
}

}  // namespace throng::c
