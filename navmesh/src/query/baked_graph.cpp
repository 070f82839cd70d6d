// Landmarks (ALT; Goldberg and Harrelson 2005): by the triangle inequality, two points are at least as far
// apart as their distances to any third differ.
#include "query/baked_graph.hpp"

#include <cmath>
#include <utility>

#include "jobs/float_mode.hpp"
#include "jobs/heap_jobs.hpp"
#include "query/filtered_view.hpp"
#include "query/heap.hpp"

namespace throng {
namespace {

constexpr float kNoWay = 1e30F;

/// Gives each region its own landmarks, each as far as can be from those before it.
class LandmarkPlacer {
 public:
  LandmarkPlacer(const GroundMap& ground, const Regions& regions) : region_count_(regions.count()) {
    ground.for_each_poly([&](PolyId poly) {
      first_spot_.push_back(spots_.size());
      for (const GateSpot& spot : ground.spots(poly)) spots_.push_back({spot.at, ground.number(spot.to)});
      region_of_.resize(spots_.size(), regions.of(ground, poly));
    });
    first_spot_.push_back(spots_.size());
  }

  /// Returns the marks' unit.
  float place(std::span<const std::shared_ptr<Patch>> patches) {
    std::vector<float> to_nearest = distances_from_furthest(std::vector<float>(spots_.size()));
    float furthest = 1;
    for (const float distance : to_nearest)
      furthest = distance < kNoWay ? std::max(furthest, distance) : furthest;
    const float unit = 2 * furthest / 32000;  // No two points are further apart than by way of the first.

    for (std::uint32_t mark = 0; mark < kLandmarks; ++mark) {
      const std::vector<float> distances = distances_from_furthest(to_nearest);
      std::size_t spot = 0;
      for (const auto& patch : patches) {
        patch->marks.resize(patch->spots.size());
        for (Marks& marks : patch->marks) {
          marks.to[mark] = static_cast<std::int16_t>(std::min(distances[spot] / unit, 32000.0F));
          to_nearest[spot] = mark == 0 ? distances[spot] : std::min(to_nearest[spot], distances[spot]);
          ++spot;
        }
      }
    }
    return unit;
  }

 private:
  /// Dijkstra from the spot of each region that has the highest score.
  std::vector<float> distances_from_furthest(const std::vector<float>& score) const {
    const auto none = static_cast<std::uint32_t>(spots_.size());
    std::vector<std::uint32_t> sources(region_count_, none);
    for (std::uint32_t spot = 0; spot < spots_.size(); ++spot) {
      std::uint32_t& source = sources[region_of_[spot]];
      if (source == none || score[spot] > score[source]) source = spot;
    }
    std::vector<float> distances(spots_.size(), kNoWay);
    std::vector<HeapKey> heap;
    const auto reach = [&](std::uint32_t spot, float distance) {
      if (distance >= distances[spot]) return;
      distances[spot] = distance;
      heap.emplace_back();
      heap_push(heap.data(), heap.size() - 1, heap_key(distance, spot));
    };
    for (const std::uint32_t source : sources) {
      if (source != none) reach(source, 0);
    }
    while (!heap.empty()) {
      const HeapKey key = heap_pop(heap.data(), heap.size());
      heap.pop_back();
      if (cost_of(key) > distances[item_of(key)]) continue;
      const GateSpot& from = spots_[item_of(key)];
      for (std::uint32_t spot = first_spot_[from.to]; spot < first_spot_[from.to + 1]; ++spot) {
        if (distances[spot] > cost_of(key)) reach(spot, cost_of(key) + length(spots_[spot].at - from.at));
      }
    }
    return distances;
  }

