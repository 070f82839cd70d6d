// A software rasteriser: triangles by edge functions (Pineda 1988), and antialiased lines after Wu (1991), in
// floats and not his fixed point.
#include "scene/canvas.hpp"

#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scene/bounds.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

float edge_function(Vec3 a, Vec3 b, float x, float y) {
  return (b.x - a.x) * (y - a.z) - (b.z - a.z) * (x - a.x);
}

/// As stb_easy_font lays it out.
struct GlyphCorner {
  float x, y, z;
  std::uint8_t color[4];
};

}  // namespace

Canvas::Canvas(int width, int height, Color background)
    : width_(width), height_(height), rgb_(std::size_t{3} * width * height) {
  rectangle(0, 0, static_cast<float>(width), static_cast<float>(height), background);
}

void Canvas::look(Vec3 origin, float left, float top, float pixels_per_metre) {
  scale_ = pixels_per_metre;
  offset_ = Vec3{left, 0, top} - origin * scale_;
}

void Canvas::blend(int x, int y, Color color, float coverage) {
  if (x < 0 || y < 0 || x >= width_ || y >= height_ || coverage <= 0) return;
  const float share = std::min(coverage, 1.0F) * static_cast<float>(color.alpha) / 255;
  std::uint8_t* pixel = &rgb_[3 * (static_cast<std::size_t>(y) * width_ + x)];
  for (const std::uint8_t channel : {color.red, color.green, color.blue}) {
    *pixel = static_cast<std::uint8_t>(std::lrint(*pixel + share * static_cast<float>(channel - *pixel)));
    ++pixel;
  }
}

template <typename Coverage>
void Canvas::paint(Vec3 low, Vec3 high, Color color, const Coverage& coverage) {
  const auto pixel = [](float at, int size) {
    return static_cast<int>(std::clamp(at, 0.0F, static_cast<float>(size - 1)));
  };
  for (int y = pixel(low.z, height_); y <= pixel(high.z, height_); ++y) {
    for (int x = pixel(low.x, width_); x <= pixel(high.x, width_); ++x) {
      blend(x, y, color, coverage(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F));
    }
  }
}

void Canvas::triangle(Vec3 a, Vec3 b, Vec3 c, Color color) {
  std::array corners{to_pixels(a), to_pixels(b), to_pixels(c)};
  const float area = edge_function(corners[0], corners[1], corners[2].x, corners[2].z);
  if (area == 0) return;
  if (area < 0) std::swap(corners[1], corners[2]);
  const auto [low, high] = bounds_of(corners);
  paint(low, high, color, [&](float x, float y) {
    const float inside =
        std::min({edge_function(corners[0], corners[1], x, y), edge_function(corners[1], corners[2], x, y),
                  edge_function(corners[2], corners[0], x, y)});
    return inside >= 0 ? 1.0F : 0.0F;
  });
}

void Canvas::line(Vec3 a, Vec3 b, Color color) {
  a = to_pixels(a);
  b = to_pixels(b);
  const bool steep = std::abs(b.z - a.z) > std::abs(b.x - a.x);
  if (steep) {
    std::swap(a.x, a.z);
    std::swap(b.x, b.z);
  }
  if (a.x > b.x) std::swap(a, b);
  // Two pixels across for each one along, weighted by how much of it the line spans.
  const float far = static_cast<float>(std::max(width_, height_));
  const int last = static_cast<int>(std::clamp(b.x, -1.0F, far));
  for (int along = static_cast<int>(std::clamp(a.x, 0.0F, far)); along <= last && a.x < b.x; ++along) {
    const float from = std::max(a.x, static_cast<float>(along));
    const float to = std::min(b.x, static_cast<float>(along + 1));
    const float at = a.z + (b.z - a.z) * ((from + to) / 2 - a.x) / (b.x - a.x) - 0.5F;
    const int first = static_cast<int>(std::floor(std::clamp(at, -2.0F, far)));
    for (const int across : {first, first + 1}) {
      const float coverage = (to - from) * (1 - std::abs(at - static_cast<float>(across)));
      blend(steep ? across : along, steep ? along : across, color, coverage);
    }
  }
}

void Canvas::disc(Vec3 center, float radius, Color color) {
  const Vec3 at = to_pixels(center);
  const float reach = std::max(radius * scale_, least_radius_) + 0.5F;
  const Vec3 corner{reach, 0, reach};
  paint(at - corner, at + corner, color,
        [&](float x, float y) { return reach - std::hypot(x - at.x, y - at.z); });
}

void Canvas::rectangle(float left, float top, float width, float height, Color color) {
  const float right = left + width, bottom = top + height;
  paint({left, 0, top}, {right, 0, bottom}, color,
        [&](float x, float y) { return x >= left && x < right && y >= top && y < bottom ? 1.0F : 0.0F; });
}

float Canvas::text(float left, float top, std::string_view text, int size, Color color) {
  constexpr std::size_t kMostCornersPerLetter = 64;
  std::string letters(text);
  std::ranges::replace_if(
      letters, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  std::vector<GlyphCorner> corners(kMostCornersPerLetter * (letters.size() + 1));
  const int quads = stb_easy_font_print(0, 0, letters.data(), nullptr, corners.data(),
                                        static_cast<int>(corners.size() * sizeof(GlyphCorner)));
  const auto scale = static_cast<float>(size);
  for (int quad = 0; quad < quads; ++quad) {
    const GlyphCorner &low = corners[4 * quad], &high = corners[4 * quad + 2];
    rectangle(left + low.x * scale, top + low.y * scale, (high.x - low.x) * scale, (high.y - low.y) * scale,
              color);
  }
  return left + scale * static_cast<float>(stb_easy_font_width(letters.data()));
}

Status Canvas::save_png(const std::string& path) const {
  return write_png(path, width_, height_, rgb_.data());
}

Status write_png(const std::string& path, int width, int height, const std::uint8_t* rgb) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, width, height, 3, rgb, 3 * width) == 0) {
    return Status::error(StatusCode::out_of_memory, "%s: no memory to encode the picture", path.c_str());
  }
  return write_text(path, bytes);
}

}  // namespace throng::samples
