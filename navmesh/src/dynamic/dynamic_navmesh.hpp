// One world's meshes with its obstacles, filters and links, and the charts that follow from them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/arena.hpp"
#include "query/a_star.hpp"
#include "query/baked_graph.hpp"

namespace throng {

/// What rebuilding did to one mesh's polygons.
class Renumbering {
 public:
  /// No change.
  Renumbering() = default;
  Renumbering(Mesh before, const GroundMap& after, std::span<const std::uint32_t> rebuilt,
              std::span<const std::uint32_t> repatched);

  bool empty() const { return tiles_.empty(); }
  const Mesh& before() const { return before_; }
  /// Whether the tile's patch was replaced.
  bool repatched(std::uint32_t tile) const { return !empty() && tiles_[tile] != kUntouched; }
  bool rebuilt(std::uint32_t tile) const { return !empty() && tiles_[tile] < kSamePolygons; }
  /// The id that a polygon has now; kNoPoly if its shape changed.
  PolyId operator()(PolyId old) const {
    return rebuilt(tile_of(old)) ? ids_[tiles_[tile_of(old)] + index_of(old)] : old;
  }

 private:
  static constexpr std::uint32_t kUntouched = 0xFFFFFFFF;
  static constexpr std::uint32_t kSamePolygons = kUntouched - 1;
  Mesh before_;
  std::vector<std::uint32_t> tiles_;  ///< One of those two, or where the tile starts in ids_.
  std::vector<PolyId> ids_;
};

/// The charts are a pure function of the state, whatever its history. Calls that change it check their
/// arguments; bringing the agents' routes into line is the caller's job.
///
/// A call that sets it up, loads or restores it, rebuilds tiles, or changes filters, areas or links opens a
/// change, which the caller must close with end_change(), whatever the call returned.
class Atlas {
 public:
  Atlas(Arena& arena, Jobs& jobs, const NavigationDef& def);
  /// Call it once, if the arena has not failed.
  Status set_up();

  /// Whether the open change has replaced charts.
  bool is_redrawn() const;
  /// Unless `keep`, all goes back to how it was before the change. It allocates nothing.
  void end_change(bool keep);

  std::span<const NavMesh> meshes() const { return meshes_; }
  /// The first that is wide enough, whatever its height.
  std::uint32_t mesh_for(float radius) const;
  /// See NavigationDef::meshes.
  std::uint32_t mesh_for(float radius, float height) const;
  const GroundMap& baked_ground(std::uint32_t mesh) const { return levels_[mesh].baked->ground; }
  const GroundMap& ground(std::uint32_t mesh) const { return *levels_[mesh].ground; }
  const Chart& chart(std::uint32_t mesh, AreaFilterId filter) const {
    return levels_[mesh].drawing.charts[static_cast<std::size_t>(filter)];
  }
  bool has_many_floors() const {
    return std::ranges::any_of(levels_, [](const Level& level) { return level.baked->has_many_floors; });
  }
  float placing_distance() const { return placing_distance_; }
  /// Enough for a search on any chart.
  SearchSize search_size() const;

  Status check(AreaFilterId id) const;
  Result<AreaFilterId> add_filter(const AreaFilter& filter);
  Status set_filter(AreaFilterId id, const AreaFilter& filter);
  std::uint64_t closed_areas() const { return tally_[0].closed_areas; }
  Status set_closed_areas(std::uint64_t areas);

  Result<LinkId> add_link(const LinkDef& def);
  Status check(LinkId id) const;
  Status remove_link(std::uint32_t index);
  std::uint32_t link_capacity() const { return static_cast<std::uint32_t>(links_.size()); }
  /// Indices from here on have never been used.
  std::uint32_t link_end() const { return tally_[0].link_end; }
  bool has_link(std::uint32_t index) const { return index < link_end() && links_[index].used; }
  const LinkDef& link(std::uint32_t index) const { return links_[index].def; }
  LinkId link_id(std::uint32_t index) const { return {index, links_[index].generation}; }
  /// On the ground if it has any there.
  Vec3 entry_of(std::uint32_t mesh, HopId hop) const;

  Result<ObstacleId> add_obstacle(const ObstacleDef& def);
  Status move_obstacle(ObstacleId id, Vec3 position, float yaw);
  Status remove_obstacle(ObstacleId id);
  std::uint32_t obstacle_count() const { return tally_[0].obstacle_count; }
  std::uint32_t pending_tiles(std::uint32_t mesh) const { return levels_[mesh].carved.pending(); }

  struct Rebuilt {
    Renumbering renumbering;
    std::uint32_t tiles, pieces_lost;
  };
  Result<Rebuilt> rebuild(std::uint32_t mesh, std::uint32_t most_tiles);

  std::uint64_t fingerprint() const;
  void save(Writer& writer) const;
  Status load(const Container& file, bool same_level);
  std::size_t rollback_size() const;
  void take_rollback(std::span<std::byte> image) const;
  /// Comes before the arena's `state` is copied back, and takes from that what it needs.
  Status restore_rollback(const Arena& arena, const std::byte* state, std::span<const std::byte> image);
  std::size_t bytes_outside_arena() const { return bytes_; }

 private:
  struct Tally {
    std::uint64_t closed_areas;
    std::uint64_t settings_hash;  ///< Of the filters, links and closed areas.
    std::uint32_t filter_count, link_end, obstacle_end, obstacle_count;
  };
  struct Link {
    LinkDef def;
    std::uint32_t generation;
    bool used;
    bool came_with_mesh;
  };
  struct Settings {
    Tally tally;
    std::vector<AreaFilter> filters;
    std::vector<Link> links;
  };
  /// What follows from a level's ground and the settings.
  struct Drawing {
    std::vector<std::pair<std::uint64_t, std::shared_ptr<const Regions>>> regions;  ///< By Access::open.
    std::vector<PlacedLink> links;
    std::vector<Chart> charts;
  };
  /// What the open change has replaced in a level.
  struct Replaced {
    const GroundMap* ground = nullptr;  ///< Null if its patches are the same.
    Repatching repatching;
    std::optional<Drawing> drawing;
  };
  struct Level {
    const RouteTables* baked;
    CarvedMesh carved;
    const GroundMap* ground;
    std::unique_ptr<GroundMap> own_ground;  ///< From the first rebuild on.
    Drawing drawing;
    Replaced replaced;
  };

  Status check(ObstacleId id) const;
  Status make_room_for_obstacle();
  template <typename Change>
  Status change_settings(const Change& change);
  void remember_settings();
  void take_changes(Level& level, const TileChanges& changes);
  void settings_changed();
  void draw_charts(Level& level);
  static std::shared_ptr<const Regions> regions_for(const Level& level, Access access, Drawing& drawing);
  void count_bytes();
  void save_settings(Writer& writer) const;
  Status load_filters(Reader& reader);
  Status load_links(Reader& reader, bool same_level);
  Status take_links_of_mesh();
  void put_link(std::uint32_t index, const LinkDef& def, bool came_with_mesh);
  Status load_obstacles(Reader& reader, bool same_level);

  Jobs& jobs_;
  std::vector<NavMesh> meshes_;
  std::vector<Level> levels_;
  float placing_distance_;
  std::optional<Settings> replaced_settings_;  ///< By the open change.
  std::size_t bytes_ = 0;

  std::span<Tally> tally_;
  std::span<AreaFilter> filters_;
  std::span<Link> links_;
  std::span<std::uint32_t> obstacle_generations_;
};

Status validate(const LinkDef& def);

}  // namespace throng
