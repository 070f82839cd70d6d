// Occlusion rays in a wide bounding volume hierarchy (Wald et al. 2008), with the watertight test of
// triangles of Woop et al. 2013.
//
// Which child a ray enters is too hard to predict for a branch. So each ray has a stack of its own, and the
// rays take turns, a node or a leaf at a time, from two lists. That also lets their cache misses overlap.
#include "sight/ray_kernels.hpp"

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

/// A ray as the test of boxes needs it. Distances along it run from 0 to 1.
struct SlabRay {
  float from[3], inverse[3];
  std::uint8_t near[3];  ///< Where in Boxes::planes those that it meets first begin.

  [[gnu::always_inline]] void aim(int axis, float start, float step) {
    constexpr float kLeastStep = 1e-20F;
    const std::uint32_t sign = std::bit_cast<std::uint32_t>(step) >> 31;
    from[axis] = start;
    inverse[axis] = 1 / (step + std::bit_cast<float>(std::bit_cast<std::uint32_t>(kLeastStep) | sign << 31));
    near[axis] = static_cast<std::uint8_t>((2 * axis + sign) * kBranches);
  }
  [[gnu::always_inline]] void aim(const LevelRay& ray) {
    aim(0, ray.from.x, ray.to.x - ray.from.x);
    aim(1, ray.from.y, ray.to.y - ray.from.y);
    aim(2, ray.from.z, ray.to.z - ray.from.z);
  }

  /// A bit for each box that it meets.
  [[gnu::always_inline]] std::uint32_t meets(const Boxes& boxes) const {
    std::uint32_t set = 0;
    for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
      const auto at = [&](int axis, std::size_t flip) {
        return (load(boxes.planes + (near[axis] ^ flip) + lane) - from[axis]) * inverse[axis];
      };
      const Floats enters = max(max(at(0, 0), at(1, 0)), max(at(2, 0), 0.0F));
      const Floats leaves = min(min(at(0, kBranches), at(1, kBranches)), min(at(2, kBranches), 1.0F));
      set |= bits(enters <= leaves) << lane;
    }
    return set;
  }
};

/// A ray as the test of triangles needs it: its axes turned so that it runs most along the last.
struct ShearedRay {
  float from[3], shear[2], length;
  std::uint8_t axes[3];  ///< Where each begins in a leaf's corner.

  [[gnu::always_inline]] void aim(const LevelRay& ray, const SlabRay& slabs) {
    const float step[3] = {ray.to.x - ray.from.x, ray.to.y - ray.from.y, ray.to.z - ray.from.z};
    const float size[3] = {__builtin_fabsf(step[0]), __builtin_fabsf(step[1]), __builtin_fabsf(step[2])};
    std::uint32_t longest = size[1] > size[0] ? 1 : 0;
    longest += (size[2] > size[longest] ? 1 : 0) * (2 - longest);
    static constexpr std::uint8_t kOrder[] = {1, 2, 0, 1, 2};
    for (std::uint32_t k = 0; k < 3; ++k) {
      const std::uint8_t axis = kOrder[longest + k];
      from[k] = slabs.from[axis];
      axes[k] = static_cast<std::uint8_t>(axis * kBranches);
      if (k < 2) shear[k] = step[axis] * slabs.inverse[longest];
    }
    length = step[longest];
  }

  [[gnu::always_inline]] bool meets(const SightTile::Leaf& leaf) const {
    std::uint32_t set = 0;
    for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
      struct Corner {
        Vectors across;
        Floats along;
      };
      const auto sheared = [&](const float* corner) {
        const auto offset = [&](int k) { return load(corner + axes[k] + lane) - from[k]; };
        const Floats along = offset(2);
        return Corner{{offset(0) - along * shear[0], offset(1) - along * shear[1]}, along};
      };
      const Corner a = sheared(leaf.corners[0]), b = sheared(leaf.corners[1]), c = sheared(leaf.corners[2]);
      // Two triangles get exactly opposite values for an edge that they share, so no ray slips between.
      const Floats u = cross(b.across, c.across), v = cross(c.across, a.across),
                   w = cross(a.across, b.across);
      const Mask inside = (min(min(u, v), w) >= 0.0F) | (max(max(u, v), w) <= 0.0F);
      const Floats hit = u * a.along + v * b.along + w * c.along;
      set |= bits(inside & (hit * ((u + v + w) * length - hit) > 0.0F));
    }
    return set != 0;
  }
};

