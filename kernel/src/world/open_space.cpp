#include "world/open_space.hpp"

#include <algorithm>

#include "core/navigator.hpp"
#include "world/open_ground.hpp"

namespace throng {
namespace {

class OpenSpace final : public Navigator {
 public:
  OpenSpace(const AgentTable& agents, NavigatorView writes)
      : agents_(agents), writes_(writes), ground_(agents) {}

  Status check(const AgentDef& /*def*/) const override { return {}; }
  void add(Slot /*slot*/, const AgentDef& /*def*/) override {}
  void remove(Slot /*slot*/) override {}
  // A straight route takes no search, so follow() answers requests as it meets them.
  void step() override {}

  void save(Writer& writer) const override { writer.section("OPEN"); }
  Status load(const Container& file, LoadReport& report) override {
    if (file.has("OPEN")) return {};
    report.level_changed = true;
    for (Slot slot = 0; slot < agents_.slot_count(); ++slot) {
      if (agents_.is_dormant(slot)) writes_.orders.wake(slot);
      writes_.guidance.clear_walls(slot);
      writes_.guidance.lane[slot] = Lane::none;
      writes_.progress.link_use[slot] = LinkUse::none;
      if (agents_.order[slot] == Order::move) writes_.progress.request_route(slot, RouteRequest::replan);
    }
    return {};
  }
  std::uint64_t fingerprint() const override { return 0; }

  Status teleport(Slot slot, Vec3 position) override {
    writes_.position.set_position(slot, position);
    return {};
  }
  void write_position(Slot slot, Vec3 position) override { writes_.position.set_position(slot, position); }

  void follow(const Selection& who, std::uint32_t /*worker*/) override {
    const SlotRange slots = who.range();
    // Nobody's height changes here, so that of a goal does not count.
    std::copy_n(&agents_.y[slots.begin], slots.end - slots.begin, &writes_.guidance.end_y[slots.begin]);
    for (Slot slot = slots.begin; slot < slots.end; ++slot) {
      if (agents_.route_request[slot] == RouteRequest::none) continue;
      writes_.progress.route_request[slot] = RouteRequest::none;
      if (agents_.order[slot] != Order::move) continue;
      writes_.progress.route[slot] = RouteStatus::complete;
      writes_.guidance.guidance[slot] = Guidance::corner;
      writes_.guidance.corner_x[slot] = agents_.goal_x[slot];
      writes_.guidance.corner_z[slot] = agents_.goal_z[slot];
      writes_.guidance.beyond_corner[slot] = writes_.guidance.onward_x[slot] =
          writes_.guidance.onward_z[slot] = 0;
    }
  }

  void constrain(const Selection& who, const Targets& targets, std::uint32_t /*worker*/) override {
    for (const std::uint32_t group : SetBits(who.groups)) {
      const std::uint32_t first = group * kSlotsPerGroup;
      std::copy_n(targets.x + first, kSlotsPerGroup, &writes_.position.x[who.base + first]);
      std::copy_n(targets.z + first, kSlotsPerGroup, &writes_.position.z[who.base + first]);
    }
  }

  void test_sight(std::span<const SightLine> lines, std::span<std::uint8_t> clear,
                  std::uint32_t /*worker*/) override {
    std::fill_n(clear.begin(), lines.size(), 1);
  }

  GroundQueries& queries() override { return ground_; }

  bool has_many_floors() const override { return true; }
  bool has_mesh() const override { return false; }

 private:
  const AgentTable& agents_;
  NavigatorView writes_;
  OpenGround ground_;
};

}  // namespace

Result<Navigator*> OpenSpaceFactory::make(Core& core, NavigatorView writes) const {
  return core.arena.make<OpenSpace>(core.agents, writes);
}

}  // namespace throng
