// Uses all of throng/portability.hpp and no other header, so that .ci/dialect can compile it with clang-cl.
#include "throng/portability.hpp"

THRONG_PRINTF_FORMAT(1, 2) void report(const char* format, ...);

THRONG_ALWAYS_INLINE int twice(int value) { return 2 * value; }

THRONG_NOINLINE bool swap_float_mode(unsigned long long mode) {
  const bool differs = throng::cpu::float_mode() != mode;
  throng::cpu::set_float_mode(mode);
  return differs;
}

THRONG_FLATTEN int sum_of_eight(const int* values) {
  int sum = 0;
  const auto add = [&](int value) THRONG_INLINE_LAMBDA { sum += twice(value); };
  throng::cpu::prefetch(values);
  THRONG_UNROLL(8)
  for (int index = 0; index < 8; ++index) add(values[index]);
#if defined(THRONG_X86_64)
  if (throng::cpu::has_avx2() || throng::cpu::has_avx512()) report("%d", sum);
#endif
  return sum;
}
