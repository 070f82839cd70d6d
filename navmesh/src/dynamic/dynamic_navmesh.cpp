#include "dynamic/dynamic_navmesh.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "agents/agent_table.hpp"
#include "base/heap_guard.hpp"
#include "base/random.hpp"

namespace throng {
namespace {

/// Metres by which an agent may exceed a mesh's size and still fit it.
constexpr float kSameSize = 1e-4F;

bool same_shape(const Poly& a, const Poly& b) {
  return std::equal(a.corners, a.corners + a.corner_count, b.corners, b.corners + b.corner_count);
}

std::vector<NavMesh> by_radius(std::vector<NavMesh> meshes) {
  std::stable_sort(meshes.begin(), meshes.end(),
                   [](const NavMesh& a, const NavMesh& b) { return a.agent_radius() < b.agent_radius(); });
  return meshes;
}

Status stale(const char* what, std::uint32_t index) {
  return Status::error(StatusCode::stale_handle, "the handle of %s %u is null or stale", what, index);
}

Status full(const char* what, std::size_t count) {
  return Status::error(StatusCode::capacity, "the world has room for %zu %s: raise NavigationDef::max_%s",
                       count, what, what);
}

}  // namespace

Renumbering::Renumbering(Mesh before, const GroundMap& after, std::span<const std::uint32_t> rebuilt,
                         std::span<const std::uint32_t> repatched)
    : before_(std::move(before)), tiles_(after.tile_count(), kUntouched) {
  for (const std::uint32_t tile : repatched) tiles_[tile] = kSamePolygons;
  for (const std::uint32_t tile : rebuilt) {
    tiles_[tile] = ids_.size();
    for (const Poly& old : before_.tiles[tile]->polys) {
      const Vec2 inside = flat(old.corners[0] + old.corners[1] + old.corners[2]) * (1.0F / 3);
      PolyId& id = ids_.emplace_back(kNoPoly);
      after.for_each_poly_near(inside, inside, [&](PolyId poly) {
        if (tile_of(poly) == tile && same_shape(old, after.mesh().poly(poly))) id = poly;
      });
    }
  }
}

Status validate(const LinkDef& def) {
  THRONG_TRY(validate(def.start, "LinkDef::start"));
  THRONG_TRY(validate(def.end, "LinkDef::end"));
  const char* fault = def.area >= kAreaCount                             ? "area must be 0 to 63"
                      : !(def.extra_cost >= 0 && def.extra_cost <= 1e6F) ? "extra_cost must be 0 to 1,000,000"
                      : !(def.max_radius >= 0)                           ? "max_radius must be 0 or more"
                                                                         : nullptr;
  return fault != nullptr ? Status::error(StatusCode::invalid_argument, "LinkDef::%s", fault) : Status();
}

Atlas::Atlas(Arena& arena, Jobs& jobs, const NavigationDef& def)
    : jobs_(jobs),
      meshes_(by_radius(def.meshes)),
      placing_distance_(def.placing_distance),
      tally_(arena.state<Tally>(1)),
      filters_(arena.state<AreaFilter>(def.max_filters)),
      links_(arena.state<Link>(def.max_links + meshes_[0].links().size())),
      obstacle_generations_(arena.state<std::uint32_t>(def.max_obstacles)) {
  levels_.reserve(meshes_.size());
  for (const NavMesh& mesh : meshes_) {
    const RouteTables& tables = *data_of(mesh).routes;
    levels_.push_back({&tables, CarvedMesh(data_of(mesh).mesh, def.max_obstacles), &tables.ground});
  }
}

template <typename Change>
Status Atlas::change_settings(const Change& change) {
  return guard_heap([&] {
    remember_settings();
    change();
    settings_changed();
    return Status();
  });
}

Status Atlas::set_up() {
  return change_settings([&] {
    Tally& tally = tally_[0];
    filters_[tally.filter_count++] = {};
    for (const MeshLink& link : meshes_[0].links()) put_link(link_end(), link_def(link), true);
  });
}

bool Atlas::is_redrawn() const {
  return std::ranges::any_of(levels_, [](const Level& level) { return level.replaced.drawing.has_value(); });
}

void Atlas::end_change(bool keep) {
  if (!keep && replaced_settings_) {
    tally_[0] = replaced_settings_->tally;
    std::ranges::copy(replaced_settings_->filters, filters_.begin());
    std::ranges::copy(replaced_settings_->links, links_.begin());
  }
  replaced_settings_.reset();
  for (Level& level : levels_) {
    Replaced replaced = std::exchange(level.replaced, {});
    if (keep) {
      level.carved.keep();
      continue;
    }
    level.carved.undo();
    if (replaced.ground != nullptr) {
      level.own_ground->replace(level.carved.mesh(), replaced.repatching.tiles,
                                replaced.repatching.old_patches);
      level.ground = replaced.ground;
    }
    if (replaced.drawing) level.drawing = *std::move(replaced.drawing);
  }
  count_bytes();
}

std::uint32_t Atlas::mesh_for(float radius) const {
  std::uint32_t mesh = 0;
  while (mesh + 1 < meshes_.size() && meshes_[mesh].agent_radius() < radius - kSameSize) ++mesh;
  return mesh;
}

std::uint32_t Atlas::mesh_for(float radius, float height) const {
  const auto misfit = [&](const NavMesh& mesh) {
    return std::tuple(std::max(radius - kSameSize - mesh.agent_radius(), 0.0F),
                      std::max(height - kSameSize - mesh.agent_height(), 0.0F), mesh.agent_radius(),
                      mesh.agent_height());
  };
  return std::ranges::min_element(meshes_, {}, misfit) - meshes_.begin();
}

SearchSize Atlas::search_size() const {
  SearchSize size;
  for (const Level& level : levels_) {
    for (const Chart& chart : level.drawing.charts) {
      size = {std::max(size.nodes, SearchSize::of(chart).nodes),
              std::max(size.polys, SearchSize::of(chart).polys)};
    }
  }
  return size;
}

Status Atlas::check(AreaFilterId id) const {
  if (static_cast<std::uint32_t>(id) < tally_[0].filter_count) return {};
  return Status::error(StatusCode::invalid_argument, "this world has no area filter %d",
                       static_cast<int>(id));
}

Result<AreaFilterId> Atlas::add_filter(const AreaFilter& filter) {
  THRONG_TRY(validate(filter));
  std::uint32_t& count = tally_[0].filter_count;
  if (count == filters_.size()) return full("filters", filters_.size());
  THRONG_TRY(change_settings([&] { filters_[count++] = filter; }));
  return static_cast<AreaFilterId>(count - 1);
}

Status Atlas::set_filter(AreaFilterId id, const AreaFilter& filter) {
  THRONG_TRY(check(id));
  THRONG_TRY(validate(filter));
  return change_settings([&] { filters_[static_cast<std::size_t>(id)] = filter; });
}

Status Atlas::set_closed_areas(std::uint64_t areas) {
  return change_settings([&] { tally_[0].closed_areas = areas; });
}

void Atlas::put_link(std::uint32_t index, const LinkDef& def, bool came_with_mesh) {
  links_[index] = {def, std::max(links_[index].generation + 1, 1U), true, came_with_mesh};
  tally_[0].link_end = std::max(link_end(), index + 1);
}

Result<LinkId> Atlas::add_link(const LinkDef& def) {
  THRONG_TRY(validate(def));
  for (const Vec3 end : {def.start, def.end}) {
    if (nearest_place(levels_[0].baked->ground, end, {placing_distance_, placing_distance_}).found())
      continue;
    return no_ground("the link's end", end, placing_distance_);
  }
  std::uint32_t index = 0;
  while (has_link(index)) ++index;
  if (index == links_.size()) return full("links", links_.size());
  THRONG_TRY(change_settings([&] { put_link(index, def, false); }));
  return link_id(index);
}

Status Atlas::check(LinkId id) const {
  return has_link(id.index) && link_id(id.index) == id ? Status() : stale("link", id.index);
}

Status Atlas::remove_link(std::uint32_t index) {
  return change_settings([&] { links_[index] = {{}, links_[index].generation, false}; });
}

Vec3 Atlas::entry_of(std::uint32_t mesh, HopId hop) const {
  const PlacedLink& link = levels_[mesh].drawing.links[link_of(hop)];
  const std::uint32_t end = hop % 2;
  if (link.ends[end].found()) return link.ends[end].at;
  return end == 0 ? link.def.start : link.def.end;
}

Status Atlas::make_room_for_obstacle() {
  return guard_heap([&] {
    for (Level& level : levels_) level.carved.make_room();
    return Status();
  });
}

Result<ObstacleId> Atlas::add_obstacle(const ObstacleDef& def) {
  THRONG_TRY(check_obstacle(def));
  Tally& tally = tally_[0];
  if (tally.obstacle_count == obstacle_generations_.size())
    return full("obstacles", obstacle_generations_.size());
  THRONG_TRY(make_room_for_obstacle());
  std::uint32_t index = tally.obstacle_count == tally.obstacle_end ? tally.obstacle_end : 0;
  while (index < tally.obstacle_end && levels_[0].carved.has_obstacle(index)) ++index;
  for (Level& level : levels_) level.carved.set_obstacle(index, def);
  ++tally.obstacle_count;
  tally.obstacle_end = std::max(tally.obstacle_end, index + 1);
  std::uint32_t& generation = obstacle_generations_[index];
  generation = std::max(generation + 1, 1U);
  return ObstacleId{index, generation};
}

Status Atlas::check(ObstacleId id) const {
  const bool live = id.index < tally_[0].obstacle_end && obstacle_generations_[id.index] == id.generation &&
                    levels_[0].carved.has_obstacle(id.index);
  return live ? Status() : stale("obstacle", id.index);
}

Status Atlas::move_obstacle(ObstacleId id, Vec3 position, float yaw) {
  THRONG_TRY(check(id));
  THRONG_TRY(make_room_for_obstacle());
  for (Level& level : levels_) THRONG_TRY(level.carved.move_obstacle(id.index, position, yaw));
  return {};
}

Status Atlas::remove_obstacle(ObstacleId id) {
  THRONG_TRY(check(id));
  THRONG_TRY(make_room_for_obstacle());
  for (Level& level : levels_) level.carved.remove_obstacle(id.index);
  --tally_[0].obstacle_count;
  return {};
}

Result<Atlas::Rebuilt> Atlas::rebuild(std::uint32_t mesh, std::uint32_t most_tiles) {
  return guard_heap([&]() -> Result<Rebuilt> {
    Level& level = levels_[mesh];
    const TileChanges changes = level.carved.rebuild(jobs_, most_tiles);
    if (changes.empty()) return Rebuilt{};
    Mesh before = level.ground->mesh();
    take_changes(level, changes);
    draw_charts(level);
    return Rebuilt{{std::move(before), *level.ground, changes.rebuilt, level.replaced.repatching.tiles},
                   static_cast<std::uint32_t>(changes.rebuilt.size()),
                   changes.pieces_lost};
  });
}

void Atlas::take_changes(Level& level, const TileChanges& changes) {
  if (level.own_ground == nullptr) level.own_ground = std::make_unique<GroundMap>(level.baked->ground);
  level.replaced.repatching =
      follow_carving(*level.own_ground, level.baked->ground, level.carved, changes, jobs_);
  level.replaced.ground = std::exchange(level.ground, level.own_ground.get());
}

void Atlas::remember_settings() {
  replaced_settings_ =
      Settings{tally_[0], {filters_.begin(), filters_.end()}, {links_.begin(), links_.end()}};
}

void Atlas::settings_changed() {
  Writer hasher;
  save_settings(hasher);
  tally_[0].settings_hash = hasher.hash();
  for (Level& level : levels_) draw_charts(level);
}

void Atlas::draw_charts(Level& level) {
  Drawing drawing;
  drawing.links.resize(link_end());
  for (std::uint32_t index = 0; index < link_end(); ++index) {
    if (!has_link(index)) continue;
    drawing.links[index] =
        place_link(level.baked->ground, *level.ground, index, link(index), placing_distance_);
  }

  drawing.charts.reserve(tally_[0].filter_count);
  for (AreaFilter filter : filters_.first(tally_[0].filter_count)) {
    filter.allowed &= ~closed_areas();
    const Access access = access_for(*level.ground, filter.allowed);
    drawing.charts.emplace_back(*level.ground, regions_for(level, access, drawing), filter, drawing.links);
  }
  level.replaced.drawing = std::exchange(level.drawing, std::move(drawing));
}

/// Shared within the new drawing, and with the level's last one if the ground is the same.
std::shared_ptr<const Regions> Atlas::regions_for(const Level& level, Access access, Drawing& drawing) {
  if (level.ground == &level.baked->ground && access.is_total()) return level.baked->regions;
  const auto find_in = [&](const Drawing& known) -> std::shared_ptr<const Regions> {
    for (const auto& [open, regions] : known.regions) {
      if (open == access.open) return regions;
    }
    return nullptr;
  };
  std::shared_ptr<const Regions> regions = find_in(drawing);
  if (regions != nullptr) return regions;
  if (level.replaced.ground == nullptr) regions = find_in(level.drawing);
  if (regions == nullptr) regions = std::make_shared<Regions>(*level.ground, access);
  drawing.regions.emplace_back(access.open, regions);
  return regions;
}

void Atlas::count_bytes() {
  bytes_ = 0;
  for (const Level& level : levels_) {
    const Drawing& drawing = level.drawing;
    bytes_ += sizeof(Level) + level.carved.bytes() + drawing.links.capacity() * sizeof(PlacedLink);
    if (level.own_ground != nullptr) bytes_ += level.own_ground->bytes(&level.baked->ground);
    for (const auto& [open, regions] : drawing.regions) bytes_ += regions->bytes();
    for (const Chart& chart : drawing.charts) bytes_ += chart.bytes();
  }
}

std::uint64_t Atlas::fingerprint() const {
  std::uint64_t hash = 1;
  for (const NavMesh& mesh : meshes_) hash = mix(hash + mesh.hash());
  return hash;
}

}  // namespace throng
