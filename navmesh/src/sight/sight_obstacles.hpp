// A world's obstacles as solids that block sight.
#pragma once

#include <cstdint>
#include <span>

#include "base/arena.hpp"
#include "base/stream.hpp"
#include "carve/obstacle_shape.hpp"
#include "core/navigator.hpp"
#include "sight/boxes.hpp"

namespace throng {

/// An implicit hierarchy of boxes, in the arena's state. A change refits one path of it, and after many the
/// obstacles are sorted along a Morton curve again. No answer depends on that order.
class SightObstacles {
 public:
  static constexpr std::uint32_t kMaxLevels = 6;

  /// With a capacity of 0 it ignores all changes.
  SightObstacles(Arena& arena, std::uint32_t capacity);

  void add(std::uint32_t slot, const Obstacle& obstacle, bool see_through);
  void move(std::uint32_t slot, const Obstacle& obstacle);
  void remove(std::uint32_t slot);

  /// Which are see-through. The meshes store their shapes.
  void save(Writer& writer) const;
  /// Removes all, and leaves it to move() to put each back.
  Status load(const Container& file);

  bool any() const { return !tally_.empty() && tally_[0].opaque > 0; }
  struct Hit {
    std::uint32_t slot;
    float share;  ///< Of the ray; above 1 if it hits none.
  };
  Hit first_hit(const LevelRay& ray) const;

  // For the kernel. Level 0 has the obstacles' own boxes, by place, and the top level has a single node.
  std::uint32_t top_level() const;
  const Boxes& boxes(std::uint32_t level, std::uint32_t index) const {
    return boxes_[level_start_[level] + index];
  }
  bool blocks(std::uint32_t place, const LevelRay& ray) const;

 private:
  enum class State : std::uint32_t { absent, opaque, see_through };
  struct Solid {
    Obstacle shape;
    Vec2 turn;  ///< The cosine and sine of its yaw.
    State state;
    std::uint32_t place;
  };
  struct Tally {
    std::uint32_t end;  ///< Slots from here on have never been used. Those before have the places before.
    std::uint32_t opaque, changes;
  };

  void set(std::uint32_t slot, const Obstacle& obstacle, State state);
  void clear();
  void refit(const Solid& solid);
  void sort();

  std::uint32_t level_count_ = 0;
  std::uint32_t level_start_[kMaxLevels + 1] = {};
  std::span<Tally> tally_;
  std::span<Solid> solids_;
  std::span<std::uint32_t> slot_at_;
  std::span<Boxes> boxes_;
  std::span<std::uint64_t> keys_;
};

}  // namespace throng
