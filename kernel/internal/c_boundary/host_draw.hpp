// A ThrongDebugDraw as a DebugDraw.
#pragma once

#include "c_boundary/sized.hpp"
#include "throng/c/debug.h"
#include "throng/debug_draw.hpp"

namespace throng::c {

class HostDraw final : public DebugDraw {
 public:
  Status adopt(const ThrongDebugDraw* host) {
    Zeros defaults;
    return read_sized("ThrongDebugDraw", host, defaults, host_);
  }

  void line(Vec3 a, Vec3 b, Color color) override {
    if (host_.line != nullptr) host_.line(host_.user, to_c(a), to_c(b), std::bit_cast<ThrongColor>(color));
  }
  void triangle(Vec3 a, Vec3 b, Vec3 c, Color color) override {
    if (host_.triangle != nullptr)
      host_.triangle(host_.user, to_c(a), to_c(b), to_c(c), std::bit_cast<ThrongColor>(color));
  }
  void disc(Vec3 center, float radius, Color color) override {
    if (host_.disc == nullptr) return DebugDraw::disc(center, radius, color);
    host_.disc(host_.user, to_c(center), radius, std::bit_cast<ThrongColor>(color));
  }

 private:
  ThrongDebugDraw host_{};
};

/// As `guarded`, with the host's renderer as the body's argument.
template <typename Body>
ThrongStatus drawing(const ThrongDebugDraw* host, ThrongError* error, const Status& arguments, Body body) {
  return guarded(error, arguments, [&] {
    HostDraw out;
    THRONG_TRY(out.adopt(host));
    return body(out);
  });
}

}  // namespace throng::c
