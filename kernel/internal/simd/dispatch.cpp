#include "simd/dispatch.hpp"

#include <initializer_list>

namespace throng {

// xsimd 8 misreads the CPU's features, so it is not asked.
bool is_supported(Isa isa) {
#if defined(THRONG_X86_64)
  if (isa == Isa::sse2) return true;
  if (isa == Isa::avx2) return cpu::has_avx2();
  if (isa == Isa::avx512) return cpu::has_avx512();
#elif defined(THRONG_AARCH64)
  if (isa == Isa::neon) return true;
#endif
  return isa == Isa::best || isa == Isa::scalar;
}

Isa resolve(Isa isa) {
  if (isa != Isa::best) return isa;
  for (const Isa wide : {Isa::avx512, Isa::avx2, Isa::neon, Isa::sse2}) {
    if (is_supported(wide)) return wide;
  }
  return Isa::scalar;
}

}  // namespace throng
