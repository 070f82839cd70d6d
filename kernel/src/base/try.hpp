#pragma once

#include "throng/status.hpp"

/// Returns the Status from the calling function if it is a failure.
#define THRONG_TRY(expression)                                                                        \
  do {                                                                                                \
    /* NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may be part of a temporary. */ \
    if (const ::throng::Status tried = (expression); !tried.ok()) return tried;                       \
  } while (false)
