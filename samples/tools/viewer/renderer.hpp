// Throng's debug drawing on OpenGL 3.3.
#pragma once

#include <cstdint>
#include <vector>

#include "throng/debug_draw.hpp"
#include "throng/status.hpp"
#include "viewer/camera.hpp"

namespace throng::samples {

/// Collects shapes and keeps them on the GPU, where they can be drawn any number of times.
class Layer final : public DebugDraw {
 public:
  Layer();
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  ~Layer();

  /// A line from the middle of the last disc is that disc's heading, and becomes a spot on it.
  void line(Vec3 a, Vec3 b, Color color) override;
  void triangle(Vec3 a, Vec3 b, Vec3 c, Color color) override;
  /// One vertex, shaded as a ball.
  void disc(Vec3 center, float radius, Color color) override;

  /// Replaces what the GPU holds with the shapes given since the last call.
  void upload();

 private:
  friend class Renderer;

  struct Vertex {
    Vec3 position;
    Color color;
    float radius = 0, heading_x = 0, heading_z = 0;
  };
  struct Buffer {
    std::vector<Vertex> waiting;
    unsigned array = 0, buffer = 0;
    int uploaded = 0;

    void draw(unsigned primitive) const;
  };

  Buffer triangles_, lines_, discs_;
};

/// Needs a current context, and what it makes ends with that context.
class Renderer {
 public:
  enum class Depth : std::uint8_t {
    solid,   ///< Hides and is hidden.
    decal,   ///< Lies on a solid.
    hidden,  ///< Only what solids hide, faintly.
    on_top,  ///< Shows through everything.
  };

  static Result<Renderer> create();

  /// Clears the window and aims at the camera's area. `density` is device pixels to a window unit.
  void begin(const Camera& camera, float window_height, float density);
  void draw(const Layer& layer, Depth depth) const;

 private:
  Renderer() = default;

  unsigned flat_ = 0, ball_ = 0;
  float density_ = 1;
};

}  // namespace throng::samples
