#include "bench/budget/critical_path.hpp"

#include <vector>

#include "tests/support/checks.hpp"

namespace throng::bench {
namespace {

TEST(CriticalPath, ALoopLastsAsLongAsItsBusiestWorker) {
  EXPECT_DOUBLE_EQ(loop_ms(std::vector(40, 1.0), 4), 10 + kBarrierMs);
  EXPECT_DOUBLE_EQ(loop_ms(std::vector(40, 1.0), 16), 3 + kBarrierMs);
  EXPECT_DOUBLE_EQ(loop_ms(std::vector{9.0, 1.0, 1.0}, 16), 9 + kBarrierMs);
  EXPECT_DOUBLE_EQ(loop_ms(std::vector{1.0, 1.0, 9.0}, 2), 10 + kBarrierMs);
}

TEST(CriticalPath, OneTaskNeedsNoBarrier) { EXPECT_DOUBLE_EQ(loop_ms(std::vector{2.0}, 16), 2); }

}  // namespace
}  // namespace throng::bench
