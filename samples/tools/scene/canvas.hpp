#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "throng/debug_draw.hpp"
#include "throng/status.hpp"

namespace throng::samples {

/// Debug drawing into an image, seen from above with X to the right and Z down. Later shapes cover
/// earlier ones.
class Canvas final : public DebugDraw {
 public:
  Canvas(int width, int height, Color background);

  /// Shows the world point `origin` at a pixel, from now on. At first a metre is a pixel.
  void look(Vec3 origin, float left, float top, float pixels_per_metre);
  /// Smaller discs are drawn this large, so that they show.
  void set_least_radius(float pixels) { least_radius_ = pixels; }

  void triangle(Vec3 a, Vec3 b, Vec3 c, Color color) override;
  void line(Vec3 a, Vec3 b, Color color) override;
  void disc(Vec3 center, float radius, Color color) override;

  /// These two take pixels. Letters are about 8 pixels high for each unit of `size`.
  void rectangle(float left, float top, float width, float height, Color color);
  float text(float left, float top, std::string_view text, int size, Color color);

  Status save_png(const std::string& path) const;

 private:
  Vec3 to_pixels(Vec3 point) const { return point * scale_ + offset_; }
  void blend(int x, int y, Color color, float coverage);
  template <typename Coverage>
  void paint(Vec3 low, Vec3 high, Color color, const Coverage& coverage);

  int width_, height_;
  std::vector<std::uint8_t> rgb_;
  Vec3 offset_;
  float scale_ = 1;
  float least_radius_ = 1;
};

/// Three bytes for each pixel, from the top row down. A failed write leaves the old file.
Status write_png(const std::string& path, int width, int height, const std::uint8_t* rgb);

}  // namespace throng::samples
