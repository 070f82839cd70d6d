// Occlusion rays in a wide bounding volume hierarchy (Wald et al. 2008), with the watertight test of
// triangles of Woop et al. 2013.
//
// Which child a ray enters is too hard to predict for a branch. So each ray has a stack of its own, and the
// rays take turns, a node or a leaf at a time, from two lists. That also lets their cache misses overlap.
#include "sight/ray_kernels.hpp"

#include <utility>

#include "base/bits.hpp"
#include "sight/sight_obstacles.hpp"
#include "simd/lanes.hpp"

namespace throng::THRONG_LANES {
namespace {

/// For each set of branches, their places and how many they are.
struct BranchLists {
  constexpr BranchLists() {
    for (std::uint32_t set = 0; set < 1U << kBranches; ++set) {
      for (std::uint8_t branch = 0; branch < kBranches; ++branch) {
        if ((set >> branch & 1) != 0) places[set][counts[set]++] = branch;
      }
    }
  }
  std::uint8_t places[1U << kBranches][kBranches]{};
  std::uint8_t counts[1U << kBranches]{};
};
constexpr BranchLists kBranchLists;

Ints signed_lanes(std::uint32_t value) { return static_cast<std::int32_t>(value); }

/// Up to kMaxTileVisits rays, a column for each value that the tests need. Distances along a ray run from 0
/// to 1.
class RayColumns {
 public:
  /// `locate(index)` gives a LevelRay.
  template <typename Locate>
  THRONG_ALWAYS_INLINE RayColumns(std::uint32_t count, const Locate& locate) {
    for (std::uint32_t first = 0; first < count; first += kLanes) {
      const float* rays[kLanes];
      for (std::uint32_t lane = 0; lane < kLanes; ++lane)
        rays[lane] = &locate(first + lane < count ? first + lane : first).from.x;
      const Quad head = load_quads([&](std::uint32_t lane) { return rays[lane]; });
      const Quad tail = load_quads([&](std::uint32_t lane) { return rays[lane] + 2; });
      aim(first, {head.a, head.b, head.c}, {tail.b - head.a, tail.c - head.b, tail.d - head.c});
    }
  }

  /// A bit for each box that the ray meets.
  THRONG_ALWAYS_INLINE std::uint32_t meets(std::size_t ray, const Boxes& boxes) const {
    std::uint32_t set = 0;
    for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
      const auto at = [&](const auto& planes, int axis) {
        return (from_[axis][ray] - load(boxes.planes + lane + planes[axis][ray])) * back_[axis][ray];
      };
      const Floats enters = max(max(at(near_, 0), at(near_, 1)), max(at(near_, 2), 0.0F));
      const Floats leaves = min(min(at(far_, 0), at(far_, 1)), min(at(far_, 2), 1.0F));
      set |= bits(enters <= leaves) << lane;
    }
    return set;
  }

  THRONG_ALWAYS_INLINE bool meets(std::size_t ray, const SightTile::Leaf& leaf) const {
    std::uint32_t set = 0;
    for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
      struct Corner {
        Vectors across;
        Floats along;
      };
      const auto sheared = [&](const float* corner) {
        const auto offset = [&](int k) { return turned_from_[k][ray] - load(corner + lane + axes_[k][ray]); };
        const Floats along = offset(2);
        return Corner{{offset(0) - along * shear_[0][ray], offset(1) - along * shear_[1][ray]}, along};
      };
      const Corner a = sheared(leaf.corners[0]), b = sheared(leaf.corners[1]), c = sheared(leaf.corners[2]);
      // Two triangles get exactly opposite values for an edge that they share, so no ray slips between.
      const Floats u = cross(b.across, c.across), v = cross(c.across, a.across),
                   w = cross(a.across, b.across);
      const Mask inside = (min(min(u, v), w) >= 0.0F) | (max(max(u, v), w) <= 0.0F);
      const Floats hit = u * a.along + v * b.along + w * c.along;
      set |= bits(inside & (hit * ((u + v + w) * length_[ray] + hit) < 0.0F));
    }
    return set != 0;
  }

