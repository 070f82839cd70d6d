#include "rules/stealth.hpp"

#include "rules/combat.hpp"
#include "scene/json.hpp"

namespace throng::samples {
namespace {

/// One who crouches has this share of its height and speed, and is that much harder to make out.
constexpr float kCrouchShare = 0.55F;

class Stealth final : public Rules {
 public:
  explicit Stealth(std::vector<IntruderAction> script) : script_(std::move(script)) {}

  Status start(Simulation& simulation) override {
    const auto intruders = agents_with_profile(simulation, "intruder");
    THRONG_TRY(intruders);
    intruders_ = *intruders;
    upright_ = simulation.agent_def(*simulation.find_profile("intruder")).body;
    return {};
  }

  Status before_step(Simulation& simulation) override {
    for (const IntruderAction& action : script_) {
      if (!is_time(simulation, action.at)) continue;
      for (const AgentId intruder : intruders_) {
        if (simulation.world().contains(intruder)) THRONG_TRY(act(simulation.world(), intruder, action));
      }
    }
    return {};
  }

 private:
  Status act(World& world, AgentId intruder, const IntruderAction& action) const {
    if (action.crouch) {
      const float share = *action.crouch ? kCrouchShare : 1;
      Body body = upright_;
      body.height *= share;
      body.speed *= share;
      THRONG_TRY(world.set_body(intruder, body));
      THRONG_TRY(world.senses().set_visibility(intruder, share));
    }
    if (action.walk_to) THRONG_TRY(world.move_to(intruder, *action.walk_to));
    return action.leave ? world.remove_agent(intruder) : Status{};
  }

  std::vector<IntruderAction> script_;
  std::vector<AgentId> intruders_;
  Body upright_;
};

}  // namespace

std::vector<IntruderAction> read_stealth(const JsonValue& settings) {
  std::vector<IntruderAction> script;
  for (const JsonValue& json : settings["intruder"].items()) {
    IntruderAction& action = script.emplace_back();
    json["at"].required().read(action.at, 0, kLargestSetting);
    if (const JsonValue crouch = json["crouch"]) crouch.read(action.crouch.emplace());
    if (const JsonValue goal = json["walk_to"]) goal.read(action.walk_to.emplace());
    json["leave"].read(action.leave);
  }
  return script;
}

RulesMaker stealth_rules(const std::vector<IntruderAction>& script) {
  return [script] { return std::make_unique<Stealth>(script); };
}

}  // namespace throng::samples
