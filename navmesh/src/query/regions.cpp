#include "query/regions.hpp"

#include <cassert>
#include <map>
#include <numeric>
#include <optional>

namespace throng {

template <typename Visit>
void Regions::for_each_joined(Node node, const Visit& visit) const {
  Node last = node;
  for (const PolyId poly : tiles_[tile_of(node)].parts->neighbors_of(component(node))) {
    const Node other = node_of(poly);
    if (std::exchange(last, other) != other && component(other).closed_kind == component(node).closed_kind)
      visit(other);
  }
}

/// Which components are joined by way of some tiles: a disjoint-set forest of theirs, and of those outside
/// that they touch.
class Regions::Partition {
 public:
  Partition(const Regions& regions, std::span<const std::uint32_t> tiles) {
    std::vector<std::pair<Node, Node>> edges;
    for (const std::uint32_t tile : tiles) {
      for (std::uint32_t index = 0; index < regions.tiles_[tile].labels.size(); ++index) {
        const Node node = inside.emplace_back(poly_id(tile, index));
        regions.for_each_joined(node, [&](Node other) {
          edges.emplace_back(node, other);
          if (!std::ranges::binary_search(tiles, tile_of(other))) outside.push_back(other);
        });
      }
    }
    sort_unique(outside);
    std::ranges::merge(inside, outside, std::back_inserter(nodes_));
    parents_.resize(nodes_.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const auto& [from, to] : edges) {
      const std::uint32_t root = set_of(from);
      parents_[root] = set_of(to);
    }
  }

