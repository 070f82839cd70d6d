#include "viewer/window.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <vector>

#include "viewer/widgets.hpp"

#include "scene/canvas.hpp"

namespace throng::samples {
namespace {

constexpr int kWidth = 1440, kHeight = 860;
constexpr int kLeastWidth = 800, kLeastHeight = 400;

Status failure(const char* what, const char* cause) {
  return Status::error(StatusCode::unsupported, "the viewer needs %s: %s", what, cause);
}

/// With no display SDL falls back on drivers that show nothing, where the viewer would seem to hang.
bool shows_nothing(const std::string& driver) { return driver == "offscreen" || driver == "dummy"; }

}  // namespace

Result<std::unique_ptr<Window>> Window::open(const std::string& title) {
  std::unique_ptr<Window> made(new Window);
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || shows_nothing(SDL_GetCurrentVideoDriver())) {
    return failure("a display", "none was found; `throng run --picture F.png` draws without one");
  }
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  SDL_Rect screen{0, 0, kWidth, kHeight};
  SDL_GetDisplayUsableBounds(0, &screen);
  made->window_ = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   std::min(kWidth, screen.w), std::min(kHeight, screen.h),
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (made->window_ != nullptr) made->context_ = SDL_GL_CreateContext(made->window_);
  if (made->context_ == nullptr) return failure("OpenGL 3.3", SDL_GetError());
  SDL_SetWindowMinimumSize(made->window_, kLeastWidth, kLeastHeight);
  SDL_GL_SetSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  set_style();
  ImGui_ImplSDL2_InitForOpenGL(made->window_, made->context_);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  return made;
}

Window::~Window() {
  if (context_ != nullptr) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context_);
  }
  if (window_ != nullptr) SDL_DestroyWindow(window_);
  SDL_Quit();
}

Pixel Window::size() const {
  int width = 0, height = 0;
  SDL_GetWindowSize(window_, &width, &height);
  return {static_cast<float>(width), static_cast<float>(height)};
}

float Window::density() const {
  int width = 0;
  SDL_GL_GetDrawableSize(window_, &width, nullptr);
  return static_cast<float>(width) / std::max(size().x, 1.0F);
}

void Window::begin_panels() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
}

void Window::draw_panels() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Status Window::save_screenshot(const std::string& path) const {
  int width = 0, height = 0;
  SDL_GL_GetDrawableSize(window_, &width, &height);
  std::vector<std::uint8_t> rgb(std::size_t{3} * width * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  for (int row = 0; row < height; ++row)
    glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE, &rgb[std::size_t{3} * width * row]);
  return write_png(path, width, height, rgb.data());
}

void Window::present() { SDL_GL_SwapWindow(window_); }

}  // namespace throng::samples
