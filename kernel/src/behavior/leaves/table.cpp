#include "behavior/leaves/leaves.hpp"

namespace throng {

std::span<const LeafDef> game_leaves() {
  using namespace leaves;
  static const LeafDef kLeaves[] = {kSees,   kHears, kFeels, kRemembers, kMoveTo, kPatrol,
                                    kWander, kChase, kFlee,  kFace,      kStop,   kEmitStimulus};
  return kLeaves;
}

}  // namespace throng
