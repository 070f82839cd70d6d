// Everything round the scene: tools and the chart on the left, the inspector on the right, time below.
#pragma once

#include "viewer/session.hpp"
#include "viewer/view.hpp"

namespace throng::samples {

/// What the panels leave for the scene, in a window of this size.
Area scene_area(float width, float height);

class Panels {
 public:
  Panels(Session& session, View& view) : session_(session), view_(view) {}

  /// Call it inside a Dear ImGui frame.
  void show();

 private:
  void show_tools();
  void show_colors();
  void show_transport();
  void show_timeline();
  void show_messages();

  Session& session_;
  View& view_;
  int scrubbed_tick_ = 0;
  bool is_scrubbing_ = false;
  std::uint64_t notice_number_ = 0;
  double notice_time_ = 0;
};

/// These two fill the current panel.
void show_chart(Session& session, View& view);
void show_inspector(const Session& session, View& view);

}  // namespace throng::samples
