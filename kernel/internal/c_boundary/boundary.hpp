// What every function of the C API does at the boundary: check pointers, stop exceptions, report errors.
#pragma once

#include <bit>
#include <cstddef>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "throng/c/base.h"
#include "throng/handle.hpp"
#include "throng/status.hpp"
#include "throng/vec3.hpp"

/// The arguments of the calling function that must not be null; for `guarded`.
#define THRONG_NEEDS(...) ::throng::c::check_pointers(__func__, #__VA_ARGS__, {__VA_ARGS__})

namespace throng::c {

/// `names` lists the pointers, with commas between them.
Status check_pointers(const char* function, const char* names, std::initializer_list<const void*> pointers);
/// An array may be null only if it is empty.
Status check_array(const char* name, const void* data, std::size_t count);
Status check_choice(const char* name, unsigned value, unsigned last);

ThrongStatus report(const Status& status, ThrongError* error);
#ifdef __cpp_exceptions
/// Reports the exception that is being handled.
ThrongStatus report_exception(ThrongError* error);
#endif

/// Runs `body`, which returns a Status. Neither a failure of the heap nor what the host's own
/// callbacks throw may unwind through C.
template <typename Body>
ThrongStatus guarded(ThrongError* error, const Status& arguments, Body body) noexcept {
  if (!arguments.ok()) return report(arguments, error);
#ifdef __cpp_exceptions
  try {
    return report(body(), error);
  } catch (...) {
    return report_exception(error);
  }
#else
  return report(body(), error);
#endif
}

inline Vec3 from_c(ThrongVec3 vector) { return std::bit_cast<Vec3>(vector); }
inline AgentId from_c(ThrongAgent agent) { return std::bit_cast<AgentId>(agent); }
inline ThrongVec3 to_c(Vec3 vector) { return std::bit_cast<ThrongVec3>(vector); }
inline ThrongAgent to_c(AgentId agent) { return std::bit_cast<ThrongAgent>(agent); }

/// Arrays of points cross the boundary without a copy.
inline std::span<const Vec3> from_c(const ThrongVec3* points, std::size_t count) {
  return {reinterpret_cast<const Vec3*>(points), count};
}
inline std::span<Vec3> from_c(ThrongVec3* points, std::size_t count) {
  return {reinterpret_cast<Vec3*>(points), count};
}
inline const ThrongVec3* to_c(std::span<const Vec3> points) {
  return reinterpret_cast<const ThrongVec3*>(points.data());
}
inline std::span<const std::byte> bytes_at(const void* data, std::size_t size) {
  return {static_cast<const std::byte*>(data), size};
}

/// Gives the caller a value whose C type has the same bits.
template <typename T, typename C>
Status give(const Result<T>& result, C* out) {
  if (result.ok() && out != nullptr) *out = std::bit_cast<C>(*result);
  return result.status();
}

/// Gives the caller an object to own, inside the opaque struct `Box`.
template <typename T, typename Box>
Status give_boxed(Result<T> result, Box** out) {
  THRONG_TRY(result.status());
  *out = new Box{*std::move(result)};
  return {};
}

/// Whether the C constants have the values of the C++ enumerators, which are given in order from zero.
template <typename Enum>
constexpr bool same_values(std::initializer_list<Enum> enumerators, int last_constant) {
  int expected = 0;
  for (const Enum enumerator : enumerators) {
    if (static_cast<int>(enumerator) != expected++) return false;
  }
  return expected == last_constant + 1;
}

}  // namespace throng::c
