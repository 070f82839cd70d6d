#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/simulation.hpp"
#include "throng/debug_draw.hpp"

namespace throng::samples {

class Canvas;

/// A run seen from above: the level, the agents by group with their trails, and where it was crowded.
class Picture {
 public:
  explicit Picture(const Simulation& simulation) : simulation_(simulation) {}

  /// Call it at the start and after each step.
  void record();
  Status save(const std::string& path) const;

 private:
  struct Frame {
    std::uint64_t tick;
    std::vector<Vec3> positions;
  };

  Bounds extent() const;
  void draw_ground(Canvas& canvas) const;
  void draw_crowd(Canvas& canvas) const;
  void draw_trails(Canvas& canvas, std::size_t group) const;
  void draw_legend(Canvas& canvas, float width) const;
  float draw_density(Canvas& canvas, const Bounds& bounds) const;
  void draw_flow(Canvas& canvas, const Bounds& bounds) const;

  const Simulation& simulation_;
  std::vector<Frame> frames_;
  std::uint64_t stride_ = 3;  ///< Ticks between frames. It doubles to keep a long run's memory down.
};

}  // namespace throng::samples
