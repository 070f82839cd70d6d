#include "simd/dispatch.hpp"

#include <initializer_list>

namespace throng {

// xsimd 8 misreads the CPU's features, so the compiler's own check is used.
bool is_supported(Isa isa) {
#if defined(__x86_64__)
  if (isa == Isa::sse2) return true;
  if (isa == Isa::avx2) return __builtin_cpu_supports("avx2") != 0;
#elif defined(__aarch64__)
  if (isa == Isa::neon) return true;
#endif
  return isa == Isa::best || isa == Isa::scalar;
}

Isa resolve(Isa isa) {
  if (isa != Isa::best) return isa;
  for (const Isa wide : {Isa::avx2, Isa::neon, Isa::sse2}) {
    if (is_supported(wide)) return wide;
  }
  return Isa::scalar;
}

}  // namespace throng
