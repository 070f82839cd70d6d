// All that Throng needs beyond standard C++20, in the dialects of GCC and MSVC. It is not API.
// `./dev lint` compiles the MSVC branch with clang-cl, and fails on an extension in any other source.
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define THRONG_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define THRONG_AARCH64 1
#else
#error "Throng runs on x86-64 and AArch64"
#endif

#if defined(__SANITIZE_ADDRESS__)
#define THRONG_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define THRONG_ADDRESS_SANITIZER 1
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
#define THRONG_INLINE_LAMBDA __attribute__((always_inline))
#define THRONG_FLATTEN [[gnu::flatten]]
#else
#define THRONG_INLINE_LAMBDA [[msvc::forceinline]]
#define THRONG_FLATTEN [[msvc::flatten]]
#endif

// MinGW checks formats against a C runtime that has no %zu.
#if defined(__GNUC__) && !defined(__MINGW32__)
#define THRONG_PRINTF_FORMAT(text, arguments) [[gnu::format(printf, text, arguments)]]
#else
#define THRONG_PRINTF_FORMAT(text, arguments)
#endif

#if defined(_MSC_VER)

#include <intrin.h>

#define THRONG_ALWAYS_INLINE __forceinline
#define THRONG_NOINLINE __declspec(noinline)
#define THRONG_UNROLL(count)

namespace throng::cpu {

#if defined(THRONG_X86_64)

THRONG_ALWAYS_INLINE void prefetch(const void* address) {
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
}
inline unsigned long long float_mode() { return _mm_getcsr(); }
inline void set_float_mode(unsigned long long mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

/// The system must save the wide registers too (Intel's manual, volume 1, section 14.7.1).
inline bool has_avx2() {
  constexpr int kOsxsaveAndAvx = 3 << 27, kAvx2 = 1 << 5, kXmmAndYmm = 6;
  int highest[4], basic[4], extended[4];
  __cpuid(highest, 0);
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  return highest[0] >= 7 && (basic[2] & kOsxsaveAndAvx) == kOsxsaveAndAvx && (extended[1] & kAvx2) != 0 &&
         (_xgetbv(0) & kXmmAndYmm) == kXmmAndYmm;
}

/// Its parts F, DQ, BW, VL and VBMI2. Processors from before the last slow their clocks for wide lanes.
inline bool has_avx512() {
  constexpr unsigned kFDqBwAndVl = 3U << 16 | 3U << 30, kVbmi2 = 1 << 6, kMasksAndZmm = 0xE0;
  int extended[4];
  __cpuidex(extended, 7, 0);
  return has_avx2() && (static_cast<unsigned>(extended[1]) & kFDqBwAndVl) == kFDqBwAndVl &&
         (static_cast<unsigned>(extended[2]) & kVbmi2) != 0 && (_xgetbv(0) & kMasksAndZmm) == kMasksAndZmm;
}

#else

inline constexpr int kFpcr = 0x5A20;  // ARM64_FPCR, which only <windows.h> names.

THRONG_ALWAYS_INLINE void prefetch(const void* address) {
#if defined(__clang__)
  __builtin_prefetch(address);
#else
  __prefetch(address);
#endif
}
inline unsigned long long float_mode() { return _ReadStatusReg(kFpcr); }
inline void set_float_mode(unsigned long long mode) { _WriteStatusReg(kFpcr, static_cast<long long>(mode)); }

#endif

}  // namespace throng::cpu

#else

#define THRONG_ALWAYS_INLINE [[gnu::always_inline]] inline
#define THRONG_NOINLINE [[gnu::noinline]]
#define THRONG_PRAGMA(text) _Pragma(#text)
#define THRONG_UNROLL(count) THRONG_PRAGMA(GCC unroll count)

namespace throng::cpu {

/// GCC takes a function that only prefetches for one without effect, and drops its calls. The empty
/// statement keeps them.
THRONG_ALWAYS_INLINE void prefetch(const void* address) {
  __builtin_prefetch(address);
  __asm__ volatile("");
}

#if defined(THRONG_X86_64)

inline unsigned long long float_mode() { return __builtin_ia32_stmxcsr(); }
inline void set_float_mode(unsigned long long mode) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode)); }
inline bool has_avx2() { return __builtin_cpu_supports("avx2") != 0; }
inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512vbmi2");
}

#else

inline unsigned long long float_mode() {
  unsigned long long mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline void set_float_mode(unsigned long long mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }

#endif

}  // namespace throng::cpu

#endif