 private:
  THRONG_ALWAYS_INLINE void aim(std::uint32_t first, const Floats (&from)[3], const Floats (&step)[3]) {
    constexpr float kLeastStep = 1e-20F;
    Floats inverse[3];
    Ints starts[3];
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const Mask falls = step[axis] < 0.0F;
      inverse[axis] = 1.0F / (step[axis] + select(falls, Floats(-kLeastStep), Floats(kLeastStep)));
      starts[axis] = signed_lanes(axis * kBranches);
      const Ints near = signed_lanes(2 * axis * kBranches) + select(falls, signed_lanes(kBranches), Ints(0));
      store(from_[axis] + first, from[axis]);
      store(back_[axis] + first, -inverse[axis]);
      store(near_[axis] + first, near);
      store(far_[axis] + first, near ^ signed_lanes(kBranches));
    }
    const Mask along_y = abs(step[1]) > abs(step[0]);
    const Mask along_z = abs(step[2]) > max(abs(step[0]), abs(step[1]));
    const auto turned = [&](const auto& values, int k) {
      return select(along_z, values[k], select(along_y, values[(k + 2) % 3], values[(k + 1) % 3]));
    };
    for (int k = 0; k < 3; ++k) {
      store(turned_from_[k] + first, turned(from, k));
      store(axes_[k] + first, turned(starts, k));
      if (k < 2) store(shear_[k] + first, turned(step, k) * turned(inverse, 2));
    }
    store(length_ + first, turned(step, 2));
  }

  template <typename T>
  using Column = T[kMaxTileVisits];

  // For boxes: minus the inverse of its step, and where in Boxes::planes those begin that it meets first and
  // last.
  Column<float> from_[3], back_[3];
  Column<std::uint32_t> near_[3], far_[3];
  // For triangles, with its axes turned so that it runs most along the last.
  Column<float> turned_from_[3], shear_[2], length_;
  Column<std::uint32_t> axes_[3];  ///< Where each begins in a leaf's corner.
};

}  // namespace

void meet_triangles(std::span<const TileVisit> visits, const LevelRay* rays, std::uint8_t* clear) {
  const auto count = static_cast<std::uint32_t>(visits.size());
  const RayColumns columns(count,
                           [&](std::uint32_t index) -> const LevelRay& { return rays[visits[index].ray]; });

  // A child above 0 is a node, and one below 0 a leaf. At the bottom of a stack, 0 stands for the end.
  std::int32_t stacks[kMaxTileVisits][(kBranches - 1) * SightTile::kMaxDepth + 3];
  std::int32_t* tops[kMaxTileVisits];
  std::int32_t next[kMaxTileVisits];
  const SightTile::Node* nodes[kMaxTileVisits];
  std::uint8_t misses[kMaxTileVisits];
  std::uint32_t at_node[kMaxTileVisits + 1],
      at_leaf[kMaxTileVisits + 1];  // With room for a write past the last.
  for (std::uint32_t index = 0; index < count; ++index) {
    next[index] = stacks[index][0] = 0;
    tops[index] = &stacks[index][1];
    nodes[index] = visits[index].nodes;
    at_node[index] = index;
  }
  std::size_t node_count = count, leaf_count = 0;
  const auto list = [&](std::size_t index, std::int32_t child) {
    at_node[node_count] = at_leaf[leaf_count] = static_cast<std::uint32_t>(index);
    node_count += child > 0 ? 1 : 0;
    leaf_count += child < 0 ? 1 : 0;
  };
  // Short loops let the processor overlap many rays. Loads would wait to learn where the lists' stores go.
  while (node_count + leaf_count > 0) {
    const std::span<std::uint32_t> in_nodes(at_node, std::exchange(node_count, 0));
    for (const std::size_t index : in_nodes) {
      const SightTile::Node& node = nodes[index][next[index]];
      const std::size_t set = columns.meets(index, node.boxes) & node.filled;
      std::int32_t* top = tops[index];
      for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
        const Ints places = load_bytes(kBranchLists.places[set] + lane);
        store(top + lane, places + select(places < signed_lanes(node.node_count),
                                          signed_lanes(node.first_node), signed_lanes(node.leaf_base)));
      }
      tops[index] = top + kBranchLists.counts[set] - 1;
    }
    for (const std::size_t index : in_nodes) list(index, next[index] = *tops[index]);

    const std::span<std::uint32_t> in_leaves(at_leaf, std::exchange(leaf_count, 0));
    for (const std::size_t index : in_leaves) {
      misses[index] = columns.meets(index, visits[index].leaves[next[index] & ~SightTile::kLeafBit]) ? 0 : 1;
    }
    for (const std::size_t index : in_leaves) {
      const std::uint8_t goes_on = clear[visits[index].ray] &= misses[index];
      list(index, next[index] = *--tops[index] & -goes_on);
    }
  }
}

void meet_obstacles(const SightObstacles& obstacles, std::span<const LevelRay> rays, std::uint8_t* clear) {
  struct Place {
    std::uint32_t level, index;
  };
  const std::uint32_t top = obstacles.top_level();
  const RayColumns columns(static_cast<std::uint32_t>(rays.size()),
                           [&](std::uint32_t index) -> const LevelRay& { return rays[index]; });
  for (std::size_t index = 0; index < rays.size(); ++index) {
    Place stack[kBranches * SightObstacles::kMaxLevels];
    stack[0] = {top, 0};
    for (std::uint32_t depth = 1; depth > 0 && clear[index] != 0;) {
      const Place node = stack[--depth];
      for (const std::uint32_t branch :
           SetBits(columns.meets(index, obstacles.boxes(node.level, node.index)))) {
        const std::uint32_t child = node.index * kBranches + branch;
        if (node.level > 0) {
          stack[depth++] = {node.level - 1, child};
        } else if (obstacles.blocks(child, rays[index])) {
          clear[index] = 0;
        }
      }
    }
  }
}

}  // namespace throng::THRONG_LANES
