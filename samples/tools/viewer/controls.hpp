#pragma once

#include <optional>

#include "viewer/session.hpp"
#include "viewer/view.hpp"

union SDL_Event;

namespace throng::samples {

/// The keys, and the mouse over the scene. It takes events one by one, so that a slow frame loses no
/// click and misplaces none.
class Controls {
 public:
  Controls(Session& session, View& view) : session_(session), view_(view) {}

  void handle(const SDL_Event& event);
  /// Whether holding the key should do its work again and again.
  static bool may_repeat(int key);

 private:
  struct Drag {
    int button;
    Pixel start;
    bool boxes;
    bool has_moved = false;
  };

  void press_key(int key, bool shift);
  void move_mouse(Pixel to);
  void release(const Drag& drag);
  void click(Pixel at);

  Session& session_;
  View& view_;
  Pixel mouse_;
  bool shift_ = false;
  std::optional<Drag> drag_;
};

}  // namespace throng::samples
