// Top-down building with a binned surface area heuristic (Wald 2007). Triangles are tested eight at a time,
// so the heuristic counts leaves, not triangles.
#include "sight/sight_tile.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <tuple>

namespace throng {
namespace {

constexpr std::uint32_t kBins = 32;
constexpr float kUnbounded = std::numeric_limits<float>::infinity();
constexpr float Vec3::*kAxes[] = {&Vec3::x, &Vec3::y, &Vec3::z};

struct Item {
  Bounds box;
  std::uint32_t triangle;

  float middle(int axis) const { return box.low.*kAxes[axis] + box.high.*kAxes[axis]; }
};

struct Group {
  std::span<Item> items;
  Bounds box = kNoBounds;

  Group() = default;
  explicit Group(std::span<Item> members) : items(members) {
    for (const Item& item : items) box = merged(box, item.box);
  }
  bool is_leaf() const { return items.size() <= kBranches; }
};

float area_of(const Bounds& box) {
  const Vec3 size = box.high - box.low;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

float cost_of(const Bounds& box, std::size_t count) {
  const std::size_t leaves = (count + kBranches - 1) / kBranches;
  return area_of(box) * static_cast<float>(leaves);
}

/// Both splits reorder the items, and return how many are in the first part.
std::size_t split_in_half(const Group& group) {
  const Vec3 size = group.box.high - group.box.low;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  std::ranges::sort(group.items, {},
                    [&](const Item& item) { return std::pair(item.middle(axis), item.triangle); });
  return group.items.size() / 2;
}

std::size_t split_by_area(const Group& group) {
  struct Cut {
    int axis;
    float start, scale;
    std::uint32_t bin;

    std::uint32_t bin_of(const Item& item) const {
      return std::min(static_cast<std::uint32_t>((item.middle(axis) - start) * scale), kBins - 1);
    }
  } best{};
  float least = kUnbounded;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [first, last] =
        std::ranges::minmax(group.items, {}, [&](const Item& item) { return item.middle(axis); });
    const float extent = last.middle(axis) - first.middle(axis);
    if (extent < 1e-6F) continue;
    Cut cut = {axis, first.middle(axis), kBins / extent, 0};
    std::array<Bounds, kBins> boxes;
    boxes.fill(kNoBounds);
    std::array<std::size_t, kBins> counts{};
    for (const Item& item : group.items) {
      const std::uint32_t bin = cut.bin_of(item);
      boxes[bin] = merged(boxes[bin], item.box);
      ++counts[bin];
    }
    std::array<Bounds, kBins> from = boxes;
    for (std::uint32_t bin = kBins - 1; bin-- > 0;) from[bin] = merged(from[bin], from[bin + 1]);
    Bounds before = kNoBounds;
    std::size_t count = 0;
    for (cut.bin = 1; cut.bin < kBins; ++cut.bin) {
      before = merged(before, boxes[cut.bin - 1]);
      count += counts[cut.bin - 1];
      const float cost = cost_of(before, count) + cost_of(from[cut.bin], group.items.size() - count);
      if (cost >= least) continue;
      least = cost;
      best = cut;
    }
  }
  if (least == kUnbounded) return split_in_half(group);
  // Stable, so that every standard library builds the same tree.
  return std::stable_partition(group.items.begin(), group.items.end(),
                               [&](const Item& item) { return best.bin_of(item) < best.bin; }) -
         group.items.begin();
}

/// Of nodes, if they split evenly.
std::uint32_t levels_for(std::size_t count) {
  std::uint32_t levels = 0;
  for (std::size_t held = kBranches; held < count; held *= kBranches) ++levels;
  return levels;
}

std::vector<Group> branches_of(const Group& group, bool evenly) {
  const auto need = [&](const Group& branch) {
    return branch.is_leaf() ? -1 : evenly ? static_cast<float>(branch.items.size()) : area_of(branch.box);
  };
  std::vector<Group> branches = {group};
  while (branches.size() < kBranches) {
    Group& largest = *std::ranges::max_element(branches, {}, need);
    if (largest.is_leaf()) break;
    const std::span<Item> items = largest.items;
    const std::size_t count = evenly ? split_in_half(largest) : split_by_area(largest);
    largest = Group(items.first(count));
    branches.emplace_back(items.subspan(count));
  }
  // Rays try the last branch first: leaves before nodes, and what is likeliest to stop them.
  std::ranges::sort(branches, {}, [](const Group& branch) {
    return std::tuple(branch.is_leaf(), area_of(branch.box), branch.items.data());
  });
  return branches;
}

void add_leaf(SightTile& tile, std::span<const Item> items, std::span<const Triangle> triangles) {
  SightTile::Leaf& leaf = tile.leaves.emplace_back();
  for (std::size_t place = 0; place < items.size(); ++place) {
    const auto& [a, b, c] = triangles[items[place].triangle];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::size_t corner = 0;
      for (const Vec3 point : {a, b, c})
        leaf.corners[corner++][axis * kBranches + place] = point.*kAxes[axis];
    }
  }
}

void fill_node(SightTile& tile, std::uint32_t index, const Group& group, std::uint32_t depth,
               std::span<const Triangle> triangles) {
  const std::vector<Group> branches =
      branches_of(group, depth + levels_for(group.items.size()) >= SightTile::kMaxDepth);
  SightTile::Node node{};
  node.node_count =
      static_cast<std::uint32_t>(branches.size() - std::ranges::count_if(branches, &Group::is_leaf));
  node.first_node = static_cast<std::uint32_t>(tile.nodes.size());
  node.leaf_base = SightTile::kLeafBit + static_cast<std::uint32_t>(tile.leaves.size()) - node.node_count;
  node.filled = (1U << branches.size()) - 1;
  for (std::uint32_t branch = 0; branch < branches.size(); ++branch) {
    node.boxes.set(branch, padded(branches[branch].box));
    if (branch >= node.node_count) add_leaf(tile, branches[branch].items, triangles);
  }
  tile.nodes[index] = node;
  tile.nodes.resize(tile.nodes.size() + node.node_count);
  for (std::uint32_t branch = 0; branch < node.node_count; ++branch) {
    fill_node(tile, node.first_node + branch, branches[branch], depth + 1, triangles);
  }
}

bool has_no_area(const Triangle& triangle) {
  return triangle.a == triangle.b || triangle.b == triangle.c || triangle.c == triangle.a;
}

}  // namespace

