// Whole cache lines written past the cache, which saves reading them first. Only x86 has a way.
#pragma once

#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

#if defined(THRONG_LANES_SSE2) || defined(THRONG_LANES_AVX2) || defined(THRONG_LANES_AVX512)

template <typename Line>
inline void stream_line(Line* to, const Line& from) {
  static_assert(sizeof(Line) == 64);
  static_assert(alignof(Line) == 64);
  for (int first = 0; first < 16; first += 4)
    _mm_stream_ps(reinterpret_cast<float*>(to) + first,
                  _mm_load_ps(reinterpret_cast<const float*>(&from) + first));
}

/// Other threads may miss streamed lines until this is called.
inline void end_streaming() { _mm_sfence(); }

#else

template <typename Line>
inline void stream_line(Line* to, const Line& from) {
  *to = from;
}

inline void end_streaming() {}

#endif

}  // namespace throng::THRONG_LANES
