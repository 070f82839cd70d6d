#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "throng/version.h"

#include "throng/portability.hpp"

namespace throng {

enum class StatusCode : std::uint8_t {
  ok,
  invalid_argument,  ///< A value is out of range, not finite, or makes no sense here.
  stale_handle,      ///< The handle is null, or what it named has been removed.
  capacity,          ///< A capacity or limit was hit; the message names it.
  out_of_memory,     ///< The host's allocator or the C++ heap had no memory.
  io,                ///< A file could not be read or written.
  bad_data,          ///< A file's content is malformed.
  unsupported,       ///< Well formed, but not something that this build or machine can do.
  off_ground,        ///< No walkable ground lies near the position.
  mismatch,          ///< The data belongs to another mesh, behavior or world.
};

/// Success, or a code and a sentence that names the cause. Never allocates.
/// A call that fails leaves its object as it was, except a World::step that lacks memory.
class [[nodiscard]] Status {
 public:
  Status() { message_[0] = '\0'; }
  Status(const Status& other) { *this = other; }
  Status& operator=(const Status& other);
  ~Status() = default;

  /// A failure with a printf-style message.
  THRONG_PRINTF_FORMAT(2, 3) static Status error(StatusCode code, const char* format, ...);

  bool ok() const { return code_ == StatusCode::ok; }
  explicit operator bool() const { return ok(); }
  StatusCode code() const { return code_; }
  const char* message() const { return message_; }

  /// The same failure with "place: " before its message; a success stays as it is.
  Status at(const char* place) const;

 private:
  static constexpr std::size_t kMessageSize = 767;
  StatusCode code_ = StatusCode::ok;
  char message_[kMessageSize];
};

/// A value, or the Status that says why there is none. Test it before you take the value.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  /// It must be a failure.
  Result(const Status& failure) : status_(failure) {}

  bool ok() const { return value_.has_value(); }
  /// A Result<bool> has none, since `if (result)` would read as a test of its value.
  explicit operator bool() const requires(!std::is_same_v<T, bool>) { return ok(); }
  const Status& status() const { return status_; }
  explicit operator Status() const { return status_; }

  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T operator*() && { return std::move(*value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Status status_;
};

}  // namespace throng

/// Returns the Status from the calling function if `expression`, a Status or a Result, is a failure.
#define THRONG_TRY(expression)                                                                   \
  do {                                                                                           \
    if (const auto tried = static_cast<::throng::Status>(expression); !tried.ok()) return tried; \
  } while (false)
