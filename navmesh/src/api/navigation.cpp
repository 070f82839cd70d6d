// The host's calls. Each checks everything before it changes anything.
#include "throng/navigation.hpp"

#include "agents/mesh_navigator.hpp"
#include "base/heap_guard.hpp"
#include "base/range.hpp"
#include "jobs/float_mode.hpp"
#include "query/funnel.hpp"

namespace throng {
namespace {

MeshNavigator& inside(Navigation& navigation) { return static_cast<MeshNavigator&>(navigation); }
const MeshNavigator& inside(const Navigation& navigation) {
  return static_cast<const MeshNavigator&>(navigation);
}

/// Runs change(NavMeshTransaction&), which returns a Status, and then before_routes() if that worked.
template <typename Change, typename Then>
Status change_ground(MeshNavigator& navigator, const Change& change, const Then& before_routes) {
  const FloatMode mode;
  NavMeshTransaction transaction(navigator.navmesh, navigator.core.clock().tick);
  THRONG_TRY(navigator.finish(transaction, guard_heap([&] { return change(transaction); })));
  before_routes();
  navigator.ground_changed(transaction);
  return {};
}

template <typename Change>
Status change_ground(MeshNavigator& navigator, const Change& change) {
  return change_ground(navigator, change, [] {});
}

template <typename Edit, typename... Then>
Status edit_settings(MeshNavigator& navigator, const Edit& edit, const Then&... before_routes) {
  return change_ground(
      navigator, [&](NavMeshTransaction& transaction) { return transaction.edit_settings(edit); },
      before_routes...);
}

class Factory final : public NavigatorFactory {
 public:
  explicit Factory(const NavigationDef& def) : def_(def) {}

  Result<Navigator*> make(Core& core, NavigatorView writes) const override {
    if (def_.meshes.empty() || def_.meshes.size() > kMaxMeshes) {
      return Status::error(def_.meshes.empty() ? StatusCode::invalid_argument : StatusCode::capacity,
                           "NavigationDef::meshes has %zu meshes, and must have 1 to %u", def_.meshes.size(),
                           kMaxMeshes);
    }
    THRONG_TRY(check_range(def_.quick_search_nodes, 64, 1000000, "NavigationDef::quick_search_nodes"));
    THRONG_TRY(check_range(def_.search_slots, 1, 64, "NavigationDef::search_slots"));
    THRONG_TRY(check_range(def_.corridor_polygons, 30, 30000, "NavigationDef::corridor_polygons"));
    THRONG_TRY(check_range(def_.tiles_per_step, 1, UINT32_MAX, "NavigationDef::tiles_per_step"));
    THRONG_TRY(check_range(def_.placing_distance, 0.01F, 1000, "NavigationDef::placing_distance"));
    THRONG_TRY(check_range(def_.max_filters, 1, 256, "NavigationDef::max_filters"));
    THRONG_TRY(check_range(def_.max_obstacles, 0, 65536, "NavigationDef::max_obstacles"));
    THRONG_TRY(check_range(def_.max_links, 0, 65536, "NavigationDef::max_links"));
    MeshNavigator* navigator = nullptr;
    if (!heap_suffices([&] { navigator = core.arena.make<MeshNavigator>(core, writes, def_); }))
      return heap_exhausted();
    if (core.arena.failed()) return navigator;
    const auto add_defaults = [](FilterTable& filters, LinkTable& links) {
      THRONG_TRY(filters.add({}));
      return links.take_links_of_mesh();
    };
    THRONG_TRY(edit_settings(*navigator, add_defaults));
    return navigator;
  }

