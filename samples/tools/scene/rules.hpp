// A scene can name game rules: "rules": {"name": "sentries", ...their settings}. They play the part
// of the game round the world: health, weapons, a scripted player.
#pragma once

#include <functional>
#include <memory>

#include "throng/status.hpp"
#include "throng/world.hpp"

namespace throng::samples {

class JsonValue;
class Simulation;
struct Scene;

/// Rules keep all that changes in the world (in blackboard columns, say) and take their time from
/// it, so that a save file or a rollback image of the world is the whole game.
class Rules {
 public:
  virtual ~Rules() = default;

  /// Adds what the scene's file leaves to them, such as a generated level, once that has been read.
  virtual Status generate(Scene& /*scene*/) const { return {}; }
  /// Raises capacities, such as for agents that the rules add, before the world is made.
  virtual void adjust(WorldDef& /*def*/) {}
  /// Registers columns and leaves. No behavior has been compiled and no agent added yet.
  virtual Status set_up(Simulation& /*simulation*/) { return {}; }
  /// The scene's agents are there and have their orders.
  virtual Status start(Simulation& /*simulation*/) { return {}; }
  virtual Status before_step(Simulation& /*simulation*/) { return {}; }
  /// World::events holds the step's events.
  virtual Status after_step(Simulation& /*simulation*/) { return {}; }
  /// Gives the world what it needs to load the save file.
  virtual Status before_load(Simulation& /*simulation*/, std::span<const std::byte> /*save*/) { return {}; }
  /// Seconds at which the last thing that they have planned happens.
  virtual double last_event_time() const { return 0; }
};

/// Makes fresh rules for each simulation of a scene.
using RulesMaker = std::function<std::unique_ptr<Rules>()>;

/// Reads a scene's "rules" object. samples/games/catalog.cpp lists the names that it knows.
RulesMaker read_rules(const JsonValue& settings);

}  // namespace throng::samples
