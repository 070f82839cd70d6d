#pragma once

#include <atomic>
#include <cstdint>

#include "throng/portability.hpp"

namespace throng {

/// While it lives: round to nearest, no traps, and denormals flushed to zero (decaying velocities
/// would otherwise reach them, and they are slow). Engines and drivers change these modes, and results
/// must not depend on that, so every task and every call that computes state holds one.
class FloatMode {
 public:
  FloatMode() : saved_(cpu::float_mode()) {
    if ((saved_ & kControlBits) != kWanted) write(kWanted);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  ~FloatMode() {
    if ((saved_ & kControlBits) != kWanted) write(saved_);
  }

 private:
#if defined(THRONG_X86_64)
  static constexpr std::uint64_t kControlBits = 0xFFC0;
  static constexpr std::uint64_t kWanted = 0x9FC0;  // MXCSR: denormals are zero, no traps, round to nearest.
#else
  static constexpr std::uint64_t kControlBits = ~std::uint64_t{0};
  static constexpr std::uint64_t kWanted = 1U << 24;  // FPCR: the same.
#endif

  /// The fences keep the compiler from moving loads and stores across the change.
  static void write(std::uint64_t mode) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    cpu::set_float_mode(mode);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  std::uint64_t saved_;
};

}  // namespace throng
