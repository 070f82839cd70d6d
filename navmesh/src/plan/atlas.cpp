#include "plan/atlas.hpp"

#include <algorithm>
#include <utility>

#include "agents/agent_table.hpp"
#include "base/random.hpp"
#include "base/try.hpp"

namespace throng {
namespace {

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

Renumbering::Renumbering(const Mesh& before, const GroundMap& after, std::span<const std::uint32_t> rebuilt,
                         std::span<const std::uint32_t> repatched)
    : tiles_(after.tile_count(), kUntouched) {
  for (const std::uint32_t tile : repatched) tiles_[tile] = kSamePolygons;
  for (const std::uint32_t tile : rebuilt) {
    tiles_[tile] = ids_.size();
    for (const Poly& old : before.tiles[tile]->polys) {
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
    const RouteTables& tables = *mesh.data().routes;
    levels_.push_back({&tables, CarvedMesh(mesh.data().mesh, def.max_obstacles), &tables.ground});
    levels_.back().regions.emplace_back(Access{}.open, tables.regions);
  }
}

void Atlas::set_up() {
  Tally& tally = tally_[0];
  filters_[tally.filter_count++] = {};
  for (const MeshLink& link : meshes_[0].links()) links_[tally.link_end++] = {link_def(link), 1, true};
  settings_changed();
}

std::uint32_t Atlas::mesh_for(float radius) const {
  std::uint32_t mesh = 0;
  while (mesh + 1 < meshes_.size() && meshes_[mesh].agent_radius() < radius - 1e-4F) ++mesh;
  return mesh;
}

SearchSize Atlas::search_size() const {
  SearchSize size;
  for (const Level& level : levels_) {
    for (const Chart& chart : level.charts) {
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
  filters_[count++] = filter;
  settings_changed();
  return static_cast<AreaFilterId>(count - 1);
}

Status Atlas::set_filter(AreaFilterId id, const AreaFilter& filter) {
  THRONG_TRY(check(id));
  THRONG_TRY(validate(filter));
  filters_[static_cast<std::size_t>(id)] = filter;
  settings_changed();
  return {};
}

void Atlas::set_closed_areas(std::uint64_t areas) {
  tally_[0].closed_areas = areas;
  settings_changed();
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
  links_[index] = {def, std::max(links_[index].generation + 1, 1U), true};
  tally_[0].link_end = std::max(link_end(), index + 1);
  settings_changed();
  return link_id(index);
}

Status Atlas::check(LinkId id) const {
  return has_link(id.index) && link_id(id.index) == id ? Status() : stale("link", id.index);
}

void Atlas::remove_link(std::uint32_t index) {
  links_[index] = {{}, links_[index].generation, false};
  settings_changed();
}

Vec3 Atlas::entry_of(std::uint32_t mesh, HopId hop) const {
  const PlacedLink& link = levels_[mesh].links[link_of(hop)];
  const std::uint32_t end = hop % 2;
  if (link.ends[end].found()) return link.ends[end].at;
  return end == 0 ? link.def.start : link.def.end;
}

Result<ObstacleId> Atlas::add_obstacle(const ObstacleDef& def) {
  THRONG_TRY(check_obstacle(def));
  Tally& tally = tally_[0];
  if (tally.obstacle_count == obstacle_generations_.size())
    return full("obstacles", obstacle_generations_.size());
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
  for (Level& level : levels_) THRONG_TRY(level.carved.move_obstacle(id.index, position, yaw));
  return {};
}

Status Atlas::remove_obstacle(ObstacleId id) {
  THRONG_TRY(check(id));
  for (Level& level : levels_) level.carved.remove_obstacle(id.index);
  --tally_[0].obstacle_count;
  return {};
}

Atlas::Rebuilt Atlas::rebuild(std::uint32_t mesh, std::uint32_t most_tiles) {
  Level& level = levels_[mesh];
  const TileChanges changes = level.carved.rebuild(jobs_, most_tiles);
  if (changes.empty()) return {};
  const Mesh before = level.ground->mesh();
  const std::vector<std::uint32_t> repatched = take_changes(level, changes);
  draw_charts(level);
  count_bytes();
  return {{before, *level.ground, changes.rebuilt, repatched},
          static_cast<std::uint32_t>(changes.rebuilt.size())};
}

std::vector<std::uint32_t> Atlas::take_changes(Level& level, const TileChanges& changes) {
  if (level.own_ground == nullptr) level.own_ground = std::make_unique<GroundMap>(level.baked->ground);
  level.ground = level.own_ground.get();
  level.regions.clear();
  return follow_carving(*level.own_ground, level.baked->ground, level.carved, changes, jobs_);
}

void Atlas::settings_changed() {
  Writer hasher;
  save_settings(hasher);
  charted_hash_ = tally_[0].settings_hash = hasher.hash();
  for (Level& level : levels_) draw_charts(level);
  count_bytes();
}

void Atlas::draw_charts(Level& level) {
  level.links.assign(link_end(), {});
  for (std::uint32_t index = 0; index < link_end(); ++index) {
    if (!has_link(index)) continue;
    level.links[index] =
        place_link(level.baked->ground, *level.ground, index, link(index), placing_distance_);
  }

  level.charts.clear();
  for (AreaFilter filter : filters_.first(tally_[0].filter_count)) {
    filter.allowed &= ~closed_areas();
    const Access access = access_for(*level.ground, filter.allowed);
    auto known = std::find_if(level.regions.begin(), level.regions.end(),
                              [&](const auto& each) { return each.first == access.open; });
    if (known == level.regions.end()) {
      known = level.regions.emplace(known, access.open, std::make_shared<Regions>(*level.ground, access));
    }
    level.charts.emplace_back(*level.ground, known->second, filter, level.links);
  }
  std::erase_if(level.regions, [](const auto& each) { return each.second.use_count() == 1; });
}

void Atlas::count_bytes() {
  bytes_ = 0;
  for (const Level& level : levels_) {
    bytes_ += sizeof(Level) + level.carved.bytes() + level.links.capacity() * sizeof(PlacedLink);
    if (level.own_ground != nullptr) bytes_ += level.own_ground->bytes(&level.baked->ground);
    for (const auto& [open, regions] : level.regions)
      bytes_ += regions != level.baked->regions ? regions->bytes() : 0;
    for (const Chart& chart : level.charts) bytes_ += chart.bytes();
  }
}

std::uint64_t Atlas::fingerprint() const {
  std::uint64_t hash = 1;
  for (const NavMesh& mesh : meshes_) hash = mix(hash + mesh.hash());
  return hash;
}

}  // namespace throng
