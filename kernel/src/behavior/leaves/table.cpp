#include "behavior/leaf_access.hpp"

namespace throng {
namespace {

void stop(LeafCall& call) {
  for (std::size_t i = 0; i < call.size(); ++i) call.stop(i);
}

constexpr LeafDef kLeaves[] = {
    {.name = "Stop", .kind = LeafKind::instant_action, .tick = stop, .description = "Stops walking."},
};

}  // namespace

std::span<const LeafDef> game_leaves() { return kLeaves; }

}  // namespace throng
