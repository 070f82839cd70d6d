#pragma once

#include "agents/bypass.hpp"
#include "agents/link_traffic.hpp"
#include "agents/mesh_ground.hpp"
#include "agents/passages.hpp"
#include "agents/planner.hpp"
#include "core/navigator.hpp"
#include "dynamic/transaction.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// The kernel's navigator on a navmesh, and what is behind the host's Navigation.
class MeshNavigator final : public Navigator, public Navigation {
 public:
  MeshNavigator(Core& world, NavigatorView writes, const NavigationDef& def);

  Status check(const AgentDef& def) const override;
  void add(Slot slot, const AgentDef& def) override;
  void remove(Slot slot) override;
  Status teleport(Slot slot, Vec3 position) override;
  bool keeps_ground(Slot slot, const Body& body) const override;
  void write_position(Slot slot, Vec3 position) override;

  void step() override;
  void follow(const Selection& who, std::uint32_t worker) override;
  void follow_distant(const Selection& who, std::uint32_t worker) override;
  void search_bypass(std::uint32_t worker) override;
  void change_detail(const Selection& who) override;
  void constrain(const Selection& who, const Targets& targets, std::uint32_t worker) override;
  Holdup holdup_of(Slot slot) const override;
  void test_sight(std::span<const SightLine> lines, std::span<std::uint8_t> clear,
                  std::uint32_t worker) override;
  Vec3 end_of_sight(const SightLine& line) override;
  bool has_level_sight() const override { return navmesh.sight_mesh() != nullptr; }
  void test_level_rays(std::span<const LevelRay> rays, std::span<std::uint8_t> clear) const override;
  Blocking find_blocker(const LevelRay& ray) const override;
  GroundQueries& queries() override { return ground_; }
  bool has_many_floors() const override { return navmesh.has_many_floors(); }
  bool has_mesh() const override { return true; }

  void save(Writer& writer) const override;
  Status load(const Container& file, LoadReport& report) override;
  std::uint64_t fingerprint() const override { return navmesh.fingerprint(); }
  std::size_t rollback_size() const override { return navmesh.rollback_size(); }
  void take_rollback(std::span<std::byte> image) const override { navmesh.take_rollback(image); }
  Status restore_ground(const std::byte* state, std::span<const std::byte> own) override;
  void restore_rollback(std::span<const std::byte> image) override;
  std::size_t bytes_outside_arena() const override { return navmesh.bytes_outside_arena(); }

  void end_load(const Status& outcome) override;

  /// Commits the transaction if it went well and the planner can make room for it too, or else rolls it back.
  Status finish(NavMeshTransaction& transaction, const Status& outcome);
  /// Brings the searches and routes into line with a transaction that has been committed.
  void ground_changed(const NavMeshTransaction& transaction);
  /// The same for an agent whose filter has changed, which then also looks for a better route.
  void filter_changed(Slot slot);

  Core& core;
  DynamicNavMesh navmesh;
  Routes routes;
  Planner planner;
  LinkTraffic traffic;
  Passages passages;
  Bypasses bypasses;

 private:
  Result<NavLocation> ground_for(Vec3 position, const Body& body, AreaFilterId filter) const;
  std::uint32_t mesh_for(const Body& body) const { return navmesh.mesh_for(body.radius, body.height); }
  /// For those of a block whose turn it is to think again of the crowds ahead. Returns whose lanes to
  /// measure.
  BlockMask review(const Selection& who, std::uint32_t worker);
  Expired expired_among(const Selection& who) const;
  void update_guidance(Slot base, const Expired& expired, const BlockMask& lanes, std::uint32_t worker);
  void rebuild_tiles();
  void revise_routes(std::uint32_t mesh, const GroundChange& change);
  /// Has those of a block wait who have come to the edge of the loaded ground.
  void halt_at_frontier(SlotRange slots);
  Status load_routes(Reader& reader);
  Status load_passages(Reader reader);
  void place_again();

  MeshGround ground_{core, navmesh, routes, planner};
  std::uint32_t tiles_per_step_;
  std::optional<NavMeshTransaction> loading_;  ///< Open until the whole world has loaded.
};

}  // namespace throng
