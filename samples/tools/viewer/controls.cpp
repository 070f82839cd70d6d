#include "viewer/controls.hpp"

#include <SDL_events.h>

#include <algorithm>
#include <cmath>

#include "viewer/picking.hpp"

namespace throng::samples {
namespace {

constexpr float kLeastDrag = 4;
constexpr float kZoomPerNotch = 0.85F;

Pixel pixel_of(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

Area box_between(Pixel a, Pixel b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x), std::abs(a.y - b.y)};
}

}  // namespace

void Controls::handle(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
    shift_ = (event.key.keysym.mod & KMOD_SHIFT) != 0;
    if (event.type == SDL_KEYDOWN) press_key(event.key.keysym.sym, shift_);
  } else if (event.type == SDL_MOUSEMOTION) {
    move_mouse(pixel_of(event.motion.x, event.motion.y));
  } else if (event.type == SDL_MOUSEWHEEL && view_.camera.area.contains(mouse_)) {
    view_.camera.zoom(std::pow(kZoomPerNotch, static_cast<float>(event.wheel.y)), mouse_);
  } else if (event.type == SDL_MOUSEBUTTONDOWN && !drag_) {
    mouse_ = pixel_of(event.button.x, event.button.y);
    if (view_.camera.area.contains(mouse_)) drag_ = Drag{event.button.button, mouse_, shift_};
  } else if (event.type == SDL_MOUSEBUTTONUP && drag_ && drag_->button == event.button.button) {
    release(*drag_);
    drag_.reset();
  }
}

bool Controls::may_repeat(int key) { return key == SDLK_LEFT || key == SDLK_RIGHT; }

void Controls::press_key(int key, bool shift) {
  const std::int64_t ticks = shift ? std::llround(std::ceil(session_.simulation().scene().rate)) : 1;
  switch (key) {
    case SDLK_SPACE:
      session_.paused = !session_.paused;
      break;
    case SDLK_LEFT:
      session_.skip(-ticks);
      break;
    case SDLK_RIGHT:
      session_.skip(ticks);
      break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
      session_.speed = std::max(session_.speed / 2, kSlowest);
      break;
    case SDLK_EQUALS:
    case SDLK_PLUS:
    case SDLK_KP_PLUS:
      session_.speed = std::min(session_.speed * 2, kFastest);
      break;
    case SDLK_1:
    case SDLK_2:
    case SDLK_3:
    case SDLK_4:
      view_.tool = static_cast<Tool>(key - SDLK_1);
      break;
    case SDLK_c:
      view_.color_by = view_.color_by == ColorBy::tier
                           ? ColorBy::state
                           : static_cast<ColorBy>(static_cast<int>(view_.color_by) + 1);
      break;
    case SDLK_f:
      view_.follows = !view_.follows;
      break;
    case SDLK_HOME:
      view_.show_everything();
      break;
    case SDLK_ESCAPE:
      session_.select({});
      view_.tool = Tool::select;
      break;
    default:
      break;
  }
}

void Controls::move_mouse(Pixel to) {
  const Pixel from = std::exchange(mouse_, to);
  if (!drag_) return;
  drag_->has_moved |= std::hypot(to.x - drag_->start.x, to.y - drag_->start.y) > kLeastDrag;
  if (!drag_->has_moved) return;
  if (drag_->button == SDL_BUTTON_RIGHT) {
    view_.camera.orbit({to.x - from.x, to.y - from.y});
  } else if (drag_->boxes) {
    view_.box = box_between(drag_->start, to);
  } else {
    view_.follows = false;
    view_.camera.pan(from, to);
  }
}

void Controls::release(const Drag& drag) {
  if (view_.box) session_.select(pick_agents(session_.world(), view_.camera, *view_.box));
  view_.box.reset();
  if (!drag.has_moved && drag.button == SDL_BUTTON_LEFT) click(drag.start);
}

void Controls::click(Pixel at) {
  if (view_.tool == Tool::select) {
    const AgentId agent = pick_agent(session_.world(), view_.camera, at);
    session_.select(agent ? std::vector{agent} : std::vector<AgentId>{});
    return;
  }
  const std::optional<Vec3> point = pick_ground(session_.simulation().level(), view_.camera, at);
  if (!point) return;
  if (view_.tool == Tool::send) session_.send(*point);
  if (view_.tool == Tool::obstacle) session_.toggle_obstacle(*point, view_.obstacle_width);
  if (view_.tool == Tool::noise) session_.make_noise(*point, view_.noise_range);
}

}  // namespace throng::samples
