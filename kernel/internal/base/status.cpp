#include "throng/status.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace throng {

Status& Status::operator=(const Status& other) {
  if (this == &other) return *this;
  code_ = other.code_;
  std::memcpy(message_, other.message_, std::strlen(other.message_) + 1);
  return *this;
}

Status Status::error(StatusCode code, const char* format, ...) {
  Status status;
  status.code_ = code;
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(status.message_, kMessageSize, format, arguments);
  va_end(arguments);
  return status;
}

Status Status::at(const char* place) const { return ok() ? *this : error(code_, "%s: %s", place, message_); }

}  // namespace throng
