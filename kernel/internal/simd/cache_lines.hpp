// Writes a whole cache line for each lane, from four quads. line_of(lane) points to where it goes.
#pragma once

#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {

template <typename Locate>
THRONG_ALWAYS_INLINE void store_lines(const Locate& line_of, const Quad (&quads)[4]) {
#if defined(THRONG_LANES_AVX512)
  for_each_line(quads,
                [&](std::uint32_t lane, Floats line) THRONG_INLINE_LAMBDA { store(line_of(lane), line); });
#else
  float* to[kLanes];
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) to[lane] = line_of(lane);
  THRONG_UNROLL(4)
  for (std::size_t quad = 0; quad < 4; ++quad)
    store_quads([&](std::uint32_t lane) { return to[lane] + 4 * quad; }, quads[quad]);
#endif
}

/// The same past the cache, which saves reading the lines first. Only x86 has a way.
template <typename Locate>
THRONG_ALWAYS_INLINE void stream_lines(const Locate& line_of, const Quad (&quads)[4]) {
#if defined(THRONG_LANES_AVX512)
  for_each_line(quads, [&](std::uint32_t lane, Floats line)
                           THRONG_INLINE_LAMBDA { _mm512_stream_ps(line_of(lane), line.raw); });
#elif defined(THRONG_LANES_SSE2) || defined(THRONG_LANES_AVX2)
  alignas(64) float staged[kLanes][16];
  store_lines([&](std::uint32_t lane) { return staged[lane]; }, quads);
  for (std::uint32_t lane = 0; lane < kLanes; ++lane) {
    float* to = line_of(lane);
    for (int first = 0; first < 16; first += 4) _mm_stream_ps(to + first, _mm_load_ps(staged[lane] + first));
  }
#else
  store_lines(line_of, quads);
#endif
}

/// Other threads may miss streamed lines until this is called.
inline void end_streaming() {
#if defined(THRONG_X86_64) && !defined(THRONG_LANES_SCALAR)
  _mm_sfence();
#endif
}

}  // namespace throng::THRONG_LANES