  std::uint32_t region_count_;
  std::vector<GateSpot> spots_;  ///< Of all polygons, leading to a GroundMap::number.
  std::vector<std::uint32_t> first_spot_;
  std::vector<std::uint32_t> region_of_;
};

void inherit_marks(Patch& patch, std::uint32_t tile, const GroundMap& baked, bool has_baked_polygons) {
  patch.marks.reserve(patch.spots.size());
  for (std::uint32_t index = 0; index < patch.cells.size(); ++index) {
    const PolyId parent =
        has_baked_polygons ? poly_id(tile, index)
                           : nearest_place_anywhere(baked, patch.outlines[index].middle(), [&](PolyId poly) {
                               return tile_of(poly) == tile;
                             }).poly;
    const std::span<const GateSpot> known = baked.spots(parent);
    const Cell& cell = patch.cells[index];
    for (const GateSpot& spot : std::span(patch.spots).subspan(cell.first_spot, cell.spot_count)) {
      const auto same =
          std::find_if(known.begin(), known.end(), [&](const GateSpot& old) { return old.at == spot.at; });
      patch.marks.push_back(same != known.end() ? baked.marks(parent)[same - known.begin()]
                                                : marks_at(baked, {spot.at, parent}));
    }
  }
}

bool has_many_floors(const GroundMap& ground) {
  bool found = false;
  ground.for_each_poly([&](PolyId poly) {
    if (found) return;
    const Vec2 centre = ground.outline(poly).centre;
    int floors = 0;
    ground.for_each_poly_near(
        centre, centre, [&](PolyId other) { floors += ground.outline(other).contains(centre) ? 1 : 0; });
    found = floors >= 3;
  });
  return found;
}

/// The tiles that changed, and those whose lists of walls reach into them.
std::vector<std::uint32_t> tiles_round(const Mesh& mesh, const TileChanges& changes) {
  const auto reach = static_cast<std::uint32_t>(std::ceil(kWallReach / mesh.tile_size));
  std::vector<std::uint32_t> tiles(changes.relinked.begin(), changes.relinked.end());
  for (const std::uint32_t tile : changes.rebuilt) {
    const std::uint32_t row = tile / mesh.columns;
    const std::uint32_t column = tile % mesh.columns;
    for (std::uint32_t z = row - std::min(row, reach); z < std::min(row + reach + 1, mesh.rows); ++z) {
      for (std::uint32_t x = column - std::min(column, reach); x < std::min(column + reach + 1, mesh.columns);
           ++x) {
        tiles.push_back(z * mesh.columns + x);
      }
    }
  }
  std::sort(tiles.begin(), tiles.end());
  tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
  return tiles;
}

}  // namespace

std::shared_ptr<const RouteTables> build_route_tables(const Mesh& mesh, Jobs& jobs) {
  const FloatMode mode;
  std::vector<std::shared_ptr<Patch>> patches(mesh.tiles.size());
  for_each_on_heap(jobs, "patches", patches.size(), [&](std::uint32_t tile, std::uint32_t /*worker*/) {
    patches[tile] = std::make_shared<Patch>(make_patch(mesh, tile));
  });
  const GroundMap unmarked(mesh, {patches.begin(), patches.end()}, 1);
  auto regions = std::make_shared<const Regions>(unmarked, Access{});
  const float unit = LandmarkPlacer(unmarked, *regions).place(patches);
  return std::make_shared<RouteTables>(RouteTables{
      {mesh, {patches.begin(), patches.end()}, unit}, std::move(regions), has_many_floors(unmarked)});
}

Repatching follow_carving(GroundMap& ground, const GroundMap& baked, const CarvedMesh& carved,
                          const TileChanges& changes, Jobs& jobs) {
  std::vector<std::uint32_t> tiles = tiles_round(carved.mesh(), changes);
  std::vector<std::shared_ptr<const Patch>> patches(tiles.size());
  for_each_on_heap(jobs, "patches", tiles.size(), [&](std::uint32_t index, std::uint32_t /*worker*/) {
    const bool rebuilt = std::ranges::find(changes.rebuilt, tiles[index]) != changes.rebuilt.end();
    Patch patch =
        make_patch(carved.mesh(), tiles[index], rebuilt ? nullptr : ground.patch(tiles[index]).facets);
    inherit_marks(patch, tiles[index], baked, carved.has_baked_polygons(tiles[index]));
    patches[index] = std::make_shared<const Patch>(std::move(patch));
  });
  std::vector<std::shared_ptr<const Patch>> old_patches(tiles.size());
  for (std::size_t index = 0; index < tiles.size(); ++index)
    old_patches[index] = ground.shared_patch(tiles[index]);
  ground.replace(carved.mesh(), tiles, patches);
  return {std::move(tiles), std::move(old_patches)};
}

}  // namespace throng
