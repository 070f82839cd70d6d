// The program behind `throng view`, which hands it the same arguments.
#include <SDL_events.h>
#include <SDL_timer.h>
#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <filesystem>

#include "command/view.hpp"
#include "scene/text.hpp"
#include "viewer/controls.hpp"
#include "viewer/panels.hpp"
#include "viewer/scene_renderer.hpp"
#include "viewer/status_text.hpp"
#include "viewer/window.hpp"

namespace throng::samples {
namespace {

// Milliseconds.
constexpr int kBetweenFileChecks = 250;
constexpr int kLongestRepeats = 500;
constexpr int kShortestFrame = 7;  // Where the driver does not wait for the screen.

constexpr int kFramesToSettle = 3;

View first_view(const ViewOptions& options, const Session& session, const Window& window) {
  View view{.extent = extent_of(session.simulation()), .budget_ms = options.budget_ms};
  view.camera.area = scene_area(window.size().x, window.size().y);
  view.show_everything();
  const Simulation& simulation = session.simulation();
  if (simulation.world().minds().behavior_count() == 0 && simulation.scene().groups.size() > 1) {
    view.color_by = ColorBy::group;
  }
  return view;
}

class Viewer {
 public:
  Viewer(const ViewOptions& options, Session& session, Window& window, Renderer renderer)
      : options_(options),
        session_(session),
        window_(window),
        renderer_(renderer),
        view_(first_view(options, session, window)) {}

  Status run() {
    std::uint64_t last_frame = SDL_GetTicks64(), last_check = last_frame;
    while (take_events()) {
      const std::uint64_t now = SDL_GetTicks64();
      if (now >= last_check + kBetweenFileChecks) {
        session_.check_files();
        last_check = now;
      }
      session_.advance(static_cast<double>(now - last_frame) / 1000);
      draw();
      THRONG_TRY(write_status());
      last_frame = now;
      if (session_.paused) {
        rest();
        last_frame = SDL_GetTicks64();
      } else if (const std::uint64_t taken = SDL_GetTicks64() - now; taken < kShortestFrame) {
        SDL_Delay(kShortestFrame - taken);
      }
    }
    return {};
  }

 private:
  /// Returns false to quit.
  bool take_events() {
    view_.camera.area = scene_area(window_.size().x, window_.size().y);
    const std::uint64_t start = SDL_GetTicks64();
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return false;
      // In a large scene, a held key asks for steps faster than they can be taken.
      const bool repeats = event.type == SDL_KEYDOWN && event.key.repeat != 0;
      if (repeats &&
          (!Controls::may_repeat(event.key.keysym.sym) || SDL_GetTicks64() > start + kLongestRepeats))
        continue;
      still_frames_ = 0;
      wants_screenshot_ |= event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F12;
      ImGui_ImplSDL2_ProcessEvent(&event);
      controls_.handle(event);
    }
    return true;
  }

  /// A paused window that nobody touches draws only as often as it looks at the files.
  void rest() {
    still_frames_ = ImGui::IsAnyItemActive() ? 0 : std::min(still_frames_ + 1, kFramesToSettle);
    SDL_WaitEventTimeout(nullptr, still_frames_ == kFramesToSettle ? kBetweenFileChecks : kShortestFrame);
  }

  void draw() {
    window_.begin_panels();
    panels_.show();
    if (const auto state = session_.world().agent(session_.inspected()); state && view_.follows) {
      view_.camera.target = state->position;
    }
    scene_renderer_.update();
    renderer_.begin(view_.camera, window_.size().y, window_.density());
    scene_renderer_.draw(renderer_);
    window_.draw_panels();
    if (std::exchange(wants_screenshot_, false)) save_screenshot();
    window_.present();
  }

  void save_screenshot() {
    std::string path;
    std::error_code ignored;
    for (int number = 1; path.empty() || std::filesystem::exists(path, ignored); ++number) {
      path = formatted("throng-%d.png", number);
    }
    if (session_.succeeded(window_.save_screenshot(path))) session_.tell("Saved " + path + ".");
  }

  Status write_status() {
    if (options_.status.empty()) return {};
    const std::string status = status_text(session_, view_);
    return std::exchange(status_, status) == status ? Status{} : write_text(options_.status, status);
  }

  const ViewOptions& options_;
  Session& session_;
  Window& window_;
  Renderer renderer_;
  View view_;
  SceneRenderer scene_renderer_{session_, view_};
  Panels panels_{session_, view_};
  Controls controls_{session_, view_};
  std::string status_;
  int still_frames_ = 0;
  bool wants_screenshot_ = false;
};

Status view(ViewOptions& options) {
  auto scene = options.input.read();
  THRONG_TRY(scene);
  scene->navigation.chunk_history = UINT32_MAX;  // The user may rewind to any time.
  auto simulation = options.input.start(*std::move(scene));
  THRONG_TRY(simulation);
  THRONG_TRY(check_outputs(simulation->scene().files(), {options.status}));
  const auto window = Window::open("Throng: " + simulation->scene().path);
  THRONG_TRY(window);
  const auto renderer = Renderer::create();
  THRONG_TRY(renderer);
  Session session(*std::move(simulation), std::size_t{options.rewind_megabytes} << 20);
  session.paused = options.paused;
  return Viewer(options, session, **window, *renderer).run();
}

}  // namespace
}  // namespace throng::samples

int main(int count, char** arguments) {
  using namespace throng::samples;
  return CommandLine::main(count, arguments, [](CommandLine& line) { add_view(line, view); });
}
