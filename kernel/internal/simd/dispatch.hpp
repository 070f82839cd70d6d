// Calls a kernel that throng_add_simd_sources compiled once per instruction set.
//
//   header:  THRONG_DECLARE_KERNEL(void scale(std::span<float> values));
//   source:  namespace throng::THRONG_LANES { void scale(std::span<float> values) { ... } }
//   caller:  THRONG_KERNEL(isa, scale)(values);
#pragma once

#include <cstdint>

#include "throng/host.hpp"
#include "throng/portability.hpp"

namespace throng {

/// The widest lane count. Columns are padded to a multiple of it.
inline constexpr std::uint32_t kMaxLanes = 8;

constexpr std::uint32_t round_up(std::uint32_t count, std::uint32_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// The widest supported set for Isa::best; any other value as it is.
Isa resolve(Isa isa);

}  // namespace throng

// clang-format off
#if defined(THRONG_X86_64)
#define THRONG_DECLARE_KERNEL(...) \
  namespace scalar { __VA_ARGS__; } namespace sse2 { __VA_ARGS__; } namespace avx2 { __VA_ARGS__; } \
  static_assert(true)
#define THRONG_KERNEL(isa, name) \
  ((isa) == ::throng::Isa::avx2 ? ::throng::avx2::name : \
   (isa) == ::throng::Isa::sse2 ? ::throng::sse2::name : ::throng::scalar::name)
#else
#define THRONG_DECLARE_KERNEL(...) \
  namespace scalar { __VA_ARGS__; } namespace neon { __VA_ARGS__; } static_assert(true)
#define THRONG_KERNEL(isa, name) \
  ((isa) == ::throng::Isa::neon ? ::throng::neon::name : ::throng::scalar::name)
#endif
// clang-format on
