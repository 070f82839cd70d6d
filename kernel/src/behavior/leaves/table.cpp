#include "behavior/leaves/leaves.hpp"
#include "bytecode/program.hpp"

namespace throng {

std::span<const LeafDef> game_leaves() {
  using namespace leaves;
  static const LeafDef kLeaves[] = {kSees,   kHears,        kFeels,     kRemembers, kMoveTo,
                                    kPatrol, kWander,       kChase,     kFlee,      kFace,
                                    kStop,   kEmitStimulus, kSuspects,  kLocate,    kTell,
                                    kForget, kFindPosition, kTakeCover, kFlank,     kSearch};
  return kLeaves;
}

}  // namespace throng
