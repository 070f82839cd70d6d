#pragma once

#include <memory>
#include <string>

#include "throng/status.hpp"
#include "viewer/camera.hpp"

struct SDL_Window;

namespace throng::samples {

/// An SDL window with OpenGL 3.3 and Dear ImGui set up on it. There can be only one.
class Window {
 public:
  static Result<std::unique_ptr<Window>> open(const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Its bottom right corner.
  Pixel size() const;
  /// Device pixels for each of the window's units.
  float density() const;

  void begin_panels();
  void draw_panels();
  /// Writes what has been drawn since the last present(), as a PNG.
  Status save_screenshot(const std::string& path) const;
  void present();

 private:
  Window() = default;

  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace throng::samples
