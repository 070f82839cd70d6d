// Calls a kernel that throng_add_simd_sources compiled once per instruction set.
//
//   header:  THRONG_DECLARE_KERNEL(void scale(std::span<float> values));
//   source:  namespace throng::THRONG_LANES { void scale(std::span<float> values) { ... } }
//   caller:  THRONG_KERNEL(isa, scale)(values);
//
// Only some kernels gain by 16 lanes. They are declared with THRONG_DECLARE_AVX512_KERNEL, and their sources
// follow the word AVX512 in throng_add_simd_sources. In place of the others, Isa::avx512 runs those of AVX2.
#pragma once

#include <cstdint>

#include "throng/host.hpp"
#include "throng/portability.hpp"

namespace throng {

/// Kernels visit slots in groups of this many, and columns are padded to a multiple of it.
inline constexpr std::uint32_t kSlotsPerGroup = 8;
/// AVX-512 takes two groups at once. No other set has more lanes than a group.
inline constexpr std::uint32_t kMaxLanes = 2 * kSlotsPerGroup;

constexpr std::uint32_t round_up(std::uint32_t count, std::uint32_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// The widest supported set for Isa::best; any other value as it is.
Isa resolve(Isa isa);

}  // namespace throng

// clang-format off
#if defined(THRONG_X86_64)
namespace throng { namespace avx2 {} namespace avx512 { using namespace avx2; } }
#define THRONG_DECLARE_AVX512_KERNEL(...) namespace avx512 { __VA_ARGS__; } THRONG_DECLARE_KERNEL(__VA_ARGS__)
#define THRONG_DECLARE_KERNEL(...) \
  namespace scalar { __VA_ARGS__; } namespace sse2 { __VA_ARGS__; } namespace avx2 { __VA_ARGS__; } \
  static_assert(true)
#define THRONG_KERNEL(isa, name) \
  ((isa) == ::throng::Isa::avx512 ? ::throng::avx512::name : \
   (isa) == ::throng::Isa::avx2 ? ::throng::avx2::name : \
   (isa) == ::throng::Isa::sse2 ? ::throng::sse2::name : ::throng::scalar::name)
#else
#define THRONG_DECLARE_AVX512_KERNEL THRONG_DECLARE_KERNEL
#define THRONG_DECLARE_KERNEL(...) \
  namespace scalar { __VA_ARGS__; } namespace neon { __VA_ARGS__; } static_assert(true)
#define THRONG_KERNEL(isa, name) \
  ((isa) == ::throng::Isa::neon ? ::throng::neon::name : ::throng::scalar::name)
#endif
// clang-format on
