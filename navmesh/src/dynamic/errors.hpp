// The failures that the tables of filters, links and obstacles have in common.
#pragma once

#include "throng/status.hpp"

namespace throng {

inline Status stale(const char* what, std::uint32_t index) {
  return Status::error(StatusCode::stale_handle, "the handle of %s %u is null or stale", what, index);
}

inline Status full(const char* what, std::size_t count) {
  return Status::error(StatusCode::capacity, "the world has room for %zu %s: raise NavigationDef::max_%s",
                       count, what, what);
}

inline Status needs_more(const char* what, std::uint32_t needed) {
  return Status::error(StatusCode::capacity, "the save file has %u %s: raise NavigationDef::max_%s", needed,
                       what, what);
}

}  // namespace throng