 private:
  const NavigationDef& def_;
};

}  // namespace

// Here because it uses the heap, which the step's own file may not.
MeshNavigator::MeshNavigator(Core& world, NavigatorView writes, const NavigationDef& def)
    : core(world),
      navmesh(world.arena, world.jobs, def),
      routes(world, writes, navmesh, def),
      planner(world, routes, navmesh, def),
      traffic(world, routes, navmesh),
      passages(world, routes),
      bypasses(world, routes),
      tiles_per_step_(def.tiles_per_step) {}

Result<World> create_world(const WorldDef& world, const NavigationDef& def) {
  const FloatMode mode;
  return WorldAccess::create(world, Factory(def));
}

Navigation* navigation(World& world) {
  Navigator* navigator = WorldAccess::core(world).navigator;
  return navigator->has_mesh() ? static_cast<MeshNavigator*>(navigator) : nullptr;
}

const Navigation* navigation(const World& world) { return navigation(const_cast<World&>(world)); }

std::span<const NavMesh> Navigation::meshes() const { return inside(*this).navmesh.meshes(); }

Result<AreaFilterId> Navigation::add_filter(const AreaFilter& filter) {
  const FloatMode mode;
  MeshNavigator& self = inside(*this);
  THRONG_TRY(edit_settings(self, [&](FilterTable& filters, LinkTable&) { return filters.add(filter); }));
  return static_cast<AreaFilterId>(self.navmesh.filters().all().size() - 1);
}

Status Navigation::set_filter(AreaFilterId id, const AreaFilter& filter) {
  const FloatMode mode;
  MeshNavigator& self = inside(*this);
  const auto set = [&](FilterTable& filters, LinkTable&) { return filters.set(id, filter); };
  return edit_settings(self, set, [&] {
    self.core.agents.for_each_alive([&](Slot slot) {
      if (self.routes[slot].filter == id) self.filter_changed(slot);
    });
  });
}

Status Navigation::set_agent_filter(AgentId agent, AreaFilterId id) {
  const FloatMode mode;
  MeshNavigator& self = inside(*this);
  THRONG_TRY(self.core.agents.check(agent));
  THRONG_TRY(self.navmesh.filters().check(id));
  const Slot slot = agent.index;
  if (self.routes[slot].filter == id) return {};
  self.routes[slot].filter = id;
  if (self.routes.needs[slot] == SearchNeed::in_slot) self.routes.needs[slot] = SearchNeed::slot;
  self.filter_changed(slot);
  return {};
}

Status Navigation::set_area_open(std::uint8_t area, bool open) {
  const FloatMode mode;
  THRONG_TRY(check_range(area, 0, kAreaCount - 1, "area"));
  if (open == is_area_open(area)) return {};
  return edit_settings(inside(*this), [&](FilterTable& filters, LinkTable&) {
    filters.toggle_area(area);
    return Status();
  });
}

bool Navigation::is_area_open(std::uint8_t area) const {
  return area < kAreaCount && (inside(*this).navmesh.filters().closed_areas() >> area & 1) == 0;
}

Result<ObstacleId> Navigation::add_obstacle(const ObstacleDef& def) {
  const FloatMode mode;
  return inside(*this).navmesh.obstacles().add(def);
}

Status Navigation::move_obstacle(ObstacleId obstacle, Vec3 position, float yaw) {
  const FloatMode mode;
  return inside(*this).navmesh.obstacles().move(obstacle, position, yaw);
}

Status Navigation::remove_obstacle(ObstacleId obstacle) {
  const FloatMode mode;
  return inside(*this).navmesh.obstacles().remove(obstacle);
}

std::uint32_t Navigation::obstacle_count() const { return inside(*this).navmesh.obstacles().count(); }

std::uint32_t Navigation::pending_tiles() const {
  std::uint32_t count = 0;
  for (std::uint32_t mesh = 0; mesh < meshes().size(); ++mesh)
    count += inside(*this).navmesh.pending_tiles(mesh);
  return count;
}

Result<LinkId> Navigation::add_link(const LinkDef& def) {
  const FloatMode mode;
  MeshNavigator& self = inside(*this);
  LinkId id;
  THRONG_TRY(edit_settings(self, [&](FilterTable&, LinkTable& links) {
    return links.add(def, self.navmesh.baked_graph(0), self.navmesh.placing_distance(), id);
  }));
  return id;
}

Status Navigation::remove_link(LinkId link) {
  const FloatMode mode;
  MeshNavigator& self = inside(*this);
  THRONG_TRY(self.navmesh.links().check(link));
  Vec3 entries[kMaxMeshes][2];
  for (std::uint32_t mesh = 0; mesh < meshes().size(); ++mesh) {
    for (const int end : {0, 1})
      entries[mesh][end] = self.navmesh.entry_of(mesh, directed_link_id(link.index, end == 1));
  }
  const auto remove = [&](FilterTable&, LinkTable& links) {
    links.remove(link.index);
    return Status();
  };
  return edit_settings(self, remove, [&] {
    for_each_set(self.routes.link_stages, {0, self.core.agents.slot_count()}, [&](Slot slot) {
      const Route& route = self.routes[slot];
      if (self.traffic.is_crossing(slot) && link_of(route.directed_link) == link.index)
        self.traffic.turn_back(slot, entries[route.mesh][route.directed_link % 2]);
    });
  });
}

Status Navigation::add_chunk(const NavChunk& chunk) {
  return change_ground(inside(*this),
                       [&](NavMeshTransaction& transaction) { return transaction.add_chunk(chunk); });
}

Status Navigation::remove_tiles(const Bounds& region) {
  return change_ground(inside(*this),
                       [&](NavMeshTransaction& transaction) { return transaction.remove_tiles(region); });
}

bool Navigation::is_loaded(Vec3 point, std::uint32_t mesh) const {
  const FloatMode mode;
  if (mesh >= meshes().size() || !in_range(point)) return false;
  const Mesh& ground = inside(*this).navmesh.graph(mesh).mesh();
  const std::uint32_t tile = tile_at(ground, flat(point));
  return !ground.tiles[tile]->is_unloaded && distance_to_tile(ground, tile, flat(point)) <= ground.cell;
}

Result<std::vector<ChunkName>> Navigation::missing_chunks(std::span<const std::byte> save) const {
  const FloatMode mode;
  const Result<Container> file = WorldAccess::open_save(save);
  THRONG_TRY(file);
  return inside(*this).navmesh.missing_chunks(*file);
}

Result<LinkCrossing> Navigation::crossing(AgentId agent) const {
  const MeshNavigator& self = inside(*this);
  THRONG_TRY(self.core.agents.check(agent));
  if (self.traffic.is_crossing(agent.index)) return self.traffic.crossing(agent.index);
  return Status::error(StatusCode::invalid_argument, "agent %u is not on a link", agent.index);
}

Status Navigation::finish_link(AgentId agent) {
  const FloatMode mode;
  THRONG_TRY(crossing(agent).status());
  inside(*this).traffic.finish(agent.index);
  return {};
}

std::size_t Navigation::corners(AgentId agent, std::span<Vec3> out) const {
  const FloatMode mode;
  const MeshNavigator& self = inside(*this);
  const AgentTable& agents = self.core.agents;
  if (!agents.contains(agent) || agents.order[agent.index] != Order::move || out.empty()) return 0;
  const Route& route = self.routes[agent.index];
  if (route.ending == CorridorEnd::none) return 0;

  std::vector<PolyId> room(2 * std::size_t{route.corridor.length} + 32);
  PolyList chain(room);
  self.routes.read_chain(agent.index, route.corridor.length, chain);
  const FilteredView& view = self.routes.view(agent.index);
  const Vec2 from = flat(agents.position(agent.index));
  string_pull(view, chain, from, flat(route.end.at));
  std::size_t count = 0;
  for_each_corner(view.graph(), chain.all(), from, flat(route.end.at),
                  [&](const Corner& corner, std::uint32_t /*first*/) {
                    out[count++] = location_in(view.graph(), chain[corner.portal], corner.at).at;
                    return count < out.size();
                  });
  return count;
}

std::vector<NavPolygon> Navigation::polygons(std::uint32_t mesh) const {
  std::vector<NavPolygon> polygons;
  if (mesh >= meshes().size()) return polygons;
  const NavGraph& graph = inside(*this).navmesh.graph(mesh);
  graph.for_each_poly([&](PolyId id) {
    const Poly& poly = graph.mesh().poly(id);
    polygons.push_back({corners_of(poly), poly.area});
  });
  return polygons;
}

}  // namespace throng
