#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace throng {

/// While it lives: round to nearest, no traps, and denormals flushed to zero (decaying velocities
/// would otherwise reach them, and they are slow). Engines and drivers change these modes, and results
/// must not depend on that, so every task and every call that computes state holds one.
class FloatMode {
 public:
  FloatMode() : saved_(read()) {
    if ((saved_ & kControlBits) != kWanted) write(kWanted);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode() {
    if ((saved_ & kControlBits) != kWanted) write(saved_);
  }

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t kControlBits = 0xFFC0;
  static constexpr std::uint64_t kWanted = 0x9FC0;  // MXCSR: denormals are zero, no traps, round to nearest.
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) {
    __asm__ volatile("" ::: "memory");
    _mm_setcsr(static_cast<unsigned>(mode));
    __asm__ volatile("" ::: "memory");
  }
#elif defined(__aarch64__)
  static constexpr std::uint64_t kControlBits = ~std::uint64_t{0};
  static constexpr std::uint64_t kWanted = 1U << 24;  // FPCR: the same.
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
#error "Throng runs on x86-64 and AArch64"
#endif

  std::uint64_t saved_;
};

}  // namespace throng
