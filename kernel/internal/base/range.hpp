#pragma once

#include "throng/status.hpp"

namespace throng {

/// Refuses NaN too. `name` is what the message calls the value.
inline Status check_range(double value, double low, double high, const char* name) {
  if (value >= low && value <= high) return {};
  return Status::error(StatusCode::invalid_argument, "%s is %.7g, but must be from %.7g to %.7g", name, value,
                       low, high);
}

}  // namespace throng
