// What agents do once they have come to rest at their goals: close gaps, and go back when pushed away.
#pragma once

#include "core/core.hpp"

namespace throng {

class Crowd;

/// For an agent that has no order. It is called once in each CongestionMap::kPeriod.
void review_settled(const Crowd& crowd, const Core& core, MoveView& writes, Slot slot);

}  // namespace throng
