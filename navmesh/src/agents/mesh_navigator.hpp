#pragma once

#include "agents/link_traffic.hpp"
#include "agents/planner.hpp"
#include "core/navigator.hpp"
#include "throng/navigation.hpp"

namespace throng {

/// The kernel's navigator on a navmesh, and what is behind the host's Navigation.
class MeshNavigator final : public Navigator, public Navigation {
 public:
  MeshNavigator(Core& world, const NavigationDef& def);
  /// Call it once, if the arena has not failed.
  Status set_up();

  Status check(const AgentDef& def) const override;
  void add(Slot slot, const AgentDef& def) override;
  void remove(Slot slot) override;
  Status teleport(Slot slot, Vec3 position) override;
  bool keeps_ground(Slot slot, const Body& body) const override;
  void write_position(Slot slot, Vec3 position) override;

  void step() override;
  void follow(SlotRange slots, std::uint32_t worker) override;
  void constrain(SlotRange slots, const Targets& targets, std::uint32_t worker) override;
  void test_sight(std::span<const SightLine> lines, std::span<std::uint8_t> clear,
                  std::uint32_t worker) override;
  void pick_points(std::span<PointRequest> requests, std::uint32_t worker) override;
  bool has_many_floors() const override { return atlas.has_many_floors(); }
  bool has_mesh() const override { return true; }

  void save(Writer& writer) const override;
  Status load(const Container& file, LoadReport& report) override;
  std::uint64_t fingerprint() const override { return atlas.fingerprint(); }
  std::size_t rollback_size() const override { return atlas.rollback_size(); }
  void take_rollback(std::span<std::byte> image) const override { atlas.take_rollback(image); }
  Status restore_ground(const std::byte* state, std::span<const std::byte> own) override;
  void restore_rollback(std::span<const std::byte> image) override;
  std::size_t bytes_outside_arena() const override { return atlas.bytes_outside_arena(); }

  /// Ends the atlas's open change, given how it went. It stands if the planner can make room for it too.
  Status settle_ground_change(const Status& outcome);
  void end_ground_change(bool keep) override;
  /// Brings the searches and routes into line after filters, areas or links have changed.
  void settings_changed();

  Core& core;
  Atlas atlas;
  Routes routes;
  Planner planner;
  LinkTraffic traffic;

 private:
  Result<Place> ground_for(Vec3 position, const Body& body, AreaFilterId filter) const;
  std::uint32_t mesh_for(const Body& body) const { return atlas.mesh_for(body.radius, body.height); }
  /// Returns whether any changed.
  bool rebuild_tiles();
  void revise_routes(std::uint32_t mesh, const Renumbering& renumbering);
  Status load_routes(Reader& reader);
  void place_again();

  std::uint32_t tiles_per_step_;
};

}  // namespace throng