std::shared_ptr<const SightTile> build_sight_tile(std::vector<Triangle> triangles) {
  std::erase_if(triangles, has_no_area);
  if (triangles.empty()) return nullptr;
  std::ranges::sort(triangles, {}, [](const Triangle& triangle) {
    return std::bit_cast<std::array<std::uint32_t, 9>>(triangle);
  });
  std::vector<Item> items(triangles.size());
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    const auto& [a, b, c] = triangles[index];
    items[index] = {bounds_around(std::array{a, b, c}), index};
  }
  auto tile = std::make_shared<SightTile>();
  tile->triangle_count = static_cast<std::uint32_t>(triangles.size());
  tile->nodes.resize(1);
  fill_node(*tile, 0, Group(items), 0, triangles);
  tile->nodes = std::vector(tile->nodes);  // Unlike shrink_to_fit, this reports a failure of the heap.
  tile->leaves = std::vector(tile->leaves);
  return tile;
}

void write_sight_tile(const SightTile* tile, Writer& writer) {
  writer.put(tile != nullptr ? tile->triangle_count : 0);
  if (tile == nullptr) return;
  for (const SightTile::Leaf& leaf : tile->leaves) {
    for (std::uint32_t place = 0; place < kBranches; ++place) {
      const auto corner = [&](const float* axes) {
        return Vec3{axes[place], axes[kBranches + place], axes[2 * kBranches + place]};
      };
      const Triangle triangle = {corner(leaf.corners[0]), corner(leaf.corners[1]), corner(leaf.corners[2])};
      if (!has_no_area(triangle)) writer.put(triangle.a, triangle.b, triangle.c);
    }
  }
}

std::shared_ptr<const SightTile> read_sight_tile(Reader& reader) {
  std::vector<Triangle> triangles(reader.get_count(sizeof(Triangle)));
  for (auto& [a, b, c] : triangles) {
    reader.get_each(a, b, c);
    if (!reader.require(in_range(a) && in_range(b) && in_range(c),
                        "a triangle that blocks sight is out of range"))
      return nullptr;
  }
  return build_sight_tile(std::move(triangles));
}

}  // namespace throng