  std::size_t size() const { return nodes_.size(); }
  /// Below size().
  std::uint32_t set_of(Node node) {
    std::uint32_t at = std::ranges::lower_bound(nodes_, node) - nodes_.begin();
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  std::vector<Node> inside, outside;

 private:
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> parents_;
};

Regions::Regions(const NavGraph& graph, AreaMask access)
    : access_(access),
      tiles_(graph.tile_count()),
      boxes_(graph.tile_count()),
      sole_labels_(graph.tile_count(), kNoRegion),
      size_tree_(graph.tile_count() + 1) {
  std::vector<Node> nodes;
  for (std::uint32_t tile = 0; tile < graph.tile_count(); ++tile) {
    boxes_[tile] = TileBox::of(graph.mesh(), tile);
    TileLabels fresh = unlabelled(graph, tile);
    for (std::uint32_t index = 0; index < fresh.labels.size(); ++index) nodes.push_back(poly_id(tile, index));
    reserve_one_more(tiles_with_closed_);
    swap_tile(tile, fresh);
  }
  label_anew(nodes, nullptr);
  find_largest();
}

void Regions::update(const NavGraph& graph, AreaMask access, std::span<const std::uint32_t> changed,
                     UndoLog& log) {
  const Mesh& mesh = graph.mesh();
  std::vector<std::uint32_t> tiles = tiles_round(mesh, graph.tiles_with(access.open ^ access_.open), 1);
  tiles.insert(tiles.end(), changed.begin(), changed.end());
  sort_unique(tiles);
  log.add([this, access = access_, largest = largest_] {
    access_ = access;
    largest_ = largest;
  });
  access_ = access;
  if (tiles.empty()) return;

  Partition before(*this, tiles);
  for (const Node node : before.inside) set_label(node, kNoRegion, &log);
  for (const std::uint32_t tile : tiles) {
    const auto other = std::make_shared<TileLabels>(unlabelled(graph, tile));
    reserve_one_more(tiles_with_closed_);
    log.add([this, tile, other] { swap_tile(tile, *other); });
    swap_tile(tile, *other);
  }
  Partition after(*this, tiles);
  if (before.outside == after.outside) {
    label_cut_off(before, after, log);
    // The region with most components goes first, and so keeps its label.
    std::ranges::stable_sort(after.outside, std::greater{},
                             [&](Node node) { return regions_[label(node)].components; });
    for (const Node node : after.outside) flood(node, label(node), &log);
  }
  label_anew(after.inside, &log);
  find_largest();
}

/// Where the changed tiles no longer join what they did, all sides but one get new labels.
void Regions::label_cut_off(Partition& before, Partition& after, UndoLog& log) {
  struct Side {
    Node node;
    std::uint32_t old_label;
  };
  std::vector<Side> sides;
  // One for each region that may be cut. Two cuts far apart are in different sets, yet only one side may
  // stay.
  std::map<std::uint32_t, const Side*> keepers;
  std::vector<std::optional<std::uint32_t>> set_after(before.size());
  for (const Node node : after.outside) {
    sides.push_back({node, label(node)});
    const std::uint32_t set = after.set_of(node);
    if (std::exchange(set_after[before.set_of(node)], set).value_or(set) != set)
      keepers[label(node)] = nullptr;
  }
  const auto has_old_label = [&](const Side* side) {
    return side != nullptr && label(side->node) == side->old_label;
  };
  for (const Side& side : sides) {
    if (!has_old_label(&side) || !keepers.contains(side.old_label)) continue;
    const Side*& keeper = keepers[side.old_label];
    if (!has_old_label(keeper)) keeper = &side;
    if (after.set_of(side.node) != after.set_of(keeper->node)) flood(side.node, unused_region(), &log);
  }
}

Regions::TileLabels Regions::unlabelled(const NavGraph& graph, std::uint32_t tile) const {
  const TileData& data = graph.tile_data(tile);
  TileLabels fresh{access_.on(data.kinds).is_total()
                       ? data.components
                       : std::make_shared<TileComponents>(find_components(data, tile, access_))};
  fresh.labels.assign(fresh.parts->components.size(), kNoRegion);
  return fresh;
}

void Regions::find_sole_label(std::uint32_t tile) {
  constexpr std::size_t kMostComponents = 16;
  const std::vector<std::uint32_t>& labels = tiles_[tile].labels;
  const bool is_sole = !labels.empty() && labels.size() <= kMostComponents &&
                       std::ranges::count(labels, labels[0]) == std::ssize(labels);
  sole_labels_[tile] = is_sole ? labels[0] : kNoRegion;
}

void Regions::swap_tile(std::uint32_t tile, TileLabels& other) {
  std::swap(tiles_[tile], other);
  find_sole_label(tile);
  const TileComponents none;
  const TileComponents& was = other.parts ? *other.parts : none;
  const TileComponents& is = *tiles_[tile].parts;
  // Unsigned, so a loss wraps round and back.
  total_size_ += is.size - was.size;
  for (std::size_t at = tile + 1; at < size_tree_.size(); at += at & (0 - at))
    size_tree_[at] += is.size - was.size;
  const auto own_bytes = [](const TileComponents& parts) {
    return parts.components.size() * sizeof(std::uint32_t) + (parts.has_closed ? parts.bytes() : 0);
  };
  tile_bytes_ += own_bytes(is) - own_bytes(was);
  const auto place = std::ranges::lower_bound(tiles_with_closed_, tile);
  if (is.has_closed && !was.has_closed) tiles_with_closed_.insert(place, tile);
  if (was.has_closed && !is.has_closed) tiles_with_closed_.erase(place);
}

void Regions::relabel(Node node, std::uint32_t region) {
  const Component& part = component(node);
  const std::uint32_t old = std::exchange(tiles_[tile_of(node)].labels[index_of(node)], region);
  find_sole_label(tile_of(node));
  if (old != kNoRegion) {
    Region& left = regions_[old];
    left.size -= part.size;
    left.frontiers -= part.has_frontier ? 1 : 0;
    if (--left.components == 0) {
      left.box = {};
      if (!std::exchange(left.is_listed_free, true)) free_.push_back(old);
    }
  }
  if (region == kNoRegion) return;
  Region& joined = regions_[region];
  joined.size += part.size;
  joined.frontiers += part.has_frontier ? 1 : 0;
  ++joined.components;
  joined.box.add(boxes_[tile_of(node)]);
}

void Regions::set_label(Node node, std::uint32_t region, UndoLog* log) {
  if (log != nullptr) log->add([this, node, old = label(node)] { relabel(node, old); });
  relabel(node, region);
}

/// Gives the label to the seed, and to all that can be reached from it without passing one that has it.
void Regions::flood(Node seed, std::uint32_t region, UndoLog* log) {
  if (label(seed) != region) set_label(seed, region, log);
  // Ring by ring, so that the cache misses of a ring's tiles overlap.
  const GroundKind kind = component(seed).closed_kind;
  std::vector<PolyId> beside;
  for (std::vector<Node> ring{seed}; !ring.empty(); beside.clear()) {
    for (const Node node : ring) {
      std::ranges::copy_if(tiles_[tile_of(node)].parts->neighbors_of(component(node)),
                           std::back_inserter(beside),
                           [&](PolyId poly) { return sole_labels_[tile_of(poly)] != region; });
    }
    for (const PolyId poly : beside) {
      prefetch_all(tiles_[tile_of(poly)].parts.get(), 1);
      prefetch_line(tiles_[tile_of(poly)].labels.data());
    }
    for (const PolyId poly : beside) {
      const TileComponents& parts = *tiles_[tile_of(poly)].parts;
      prefetch_each(index_of(poly), parts.of_poly);
      prefetch_each(0, parts.components, parts.neighbors);
    }
    ring.clear();
    for (const PolyId poly : beside) {
      if (of(poly) != region && component(node_of(poly)).closed_kind == kind)
        set_label(ring.emplace_back(node_of(poly)), region, log);
    }
  }
}

std::uint32_t Regions::unused_region() {
  while (!free_.empty()) {
    const std::uint32_t region = free_.back();
    if (regions_[region].components == 0) return region;
    regions_[region].is_listed_free = false;
    free_.pop_back();
  }
  reserve_one_more(regions_);
  free_.reserve(regions_.capacity());
  regions_.push_back({.is_listed_free = true});
  return free_.emplace_back(regions_.size() - 1);
}

void Regions::label_anew(std::span<const Node> nodes, UndoLog* log) {
  for (const Node node : nodes) {
    if (label(node) == kNoRegion) flood(node, unused_region(), log);
  }
}

void Regions::find_largest() {
  if (total_size_ == 0 || 2 * size(largest_) > total_size_) return;
  largest_ = std::ranges::max_element(regions_, {}, &Region::size) - regions_.begin();
  if (std::ranges::count(regions_, size(largest_), &Region::size) == 1) return;
  // Of equals, the first on the ground.
  for (const TileLabels& tile : tiles_) {
    const auto first =
        std::ranges::find(tile.labels, size(largest_), [&](std::uint32_t each) { return size(each); });
    if (first == tile.labels.end()) continue;
    largest_ = *first;
    return;
  }
}

void Regions::list_exits(std::vector<RegionEdge>& edges) const {
  for (const std::uint32_t tile : tiles_with_closed_) {
    const auto& [parts, labels] = tiles_[tile];
    for (std::size_t index = 0; index < labels.size(); ++index) {
      if (parts->components[index].closed_kind == Component::kOpen) continue;
      std::uint32_t last = kNoRegion;
      for (const PolyId poly : parts->neighbors_of(parts->components[index])) {
        if (component(node_of(poly)).closed_kind == Component::kOpen &&
            std::exchange(last, of(poly)) != of(poly))
          edges.push_back({labels[index], of(poly), false});
      }
    }
  }
}

GroundSize Regions::size_in(std::uint32_t tile, std::span<const std::uint32_t> regions) const {
  const auto& [parts, labels] = tiles_[tile];
  GroundSize size = 0;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (std::ranges::binary_search(regions, labels[index])) size += parts->components[index].size;
  }
  return size;
}

namespace {

/// The polygon that holds `offset` of the size of those that counts(PolyId) takes.
template <typename Counts>
PolyId poly_at(const NavGraph& graph, std::uint32_t tile, GroundSize offset, const Counts& counts) {
  for (PolyId poly = poly_id(tile, 0);; ++poly) {
    const GroundSize size = counts(poly) ? ground_size(graph.info(poly).size) : 0;
    if (offset < size) return poly;
    offset -= size;
  }
}

}  // namespace

PolyId Regions::random_poly(const NavGraph& graph, Random& random) const {
  if (total_size_ == 0) return kNoPoly;
  GroundSize offset = random.bits() % total_size_;
  std::size_t tile = 0;
  for (std::size_t step = std::bit_floor(size_tree_.size()); step > 0; step /= 2) {
    if (tile + step >= size_tree_.size() || size_tree_[tile + step] > offset) continue;
    tile += step;
    offset -= size_tree_[tile];
  }
  return poly_at(graph, tile, offset, [&](PolyId poly) { return access_.allows(graph, poly); });
}

PolyId Regions::random_poly(const NavGraph& graph, std::span<const std::uint32_t> regions,
                            Random& random) const {
  GroundSize total = 0;
  for (const std::uint32_t region : regions) total += size(region);
  if (total == 0) return kNoPoly;
  const auto counts = [&](PolyId poly) {
    return access_.allows(graph, poly) && std::ranges::binary_search(regions, of(poly));
  };
  // Draws from all the ground soon hit a large region, and a small one has few tiles to go through.
  while (total >= total_size_ / 8) {
    if (const PolyId poly = random_poly(graph, random); counts(poly)) return poly;
  }
  GroundSize offset = random.bits() % total;
  PolyId found = kNoPoly;
  for_each_tile(graph.mesh(), regions, [&](std::uint32_t tile) {
    if (found == kNoPoly && offset < size_in(tile, regions)) found = poly_at(graph, tile, offset, counts);
    offset -= size_in(tile, regions);
  });
  return found;
}

std::size_t Regions::bytes() const {
  return sizeof(Regions) + tile_bytes_ +
         bytes_of(tiles_, boxes_, sole_labels_, size_tree_, regions_, free_, tiles_with_closed_);
}

}  // namespace throng
