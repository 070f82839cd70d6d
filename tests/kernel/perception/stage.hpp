// A small open world in which tests place watchers, targets and walls.
#pragma once

#include <algorithm>
#include <vector>

#include "base/math.hpp"
#include "tests/support/checks.hpp"
#include "throng/world.hpp"

namespace throng::test {

inline constexpr float kDt = 1.0F / 30;
inline constexpr std::uint8_t kEnemy = 1;
inline constexpr std::uint32_t kEnemies = 1U << kEnemy;

/// Walls that block sight and sound, but not walking.
class Walls final : public SightTester {
 public:
  void add(Vec2 from, Vec2 to) { walls_.emplace_back(from, to); }

  bool clear_between(Vec3 from, Vec3 to) const {
    return std::none_of(walls_.begin(), walls_.end(), [&](const auto& wall) {
      const auto splits = [](Vec2 a, Vec2 b, Vec2 p, Vec2 q) {
        return cross(b - a, p - a) * cross(b - a, q - a) < 0;
      };
      return splits(wall.first, wall.second, flat(from), flat(to)) &&
             splits(flat(from), flat(to), wall.first, wall.second);
    });
  }

  void test(std::span<const SightRay> rays, std::span<std::uint8_t> clear) override {
    ++calls;
    last_rays.assign(rays.begin(), rays.end());
    for (std::size_t i = 0; i < rays.size(); ++i) clear[i] = clear_between(rays[i].from, rays[i].to) ? 1 : 0;
  }

  int calls = 0;
  std::vector<SightRay> last_rays;

 private:
  std::vector<std::pair<Vec2, Vec2>> walls_;
};

/// Its agents stand wherever they are put. Watchers are of faction 0 and face +Z.
struct Stage {
  explicit Stage(const WorldDef& def = {}) : world(must(World::create(def))) {}

  SenseProfileId profile(const SenseProfile& def) { return must(world.senses().add_profile(def)); }
  AgentId watcher(SenseProfileId senses, Vec3 position = {}) {
    return must(
        world.add_agent({.position = position, .body = {.mover = Mover::immovable}, .senses = senses}));
  }
  AgentId watcher(const SenseProfile& def, Vec3 position = {}) { return watcher(profile(def), position); }
  AgentId target(Vec3 position, std::uint8_t faction = kEnemy) {
    return must(world.add_agent({.position = position, .body = {.mover = Mover::host}, .faction = faction}));
  }
  void put(AgentId agent, Vec3 position) { ASSERT_OK(world.write_position(agent, position)); }
  void wall(Vec2 from, Vec2 to) {
    walls.add(from, to);
    ASSERT_OK(world.senses().set_sight_tester(&walls));
  }

  void step(float dt = kDt) {
    ASSERT_OK(world.step(dt));
    events.insert(events.end(), world.events().begin(), world.events().end());
  }
  void run(float seconds) {
    for (long left = std::lround(seconds / kDt); left > 0; --left) step();
  }
  /// Long enough for everyone with the default reaction time to have had a turn.
  void turn() { run(0.3F); }

  std::vector<KnownThing> known(AgentId agent) const {
    std::vector<KnownThing> things(kMaxKnownThings);
    things.resize(world.senses().knowledge(agent, things));
    return things;
  }
  bool sees(AgentId agent, AgentId other) const {
    const std::vector<KnownThing> things = known(agent);
    return std::any_of(things.begin(), things.end(), [&](const KnownThing& thing) {
      return thing.source == other && !thing.kind && thing.seen && !thing.lost;
    });
  }
  long count(EventKind kind) const {
    return std::count_if(events.begin(), events.end(),
                         [&](const Event& event) { return event.kind == kind; });
  }

  Walls walls;
  World world;
  std::vector<Event> events;
};

}  // namespace throng::test