/// One ray's way through one tile.
struct alignas(64) Traversal {
  SlabRay slabs;
  ShearedRay sheared;
  std::int32_t next;  ///< Above 0 a node, below 0 a leaf. The root is 0, and after it that is the end.
  std::uint32_t depth;
  std::int32_t stack[(kBranches - 1) * SightTile::kMaxDepth + kBranches + 2];

  [[gnu::always_inline]] void enter(const SightTile::Node& node) {
    const std::uint32_t set = slabs.meets(node.boxes) & node.filled;
    const auto signed_lanes = [](std::uint32_t value) { return Ints(static_cast<std::int32_t>(value)); };
    const std::uint32_t top = depth;
    for (std::uint32_t lane = 0; lane < kBranches; lane += kLanes) {
      const Ints places = load_bytes(kBranchLists.places[set] + lane);
      store(stack + top + lane, places + select(places < signed_lanes(node.node_count),
                                                signed_lanes(node.first_node), signed_lanes(node.leaf_base)));
    }
    depth = top + kBranchLists.counts[set] - 1;
    next = stack[depth];
  }
};

}  // namespace

void meet_triangles(std::span<const TileVisit> visits, const LevelRay* rays, std::uint8_t* clear) {
  Traversal all[kMaxTileVisits];
  // With room for a write past the last.
  std::uint32_t at_node[kMaxTileVisits + 1], at_leaf[kMaxTileVisits + 1];
  auto node_count = static_cast<std::uint32_t>(visits.size());
  for (std::uint32_t index = 0; index < node_count; ++index) {
    Traversal& own = all[index];
    own.slabs.aim(rays[visits[index].ray]);
    own.sheared.aim(rays[visits[index].ray], own.slabs);
    own.next = own.stack[0] = 0;
    own.depth = 1;
    at_node[index] = index;
  }
  std::uint32_t leaf_count = 0;
  const auto list = [&](std::uint32_t index, std::int32_t next) {
    at_node[node_count] = at_leaf[leaf_count] = index;
    node_count += next > 0 ? 1 : 0;
    leaf_count += next < 0 ? 1 : 0;
  };
  while (node_count + leaf_count > 0) {
    const std::uint32_t nodes = node_count;
    node_count = 0;
    for (std::uint32_t place = 0; place < nodes; ++place) {
      const std::uint32_t index = at_node[place];
      all[index].enter(visits[index].nodes[all[index].next]);
      list(index, all[index].next);
    }
    const std::uint32_t leaves = leaf_count;
    leaf_count = 0;
    for (std::uint32_t place = 0; place < leaves; ++place) {
      const std::uint32_t index = at_leaf[place];
      Traversal& own = all[index];
      const TileVisit& visit = visits[index];
      const std::int32_t goes_on = own.sheared.meets(visit.leaves[own.next & ~SightTile::kLeafBit]) ? 0 : 1;
      own.next = own.stack[--own.depth] & -goes_on;
      list(index, own.next);
      clear[visit.ray] &= goes_on;
    }
  }
}

void meet_obstacles(const SightObstacles& obstacles, std::span<const LevelRay> rays, std::uint8_t* clear) {
  struct Place {
    std::uint32_t level, index;
  };
  const std::uint32_t top = obstacles.top_level();
  for (std::size_t index = 0; index < rays.size(); ++index) {
    if (clear[index] == 0) continue;
    SlabRay slabs;
    slabs.aim(rays[index]);
    Place stack[kBranches * SightObstacles::kMaxLevels];
    stack[0] = {top, 0};
    for (std::uint32_t depth = 1; depth > 0 && clear[index] != 0;) {
      const Place node = stack[--depth];
      for (const std::uint32_t branch : SetBits(slabs.meets(obstacles.boxes(node.level, node.index)))) {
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
