#pragma once

#include "throng/status.hpp"

namespace throng::samples {

inline Status outcome_of(const Status& status) { return status; }
template <typename T>
Status outcome_of(const Result<T>& result) {
  return result.status();
}

}  // namespace throng::samples

/// Returns the failure from the calling function if a Status or a Result holds one.
#define RETURN_IF_FAILED(expression)                                                                      \
  do {                                                                                                    \
    if (const auto& outcome = (expression); !outcome.ok()) return ::throng::samples::outcome_of(outcome); \
  } while (false)
