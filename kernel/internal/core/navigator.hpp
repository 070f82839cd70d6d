#pragma once

#include <cstdint>
#include <span>

#include "core/subsystem.hpp"

namespace throng {

class GroundQueries;

/// A line along the ground from where an agent stands.
struct SightLine {
  static constexpr Slot kNobody = ~Slot{0};

  Slot from;
  Vec3 to;
  Slot target = kNobody;  ///< The agent who stands at `to`, if that is known.
};

/// A straight line through the air.
struct LevelRay {
  Vec3 from, to;
};

/// What a line of sight meets first.
struct Blocking {
  SightBlocker blocker = SightBlocker::none;
  Vec3 point;
  Handle<struct ObstacleTag> obstacle;
};

/// All that the kernel knows of the ground. In a step it is called per block or batch, never per agent.
///
/// Its step() is the plan phase. That takes and clears every AgentTable::route_request, and sooner or
/// later answers each in `route`. The crowd reads that answer, and ends the order with its event.
/// check() also refuses a position with no ground near it, and add() moves the agent onto the ground;
/// neither applies to an agent that the host moves.
class Navigator : public Subsystem {
 public:
  /// Moves the agent onto the ground nearest to `position`, or fails and changes nothing. Also called
  /// with the agent's own position after its size or mover changed. The world asks for the re-plan.
  virtual Status teleport(Slot slot, Vec3 position) = 0;
  /// False if that body belongs on other ground than the agent is on.
  virtual bool keeps_ground(Slot /*slot*/, const Body& /*body*/) const { return true; }
  /// World::write_position: slides a crowd agent, and puts a host-moved or link-crossing one there.
  virtual void write_position(Slot slot, Vec3 position) = 0;

  /// Brings their guidance columns up to date: corners, and the walls of all crowd agents.
  virtual void follow(const Selection& who, std::uint32_t worker) = 0;
  /// The same for distant agents, who need only their corners.
  virtual void follow_distant(const Selection& who, std::uint32_t worker) { follow(who, worker); }
  /// Serial work on what follow() has asked for. It runs beside avoidance, which reads no routes or guidance.
  virtual void search_bypass(std::uint32_t /*worker*/) {}
  /// For those who have become distant, or have come back.
  virtual void change_detail(const Selection& /*who*/) {}
  /// Moves each as near to its target as the ground allows, and sets its height. For the other slots of their
  /// groups, and for agents that stay, the target equals the position.
  virtual void constrain(const Selection& who, const Targets& targets, std::uint32_t worker) = 0;

  /// The passage, link or obstacle that keeps the agent from its goal, if one does.
  virtual Holdup holdup_of(Slot /*slot*/) const { return {}; }

  /// Sets clear[i] to whether no wall cuts lines[i]. Any task may call it for any agents.
  virtual void test_sight(std::span<const SightLine> lines, std::span<std::uint8_t> clear,
                          std::uint32_t worker) = 0;
  /// Where a line that test_sight() finds cut ends.
  virtual Vec3 end_of_sight(const SightLine& line) { return line.to; }
  /// Whether the level's triangles block sight, rather than the ground's edges. The next two need it.
  virtual bool has_level_sight() const { return false; }
  /// Sets clear[i] to whether no triangle or obstacle cuts rays[i]. Any task may call it.
  virtual void test_level_rays(std::span<const LevelRay> /*rays*/, std::span<std::uint8_t> /*clear*/) const {}
  virtual Blocking find_blocker(const LevelRay& /*ray*/) const { return {}; }
  /// What leaves can ask about the ground.
  virtual GroundQueries& queries() = 0;

  /// The one part of restoring a rollback image that can fail, and so the first: `state` is the arena's part
  /// of the image, and `own` is what take_rollback() wrote. On failure nothing has changed.
  virtual Status restore_ground(const std::byte* /*state*/, std::span<const std::byte> /*own*/) { return {}; }
  /// Follows every attempt to load a world. Unless that worked, the ground goes back to what it was, with no
  /// need of memory.
  virtual void end_load(const Status& /*outcome*/) {}

  /// Whether three or more agents could stand over each other.
  virtual bool has_many_floors() const = 0;
  /// False in open space. Without RTTI, this is how throng::navmesh knows its own navigator.
  virtual bool has_mesh() const = 0;

 protected:
  ~Navigator() = default;
};

}  // namespace throng
